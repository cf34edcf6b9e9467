package dev.weir.extract;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.Keys;
import dev.weir.event.QueryKeys;
import dev.weir.event.Request;
import dev.weir.extract.tree.Format;
import dev.weir.extract.xpath.XPath;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** Checks a whole query and turns it into {@link Part}s. One instance compiles one query. */
final class Compiler {
  static final int MAX_NESTING = 20;
  static final int MAX_PARTS = 1000;
  static final int MAX_SELECTOR = 4096;

  private static final List<String> FORMATS = List.of("html", "xml", "json", "text");
  private static final List<String> CONVERSIONS =
      List.of("text", "exact", "html", "json", "link", "number");

  /** What a part's value is for, which decides the keys that it may have. */
  enum Role {
    RESULT,
    VALUE,
    LINKS,
    CURSOR
  }

  /**
   * Where a part stands.
   *
   * @param onPage its current node is a whole page
   * @param parse the {@code parse} of an enclosing part on that page
   */
  record Spot(String path, int depth, Role role, boolean onPage, @Nullable String parse) {
    Spot into(String key, Role inner, boolean stillOnPage, @Nullable String format) {
      return new Spot(join(path, key), depth + 1, inner, stillOnPage, format);
    }
  }

  private final String place;
  private int parts;

  private Compiler(String place) {
    this.place = place;
  }

  static Part compile(JsonNode source, String place) {
    Part root = new Compiler(place).part(source, new Spot("", 0, Role.RESULT, true, null));
    LateKeep.check(root, place);
    return root;
  }

  static String join(String outer, String inner) {
    return outer.isEmpty() || inner.isEmpty() || inner.startsWith("[")
        ? outer + inner
        : outer + "." + inner;
  }

  private Part part(JsonNode source, Spot spot) {
    String here = join(place, spot.path());
    if (spot.depth() > MAX_NESTING) {
      throw Fault.invalid(
          here, "the query nests deeper than the limit of " + MAX_NESTING + " levels; flatten it");
    }
    if (++parts > MAX_PARTS) {
      throw Fault.invalid(here, "the query has more than the limit of 1,000 parts; split it");
    }
    if (source.isTextual()) {
      Selection selection =
          new Selection(XPath.compile(bounded(source.textValue(), here), here), null, null, null);
      Take take = new Take.Value(defaultAs(spot), null, NumberReader.ENGLISH);
      return new Part(
          spot.path(), List.of(), null, selection, Part.Count.FIRST, Map.of(), take, null);
    }
    if (source.isArray()) {
      return list(source, spot, here);
    }
    if (!source.isObject()) {
      throw Fault.invalid(
          here, "a query is an XPath, an object or a list of queries, not " + Keys.kind(source));
    }
    boolean pager = spot.role() == Role.LINKS || spot.role() == Role.CURSOR;
    Keys keys = new Keys(source, here, pager ? QueryKeys.NEXT : QueryKeys.PART);
    source.forEachEntry(
        (key, value) -> {
          // YAML reads "css: #id" as no value, and that must not quietly select the whole page.
          if (value.isNull()) {
            throw Fault.invalid(
                keys.place(key),
                "has no value; give one or remove the key. In YAML, quote a value that starts with #");
          }
        });
    return object(source, keys, spot);
  }

  private Part list(JsonNode source, Spot spot, String here) {
    if (source.isEmpty()) {
      throw Fault.invalid(here, "the list is empty; give at least one query");
    }
    List<Part> choices = new ArrayList<>();
    for (int i = 0; i < source.size(); i++) {
      choices.addAll(
          part(source.get(i), spot.into("[" + i + "]", spot.role(), spot.onPage(), spot.parse()))
              .alternatives());
    }
    if (choices.stream().map(Part::fansOut).distinct().count() > 1) {
      throw Fault.invalid(
          here, "some choices have each and some do not; give it to all or to none");
    }
    return choices.size() == 1
        ? choices.get(0)
        : new Part(
            spot.path(),
            choices,
            null,
            Selection.SELF,
            Part.Count.FIRST,
            Map.of(),
            Take.Value.TEXT,
            null);
  }

  private Part object(JsonNode source, Keys keys, Spot spot) {
    Conflicts.check(keys);
    Selection selection = selection(keys);
    Part.Count count =
        keys.flag("each") ? Part.Count.EACH : keys.flag("all") ? Part.Count.ALL : Part.Count.FIRST;
    Conflicts.checkPlacement(keys, spot, count, selection);

    String parse = choice(keys, "parse", FORMATS);
    String format = parse != null ? parse : spot.parse();
    boolean onPage = spot.onPage() && selection.isSelf();
    Map<String, Part> keep = named(keys, "keep", spot.into("keep", Role.VALUE, onPage, format));
    Take take;
    if (keys.has("fields")) {
      take =
          new Take.Fields(named(keys, "fields", spot.into("fields", Role.VALUE, onPage, format)));
    } else if (keys.has("follow")) {
      take =
          follow(
              keys,
              spot.into("follow", count == Part.Count.ALL ? Role.VALUE : spot.role(), true, null));
    } else {
      take = value(keys, defaultAs(spot));
    }
    Pager next = keys.has("next") ? pager(source, spot, format) : null;
    Format read = parse == null ? null : Format.valueOf(parse.toUpperCase(Locale.ROOT));
    return new Part(spot.path(), List.of(), read, selection, count, keep, take, next);
  }

  private static Selection selection(Keys keys) {
    String xpath = selector(keys, "xpath");
    String css = selector(keys, "css");
    String attr = selector(keys, "attr");
    String jsonpath = selector(keys, "jsonpath");
    if (attr != null && attr.startsWith("@")) {
      throw Fault.invalid(keys.place("attr"), "write the attribute's name without the @");
    }
    return new Selection(
        xpath == null ? null : XPath.compile(xpath, keys.place("xpath")),
        css == null ? null : Css.compile(css, keys.place("css")),
        attr,
        jsonpath == null ? null : JsonSelector.compile(jsonpath, keys.place("jsonpath")));
  }

  private static @Nullable String selector(Keys keys, String key) {
    String text = keys.text(key);
    return text == null ? null : bounded(text, keys.place(key));
  }

  private static String bounded(String text, String place) {
    if (text.isBlank()) {
      throw Fault.invalid(place, "is empty; give a value or remove it");
    }
    if (text.length() > MAX_SELECTOR) {
      throw Fault.invalid(place, "is longer than the limit of 4,096 characters; shorten it");
    }
    return text;
  }

  private static @Nullable String choice(Keys keys, String key, List<String> known) {
    String word = keys.text(key);
    if (word != null && !known.contains(word)) {
      throw Fault.invalid(keys.place(key), "unknown value; " + Keys.remedy(word, known));
    }
    return word;
  }

  private Map<String, Part> named(Keys keys, String key, Spot spot) {
    ObjectNode source = keys.object(key);
    if (source == null) {
      return Map.of();
    }
    if (source.isEmpty() && key.equals("fields")) {
      throw Fault.invalid(keys.place(key), "is empty; name at least one field");
    }
    Map<String, Part> named = new LinkedHashMap<>();
    source.forEachEntry(
        (name, query) ->
            named.put(
                name,
                part(
                    query,
                    new Spot(
                        spot.path() + "." + Keys.shorten(name),
                        spot.depth(),
                        spot.role(),
                        spot.onPage(),
                        spot.parse()))));
    return named;
  }

  private static Take.As defaultAs(Spot spot) {
    return spot.role() == Role.LINKS ? Take.As.LINK : Take.As.TEXT;
  }

  private static Take.Value value(Keys keys, Take.As byDefault) {
    String named = choice(keys, "as", byDefault == Take.As.LINK ? List.of("link") : CONVERSIONS);
    Take.As as = named == null ? byDefault : Take.As.valueOf(named.toUpperCase(Locale.ROOT));
    String locale = keys.text("locale");
    if (locale != null && as != Take.As.NUMBER) {
      throw Fault.invalid(
          keys.place("locale"), "locale is for numbers; add as: number, or remove it");
    }
    String regex = selector(keys, "regex");
    try {
      return new Take.Value(
          as,
          regex == null ? null : Pattern.compile(regex),
          locale == null ? NumberReader.ENGLISH : NumberReader.of(locale, keys.place("locale")));
    } catch (PatternSyntaxException e) {
      throw Fault.invalid(
          keys.place("regex"),
          "'"
              + Keys.shorten(e.getPattern())
              + "' is not a regular expression: "
              + e.getDescription());
    }
  }

  private Take follow(Keys keys, Spot spot) {
    JsonNode request = keys.any("request");
    if (request != null) {
      Request.parse(request, keys.place("request"));
    }
    String url = selector(keys, "url");
    if (url != null && url.matches("(?is)(?!https?:)[a-z][a-z\\d+.-]*:.*")) {
      throw Fault.invalid(
          keys.place("url"), "must be an http or https URL, or relative to the page");
    }
    JsonNode query = requireNonNull(keys.any("follow"));
    return new Take.Follow(
        part(query, spot), query.toString(), new Target(value(keys, Take.As.LINK), url, request));
  }

  private Pager pager(JsonNode paged, Spot spot, @Nullable String format) {
    // Further pages run this part alone, so it takes the enclosing parse with it.
    String query =
        (format == null
                ? paged
                : Json.object().<ObjectNode>setAll((ObjectNode) paged).put("parse", format))
            .toString();
    JsonNode next = paged.get("next");
    boolean byParam = next.has("param");
    Spot inner = spot.into("next", byParam ? Role.CURSOR : Role.LINKS, true, format);
    Part finder = part(next, inner);
    String here = join(place, inner.path());
    String param = byParam ? selector(new Keys(next, here, QueryKeys.NEXT), "param") : null;
    if (byParam && next.size() == 1) {
      return new Pager(param, null, query);
    }
    if (!finder.isList() && finder.selection().isSelf() && !next.has("regex")) {
      throw Fault.invalid(
          here, "selects nothing; give css, xpath or jsonpath, or param alone to count pages");
    }
    return new Pager(param, finder, query);
  }
}

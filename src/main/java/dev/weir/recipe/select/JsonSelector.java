package dev.weir.recipe.select;

import com.fasterxml.jackson.databind.JsonNode;
import com.jayway.jsonpath.Configuration;
import com.jayway.jsonpath.JsonPathException;
import com.jayway.jsonpath.PathNotFoundException;
import com.jayway.jsonpath.internal.Path;
import com.jayway.jsonpath.internal.path.PathCompiler;
import com.jayway.jsonpath.spi.json.JacksonJsonNodeJsonProvider;
import com.jayway.jsonpath.spi.mapper.JacksonMappingProvider;
import dev.weir.document.Match;
import dev.weir.document.Matches;
import dev.weir.document.text.JsonNumbers;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.event.UserObject;
import dev.weir.limit.Deadline;
import dev.weir.recipe.type.ValueType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A compiled JSONPath over Jackson's nodes, so that numbers stay exact. Thread-safe. */
public final class JsonSelector {
  private static final int MAX_MATCHES = 1_000_000;
  private static final int MAX_BRACKETS = 64;
  private static final Pattern QUOTED = Pattern.compile("\"[^\"]*\"|'[^']*'");

  /** A step to one member of an object: {@code .name} or {@code ['unit price']}. */
  private static final String MEMBER =
      "(?:\\.[\\p{L}\\p{N}_-]++|\\['[^'\\\\]*+']|\\[\"[^\"\\\\]*+\"])";

  private static final Pattern ONE_MEMBER = Pattern.compile("\\$" + MEMBER);
  private static final Pattern PER_MEMBER =
      Pattern.compile("\\$(?:\\.\\*|\\[\\*]|\\[\\?)[^$]*(?<!\\))");
  private static final Pattern LENGTH = Pattern.compile("\\$" + MEMBER + "{0,20}\\.length\\(\\)");
  private static final Configuration CONFIGURATION =
      Configuration.builder()
          .jsonProvider(new WatchedProvider())
          .mappingProvider(new JacksonMappingProvider(Json.MAPPER))
          .build();

  private final String text;

  /**
   * Set if the path only names one member. Fields mostly do, and the library is slow to run that.
   */
  private final @Nullable String member;

  /** The library runs these, and a slice stands between each two. */
  private final List<String> parts = new ArrayList<>();

  private final List<Path> paths = new ArrayList<>();
  private final List<JsonSlice> slices = new ArrayList<>();

  private JsonSelector(String source) {
    text = source.strip();
    member =
        !ONE_MEMBER.matcher(text).matches()
            ? null
            : text.startsWith("$.") ? text.substring(2) : text.substring(3, text.length() - 2);
    String masked = QUOTED.matcher(text).replaceAll(found -> "_".repeat(found.group().length()));
    int done = 0;
    for (Matcher slice = JsonSlice.BRACKET.matcher(masked); slice.find(); ) {
      if (masked.chars().limit(slice.start()).map(c -> c == '(' ? 1 : c == ')' ? -1 : 0).sum()
          == 0) {
        parts.add(text.substring(done, slice.start()));
        slices.add(JsonSlice.of(slice));
        done = slice.end();
      } else if (!slice.group(2).matches("[\\d\\s]*:[\\d\\s]*|\\s*-\\d+\\s*:\\s*")) {
        throw new JsonPathException(
            "within a filter or a function, a slice takes no step and no negative end");
      }
    }
    parts.add(text.substring(done));
    for (int i = 0; i < parts.size(); i++) {
      parts.set(i, i == 0 && !parts.get(i).isEmpty() ? parts.get(i) : "$" + parts.get(i));
      paths.add(PathCompiler.compile(parts.get(i)));
    }
  }

  public static JsonSelector compile(String text, String place) {
    String outline = QUOTED.matcher(text).replaceAll("");
    // The library runs a filter's regex where no deadline can reach it.
    if (outline.contains("=~")) {
      throw Fault.invalid(
          place, "=~ is not supported; filter with ==, in or contains, or use the key regex");
    }
    long opened = outline.chars().filter(c -> c == '(' || c == '[').count();
    if (opened > MAX_BRACKETS) {
      throw Fault.invalid(
          place, "has more than the limit of " + MAX_BRACKETS + " brackets; make it simpler");
    }
    try {
      if (opened != outline.chars().filter(c -> c == ')' || c == ']').count()) {
        throw new JsonPathException("its brackets do not pair up");
      }
      return new JsonSelector(text);
    } catch (RuntimeException e) {
      throw Fault.invalid(
          place,
          "'%s' is not a JSONPath such as $.items[*].id: %s"
              .formatted(
                  UserObject.shorten(text), UserObject.shorten(String.valueOf(e.getMessage()))));
    }
  }

  /** What it may select in such matches. */
  MatchType type(MatchType from) {
    if (from.kind() == MatchType.Kind.TABLE_ROW && ONE_MEMBER.matcher(text).matches()) {
      return MatchType.TEXT;
    }
    if (from.kind() == MatchType.Kind.CSV_PAGE && selectsRows()) {
      return MatchType.TABLE_ROW;
    }
    return LENGTH.matcher(text).matches() ? MatchType.of(ValueType.Scalar.INTEGER) : MatchType.JSON;
  }

  /** Whether its matches in a list are members of that list. */
  public boolean selectsRows() {
    return text.equals("$[*]")
        || text.equals("$.*")
        || (text.startsWith("$[?(") && text.indexOf(")]") == text.length() - 2);
  }

  /** Whether it gives the same on a list as on each of its members in a list of one. */
  boolean takesMembersAlone() {
    return isRoot() || PER_MEMBER.matcher(QUOTED.matcher(text).replaceAll("''")).matches();
  }

  boolean isRoot() {
    return text.equals("$");
  }

  /** With {@code many}, a path that names one array matches each of its members. */
  Matches select(JsonNode json, boolean many) {
    JsonNode found;
    try {
      found =
          member != null ? json.get(member) : slices.isEmpty() ? read(0, json, json) : sliced(json);
    } catch (RuntimeException e) {
      Deadline.current().check();
      throw new Fault(
          Reason.EXTRACT_ERROR,
          "the JSONPath '%s' failed: %s"
              .formatted(
                  UserObject.shorten(text), UserObject.shorten(String.valueOf(e.getMessage()))));
    }
    if (found == null) {
      return Matches.none();
    }
    boolean list = (!slices.isEmpty() || !paths.get(0).isDefinite()) && !text.endsWith(")");
    return list || many ? members(found) : Matches.of(new Match.Value(found));
  }

  private JsonNode sliced(JsonNode root) {
    List<JsonNode> nodes = List.of(root);
    for (int part = 0; part < parts.size(); part++) {
      List<JsonNode> next = new ArrayList<>();
      Consumer<JsonNode> add =
          node -> {
            checkCount(next.size());
            next.add(node);
          };
      for (JsonNode node : nodes) {
        JsonNode found = read(part, node, root);
        for (JsonNode match :
            found == null
                ? List.<JsonNode>of()
                : paths.get(part).isDefinite() || parts.get(part).endsWith(")")
                    ? List.of(found)
                    : found) {
          if (part < slices.size()) {
            slices.get(part).select(match, add);
          } else {
            add.accept(match);
          }
        }
      }
      nodes = next;
    }
    return Json.array().addAll(nodes);
  }

  /** An array's members; nothing for null; any other value itself. */
  static Matches members(JsonNode json) {
    if (json.isArray()) {
      Iterator<JsonNode> members = json.iterator();
      return () -> members.hasNext() ? new Match.Value(members.next()) : null;
    }
    return json.isNull() ? Matches.none() : Matches.of(new Match.Value(json));
  }

  private @Nullable JsonNode read(int part, JsonNode json, JsonNode root) {
    if (parts.get(part).equals("$")) {
      return json;
    }
    // The library stores the arguments of a function in the compiled path while it runs.
    Path path =
        parts.get(part).endsWith(")") ? PathCompiler.compile(parts.get(part)) : paths.get(part);
    try {
      Object found = path.evaluate(json, root, CONFIGURATION).getValue(false);
      if (found instanceof Double number) {
        return Double.isFinite(number) ? JsonNumbers.json(BigDecimal.valueOf(number)) : null;
      }
      return found == null || found instanceof JsonNode
          ? (JsonNode) found
          : Json.MAPPER.valueToTree(found);
    } catch (PathNotFoundException e) {
      return null;
    }
  }

  private static void checkCount(int matches) {
    Deadline.current().tick();
    if (matches >= MAX_MATCHES) {
      throw new JsonPathException("it passes the limit of 1,000,000 matches");
    }
  }

  @Override
  public String toString() {
    return text;
  }

  private static final class WatchedProvider extends JacksonJsonNodeJsonProvider {
    WatchedProvider() {
      super(Json.MAPPER);
    }

    /** Asked of every value that a path visits. */
    @Override
    public boolean isMap(Object value) {
      Deadline.current().tick();
      return super.isMap(value);
    }

    /** An index past the end is no match, where the library would report a null. */
    @Override
    public Object getArrayIndex(Object array, int index) {
      return super.getArrayIndex(array, Objects.checkIndex(index, length(array)));
    }

    @Override
    public void setArrayIndex(Object array, int index, Object value) {
      checkCount(index);
      super.setArrayIndex(array, index, value);
    }
  }
}

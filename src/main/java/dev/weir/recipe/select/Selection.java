package dev.weir.recipe.select;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.document.JsonText;
import dev.weir.document.Match;
import dev.weir.document.Matches;
import dev.weir.document.PageBody;
import dev.weir.document.partial.ElementTest;
import dev.weir.document.partial.Footprint;
import dev.weir.document.partial.NodeSet;
import dev.weir.document.text.PageFormat;
import dev.weir.document.tree.Nodes;
import dev.weir.event.Fault;
import dev.weir.event.Reason;
import dev.weir.event.UserObject;
import dev.weir.recipe.select.xpath.XPath;
import dev.weir.recipe.type.ValueType;
import dev.weir.recipe.value.MatchText;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jsoup.nodes.Attributes;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/**
 * The keys of a query that select: {@code xpath} or {@code css}, then a {@link Finder}, then {@code
 * attr}, then {@code jsonpath}.
 *
 * @param without is left out of what the finder reads or, with no finder, of what is taken from
 *     each match
 */
public record Selection(
    @Nullable XPath xpath,
    @Nullable CssSelector css,
    @Nullable Finder finder,
    @Nullable String attr,
    @Nullable JsonSelector jsonpath,
    @Nullable CssSelector without) {

  /** Whether the only match is the current node itself. */
  public boolean isSelf() {
    return xpath == null && css == null && finder == null && attr == null && jsonpath == null;
  }

  /** Whether it takes each member of a list, or leaves it, by that member alone. */
  public boolean takesMembersAlone() {
    return xpath == null
        && css == null
        && finder == null
        && attr == null
        && (jsonpath == null || jsonpath.takesMembersAlone());
  }

  /** Whether it looks for nodes, which a plain text or JSON does not have. */
  public boolean needsMarkup() {
    return css != null
        || (xpath != null && xpath.readsFocus())
        || (finder != null && finder.input() == Finder.Input.MARKUP);
  }

  /** Whether it rests on the response's headers, status or URL, and needs no body. */
  public boolean ignoresBody() {
    return (xpath != null && !xpath.readsFocus())
        || (finder != null && finder.input() == Finder.Input.HEADERS);
  }

  /** Whether it can run on a page of this format at all. */
  public boolean suits(PageFormat format) {
    return ignoresBody()
        || (format != PageFormat.BINARY && (!format.givesJson() || !needsMarkup()));
  }

  /**
   * Notes what it reads when it starts from these nodes, and describes its matches. What {@code
   * without} and the finder read is left to the caller.
   */
  public NodeSet analyze(NodeSet from, Footprint footprint) {
    NodeSet matches = from;
    if (xpath != null) {
      // From a JSON value, such an XPath starts at the document.
      Set<ElementTest> start = xpath.searchesFromRoot() ? Set.of(ElementTest.ANY) : from.elements();
      matches = xpath.analyze(new NodeSet(start, from.depth(), from.descent()), footprint);
    } else if (css != null) {
      matches = css.analyze(from, footprint);
    }
    if (finder != null) {
      matches = finder.input() == Finder.Input.HEADERS ? NodeSet.VALUE : matches.withDescent(null);
    }
    if (attr != null) {
      footprint.readAttribute(matches, attr.replaceFirst("^@+", ""));
      matches = footprint.readAttribute(matches, attr);
    }
    if (jsonpath != null) {
      footprint.read(matches);
    }
    return matches;
  }

  /**
   * What {@link #run} may give when it starts from such a match.
   *
   * @param kept the types of the values that are surely kept
   */
  public MatchType type(MatchType from, boolean many, Map<String, ValueType> kept) {
    MatchType type = from;
    if (attr != null) {
      type = MatchType.TEXT;
    } else if (finder != null) {
      type = finder.type();
    } else if (xpath != null) {
      type = MatchType.of(xpath.type(kept));
    } else if (css != null) {
      type = MatchType.TEXT;
    } else if (many && from.taken() instanceof ValueType.ListOf list) {
      type = MatchType.of(list.item());
    } else if (many && from.equals(MatchType.CSV_PAGE) && jsonpath == null) {
      type = MatchType.TABLE_ROW;
    } else if (many && from.equals(MatchType.PAGE)) {
      type = MatchType.JSON;
    }
    return jsonpath == null ? type : jsonpath.type(type);
  }

  /** For a selector that is a descent: the element of its first match in a tree that is growing. */
  public @Nullable Element firstElement(Document document, PageContext context) {
    ObjectNode keep = context.page().link().keep();
    Match first =
        xpath != null && attr == null
            ? xpath.firstNode(document, keep, context.session())
            : run(new Match.Markup(document), false, keep, context).next();
    return first == null ? null : first.holder();
  }

  /** With {@code many}, a JSON array stands for its members. */
  public Matches run(Match from, boolean many, ObjectNode keep, PageContext context) {
    if (!isSelf() && isSaved(from, context) && !suits(((Match.Whole) from).body().format())) {
      return Matches.none();
    }
    Matches matches = start(from, many, keep, context);
    if (without != null && xpath != null && finder == null && xpath.readsFocus()) {
      matches = withTextPruned(matches, from, many, keep, context);
    }
    if (finder != null) {
      Finder way = finder;
      matches = matches.flatMap(match -> find(way, match, many, context));
      if (many && jsonpath == null && way.givesJson()) {
        matches =
            matches.flatMap(
                match ->
                    match instanceof Match.Value value
                        ? JsonSelector.members(value.json())
                        : Matches.of(match));
      }
    }
    if (attr != null) {
      String name = attr;
      matches = matches.flatMap(match -> attribute(match, name));
    }
    if (jsonpath != null) {
      JsonSelector path = jsonpath;
      matches = matches.flatMap(match -> json(match, path, many, context));
      if (finder != null && finder.sharesParts() && path.toString().contains("..")) {
        Set<JsonNode> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        matches =
            matches.flatMap(
                match ->
                    match instanceof Match.Value value
                            && value.json().isContainerNode()
                            && !seen.add(value.json())
                        ? Matches.none()
                        : Matches.of(match));
      }
    }
    return matches;
  }

  /**
   * A text that an XPath selects or computes has no elements left to leave out, so the XPath runs
   * again without them.
   */
  private Matches withTextPruned(
      Matches found, Match from, boolean many, ObjectNode keep, PageContext context) {
    List<Match> all = found.toList();
    if (all.isEmpty() || MatchText.node(all.get(0)) instanceof Element) {
      return Matches.of(all.iterator());
    }
    return Pruning.during(
        without,
        from,
        () ->
            Matches.of(
                start(from, many, keep, context).toList().stream()
                    .map(
                        match ->
                            Nodes.isText(MatchText.node(match))
                                ? new Match.Value(TextNode.valueOf(MatchText.plain(match)))
                                : match)
                    .toList()
                    .iterator()));
  }

  private Matches find(Finder way, Match from, boolean many, PageContext context) {
    Match root = way.input() == Finder.Input.MARKUP ? markup(from) : from;
    return Pruning.during(
        without, root, () -> many ? way.find(root, context) : way.findOne(root, context));
  }

  private Matches start(Match from, boolean many, ObjectNode keep, PageContext context) {
    if (xpath != null) {
      // A table's row or a script's literal is JSON, but the page around it can still be searched.
      PageBody page = context.body();
      if (page != null
          && page.treeIfParsed() != null
          && from instanceof Match.Value value
          && value.json().isContainerNode()
          && xpath.searchesFromRoot()) {
        return xpath.select(new Match.Markup(page.tree()), keep, context.session());
      }
      return xpath.select(xpath.readsFocus() ? markup(from) : from, keep, context.session());
    }
    if (css != null) {
      if (!(markup(from) instanceof Match.Markup markup && markup.node() instanceof Element root)) {
        return Matches.none();
      }
      return css.select(root, !many && finder == null && attr == null && jsonpath == null);
    }
    if (many && isSelf() && from instanceof Match.Whole whole && whole.body().format().isTable()) {
      return Matches.of(whole.body().rows().iterator());
    }
    JsonNode json = many && isSelf() && !isSaved(from, context) ? jsonOf(from) : null;
    return json != null ? JsonSelector.members(json) : Matches.of(from);
  }

  /** A page that is saved is one file, whatever it holds. */
  private static boolean isSaved(Match from, PageContext context) {
    return from instanceof Match.Whole && context.page().file() != null;
  }

  private static @Nullable JsonNode jsonOf(Match match) {
    if (match instanceof Match.Whole whole && whole.body().format() == PageFormat.JSON) {
      return whole.body().json();
    }
    return match instanceof Match.Value value ? value.json() : null;
  }

  private Match markup(Match from) {
    boolean isJson =
        from instanceof Match.Whole whole
            ? whole.body().format().givesJson()
            : from instanceof Match.Value value && value.json().isContainerNode();
    if (isJson) {
      throw new Fault(
          Reason.EXTRACT_ERROR,
          "'%s' looks for markup, but %s is JSON; write {jsonpath: …}"
              .formatted(this, from instanceof Match.Whole ? "the page" : "the match"));
    }
    return from instanceof Match.Whole whole ? new Match.Markup(whole.body().tree()) : from;
  }

  private static Matches attribute(Match match, String name) {
    if (match instanceof Match.Markup markup
        && markup.node() instanceof Element element
        && element.attributesSize() > 0) {
      Attributes attributes = element.attributes();
      String key =
          !attributes.hasKey(name) && Nodes.isHtml(element) ? name.toLowerCase(Locale.ROOT) : name;
      if (attributes.hasKey(key)) {
        return Matches.of(new Match.Attr(element, key, attributes.get(key)));
      } else if (name.startsWith("@")) {
        // Vue has attributes such as @click. Any other @ is XPath's.
        return attribute(match, name.substring(1));
      }
    }
    return Matches.none();
  }

  private Matches json(Match match, JsonSelector path, boolean many, PageContext context) {
    if (match instanceof Match.Whole whole) {
      return path.select(whole.body().json(), many);
    } else if (match instanceof Match.Unreadable) {
      return Matches.of(match);
    }
    // A string is JSON text, unless it is itself a JSON value that "$" merely names.
    boolean isValue =
        match instanceof Match.Value value
            && (!value.json().isTextual() || (path.isRoot() && xpath == null));
    Match json = isValue ? match : JsonText.embedded(MatchText.exact(match), context.heap());
    return json instanceof Match.Value value ? path.select(value.json(), many) : Matches.of(json);
  }

  /** The selectors as the user wrote them. */
  @Override
  public String toString() {
    return UserObject.shorten(
        Stream.of(xpath, css, finder, attr == null ? null : "@" + attr, jsonpath)
            .filter(Objects::nonNull)
            .map(String::valueOf)
            .collect(Collectors.joining(" ")));
  }
}

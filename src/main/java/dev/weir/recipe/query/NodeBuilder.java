package dev.weir.recipe.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.event.UserObject;
import dev.weir.recipe.link.LinkFilter;
import dev.weir.recipe.query.QueryCompiler.Level;
import dev.weir.recipe.query.QueryCompiler.Location;
import dev.weir.recipe.query.QueryCompiler.Role;
import dev.weir.recipe.select.CssSelector;
import dev.weir.recipe.select.Finder;
import dev.weir.recipe.select.JsonSelector;
import dev.weir.recipe.select.Reads;
import dev.weir.recipe.select.Selection;
import dev.weir.recipe.select.xpath.XPath;
import dev.weir.recipe.value.BooleanReader;
import dev.weir.recipe.value.Draft;
import dev.weir.recipe.value.Drafts;
import dev.weir.recipe.value.Locales;
import dev.weir.recipe.value.NumberReader;
import dev.weir.recipe.value.date.DateForm;
import dev.weir.recipe.value.date.DateReader;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A {@link QueryNode} while each {@link QueryKey} of it is applied. The fields start as a query
 * with no keys.
 */
final class NodeBuilder {
  /** These keys hold for a whole page, and for the further pages of its lists. */
  private static final List<String> PAGE_KEYS =
      List.of("parse", "sheet", "entry", "charset", "accept", "blockedIf", "render");

  final QueryCompiler compiler;
  final Location location;
  private final JsonNode source;

  @Nullable XPath xpath;
  @Nullable CssSelector css;
  @Nullable Finder finder;
  @Nullable CssSelector without;
  @Nullable String attr;
  @Nullable JsonSelector jsonpath;
  QueryNode.Count count = QueryNode.Count.FIRST;
  @Nullable Parse parse;
  Map<String, QueryNode> keep = Map.of();
  @Nullable Pager next;

  /** What to take from each match; null for its {@link #value}. */
  @Nullable NodeOutput output;

  NodeOutput.As as;
  String locale = "en";
  @Nullable String format;
  @Nullable ZoneId zone;
  LinkFilter filter = LinkFilter.NONE;
  Set<Integer> accept = Set.of();
  @Nullable String url;
  @Nullable JsonNode request;
  @Nullable ObjectNode submit;
  QueryNode.Required required = QueryNode.Required.BY_DEFAULT;
  @Nullable String charset;
  @Nullable String entry;
  @Nullable QueryNode blockedIf;
  @Nullable Render render;
  final Set<Reads> reads = EnumSet.noneOf(Reads.class);
  private final List<NodeOutput.TextChange> textChanges = new ArrayList<>();

  NodeBuilder(QueryCompiler compiler, JsonNode source, Location location) {
    this.compiler = compiler;
    this.source = source;
    this.location = location;
    as = location.role() == Role.LINKS ? NodeOutput.As.LINK : NodeOutput.As.PLAIN;
  }

  /**
   * Adds a change to each match's text. It follows those before it, and comes before {@code as}
   * converts the text.
   */
  void changeText(NodeOutput.TextChange change) {
    textChanges.add(change);
  }

  /** Sets the way in which it selects, which must be its only one. */
  void findBy(KeyValue key, Finder way) {
    key.require(
        xpath == null && css == null && finder == null,
        "conflicts with the selector beside it; keep one, or move one into fields");
    finder = way;
  }

  NodeOutput.Value value() {
    DateReader dates = as.isDate() ? dates() : null;
    Function<String, Draft> reader =
        switch (as) {
          case NUMBER -> NumberReader.of(locale, "")::read;
          case INTEGER -> NumberReader.of(locale, "")::readInteger;
          case BOOLEAN -> BooleanReader::read;
          default -> dates != null ? dates::read : Drafts::text;
        };
    return new NodeOutput.Value(as, List.copyOf(textChanges), reader, dates);
  }

  /** Throws an {@link IllegalArgumentException} if the format is no pattern. */
  DateReader dates() {
    DateForm.Kind kind =
        switch (as) {
          case DAY -> DateForm.Kind.DAY;
          case TIMESTAMP -> DateForm.Kind.TIMESTAMP;
          default -> DateForm.Kind.DATE;
        };
    return new DateReader(Locales.of(locale, ""), format, new DateForm(kind, zone));
  }

  /** Whether its one match is a whole page. */
  boolean matchesPage() {
    return location.onPage() && selection().isSelf();
  }

  /** What this node, or one around it, says of its page. */
  ObjectNode pageKeys() {
    ObjectNode keys = Json.object().setAll(location.pageKeys());
    PAGE_KEYS.stream().filter(source::has).forEach(key -> keys.set(key, source.get(key)));
    return keys;
  }

  /** Compiles an object of queries that run on each match. */
  Map<String, QueryNode> children(KeyValue queries) {
    Map<String, QueryNode> children = new LinkedHashMap<>();
    queries
        .object()
        .forEachEntry(
            (name, query) ->
                children.put(
                    name,
                    compiler.compile(
                        query,
                        location.into(
                            queries.name() + "." + UserObject.shorten(name),
                            Role.VALUE,
                            matchesPage() ? Level.PAGE : Level.MATCH,
                            pageKeys()))));
    return children;
  }

  /** The node as a query of its own for further pages, with what it inherits. */
  String standaloneText() {
    return Json.object().<ObjectNode>setAll((ObjectNode) source).setAll(pageKeys()).toString();
  }

  QueryNode build(List<QueryNode> choices) {
    // The matches of fields only serve as places to start from, and a url replaces a match's link.
    if (choices.isEmpty() && !(output instanceof NodeOutput.Fields) && url == null) {
      reads.add(Reads.MATCH);
    }
    return new QueryNode(
        location.path(),
        choices,
        parse,
        selection(),
        count,
        keep,
        output != null ? output : value(),
        next,
        required,
        charset,
        entry,
        blockedIf,
        accept,
        render,
        filter,
        Set.copyOf(reads));
  }

  Selection selection() {
    return new Selection(xpath, css, finder, attr, jsonpath, without);
  }
}

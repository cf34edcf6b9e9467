package dev.weir.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.document.PageFormat;
import dev.weir.event.Fault;
import dev.weir.event.UserObject;
import dev.weir.select.xpath.XPath;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks a whole query and turns it into {@link QueryNode}s. One instance compiles one query. */
final class QueryCompiler {
  static final int MAX_NESTING = 20;
  static final int MAX_PARTS = 1000;

  /** What a node's value is for, which decides the keys that it may have. */
  enum Role {
    RESULT,
    VALUE,
    LINKS,
    CURSOR
  }

  /**
   * Where a node stands.
   *
   * @param onPage it runs on a whole page, not on a match
   * @param parse the {@code parse} of an enclosing node on that page
   */
  record Spot(String path, int depth, Role role, boolean onPage, @Nullable PageFormat parse) {
    Spot into(String key, Role inner, boolean stillOnPage, @Nullable PageFormat format) {
      return new Spot(join(path, key), depth + 1, inner, stillOnPage, format);
    }
  }

  private final String place;
  private int parts;

  private QueryCompiler(String place) {
    this.place = place;
  }

  static QueryNode compile(JsonNode source, String place) {
    QueryNode root =
        new QueryCompiler(place).compile(source, new Spot("", 0, Role.RESULT, true, null));
    LateKeep.check(root, place);
    return root;
  }

  static String join(String outer, String inner) {
    return outer.isEmpty() || inner.isEmpty() || inner.startsWith("[")
        ? outer + inner
        : outer + "." + inner;
  }

  QueryNode compile(JsonNode source, Spot spot) {
    String here = join(place, spot.path());
    if (spot.depth() > MAX_NESTING) {
      throw Fault.invalid(
          here, "the query nests deeper than the limit of " + MAX_NESTING + " levels; flatten it");
    }
    if (++parts > MAX_PARTS) {
      throw Fault.invalid(here, "the query has more than the limit of 1,000 parts; split it");
    }
    NodeBuilder node = new NodeBuilder(this, source, spot);
    if (source.isTextual()) {
      node.xpath = XPath.compile(KeyValue.bounded(source.textValue(), here), here);
      return node.build(List.of());
    }
    if (source.isArray()) {
      return list(source, spot, here);
    }
    if (!source.isObject()) {
      throw Fault.invalid(
          here,
          "a query is an XPath, an object or a list of queries, not " + UserObject.kind(source));
    }
    boolean pager = spot.role() == Role.LINKS || spot.role() == Role.CURSOR;
    UserObject keys = new UserObject(source, here, QueryKey.names(pager));
    source.forEachEntry(
        (key, value) -> {
          // YAML reads "css: #id" as no value, and that must not quietly select the whole page.
          if (value.isNull()) {
            throw Fault.invalid(
                keys.place(key),
                "has no value; give one or remove the key. In YAML, quote a value that starts with #");
          }
        });
    for (QueryKey key : QueryKey.values()) {
      if (keys.has(key.json())) {
        key.apply(new KeyValue(keys, key.json()), node);
      }
    }
    return node.build(List.of());
  }

  private QueryNode list(JsonNode source, Spot spot, String here) {
    if (source.isEmpty()) {
      throw Fault.invalid(here, "the list is empty; give at least one query");
    }
    List<QueryNode> choices = new ArrayList<>();
    for (int i = 0; i < source.size(); i++) {
      choices.addAll(
          compile(source.get(i), spot.into("[" + i + "]", spot.role(), spot.onPage(), spot.parse()))
              .alternatives());
    }
    if (choices.stream().map(QueryNode::fansOut).distinct().count() > 1) {
      throw Fault.invalid(
          here, "some choices have each and some do not; give it to all or to none");
    }
    return choices.size() == 1
        ? choices.get(0)
        : new NodeBuilder(this, source, spot).build(choices);
  }
}

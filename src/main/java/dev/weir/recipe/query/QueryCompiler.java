package dev.weir.recipe.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.UserObject;
import dev.weir.recipe.select.xpath.XPath;
import java.util.ArrayList;
import java.util.List;

/** Checks a whole query and turns it into {@link QueryNode}s. One instance compiles one query. */
final class QueryCompiler {
  static final int MAX_NESTING = 20;
  static final int MAX_PARTS = 1000;

  /** What a node's value is for, which decides the keys that it may have. */
  enum Role {
    RESULT,
    VALUE,
    LINKS,
    CURSOR,
    FORM,
    /** A {@code blockedIf} or a {@code loggedIn}. */
    TEST
  }

  /** What a node runs on. */
  enum Level {
    /** A whole page, as the query of an event or of a {@code follow}. */
    TOP,
    /** A whole page, within another node. */
    PAGE,
    MATCH
  }

  /**
   * Where a node stands.
   *
   * @param pageKeys what the nodes around it say of its page, such as {@code parse}
   */
  record Spot(String path, int depth, Role role, Level level, ObjectNode pageKeys) {
    Spot into(String key, Role inner, Level innerLevel, ObjectNode innerPageKeys) {
      return new Spot(join(path, key), depth + 1, inner, innerLevel, innerPageKeys);
    }

    boolean onPage() {
      return level != Level.MATCH;
    }
  }

  private final String place;
  private int parts;

  private QueryCompiler(String place) {
    this.place = place;
  }

  static QueryNode compile(JsonNode source, String place, Role role) {
    Level level = role == Role.TEST ? Level.PAGE : Level.TOP;
    QueryNode root =
        new QueryCompiler(place).compile(source, new Spot("", 0, role, level, Json.object()));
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
    UserObject keys = KeyValue.keysOf(source, here, QueryKey.names(spot.role()));
    for (QueryKey key : QueryKey.values()) {
      if (keys.has(key.json())) {
        key.apply(new KeyValue(keys, key.json()), node);
      }
    }
    if (spot.role() == Role.TEST && node.selection().isSelf() && !keys.has("regex")) {
      throw Fault.invalid(here, "selects nothing; give css, xpath, jsonpath or regex");
    }
    if (spot.role() == Role.TEST && keys.has("regex")) {
      node.count =
          QueryNode.Count
              .ALL; // The regex may fit only a later match, so parsing must not stop at the first.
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
          compile(
                  source.get(i),
                  spot.into("[" + i + "]", spot.role(), spot.level(), spot.pageKeys()))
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

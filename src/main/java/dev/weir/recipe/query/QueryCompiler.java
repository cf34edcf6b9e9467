package dev.weir.recipe.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.UserObject;
import dev.weir.recipe.select.Reads;
import dev.weir.recipe.select.xpath.XPath;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Checks a whole query and turns it into {@link QueryNode}s. One instance compiles one query. */
final class QueryCompiler {
  private static final int MAX_BYTES = 64 << 10;
  private static final int MAX_JSON_DEPTH = 100;
  private static final int MAX_NESTING = 20;
  private static final int MAX_PARTS = 1000;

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
  record Location(String path, int depth, Role role, Level level, ObjectNode pageKeys) {
    Location into(String key, Role inner, Level innerLevel, ObjectNode innerPageKeys) {
      return new Location(join(path, key), depth + 1, inner, innerLevel, innerPageKeys);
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
        new QueryCompiler(place).compile(source, new Location("", 0, role, level, Json.object()));
    KeepOrderCheck.check(root, place);
    return root;
  }

  /** The source as compact JSON. One that is far too large is refused before it is written out. */
  static String textOf(JsonNode source, String place) {
    String text = sizeAtLeast(source, 0, place) > MAX_BYTES ? null : source.toString();
    if (text == null || text.getBytes(UTF_8).length > MAX_BYTES) {
      throw Fault.invalid(
          place, "the query is larger than the limit of 64KB; split it, or move data into keep");
    }
    return text;
  }

  private static long sizeAtLeast(JsonNode source, int depth, String place) {
    if (depth > MAX_JSON_DEPTH) {
      throw tooDeep(place);
    }
    long size = 1L + (source.isTextual() ? source.textValue().length() : 0);
    for (Iterator<JsonNode> members = source.iterator(); members.hasNext() && size <= MAX_BYTES; ) {
      size += sizeAtLeast(members.next(), depth + 1, place);
    }
    return size;
  }

  private static Fault tooDeep(String place) {
    return Fault.invalid(
        place, "the query nests deeper than the limit of " + MAX_NESTING + " levels; flatten it");
  }

  static String join(String outer, String inner) {
    return outer.isEmpty() || inner.isEmpty() || inner.startsWith("[")
        ? outer + inner
        : outer + "." + inner;
  }

  QueryNode compile(JsonNode source, Location location) {
    String here = join(place, location.path());
    if (location.depth() > MAX_NESTING) {
      throw tooDeep(here);
    }
    if (++parts > MAX_PARTS) {
      throw Fault.invalid(here, "the query has more than the limit of 1,000 parts; split it");
    }
    NodeBuilder node = new NodeBuilder(this, source, location);
    if (source.isTextual()) {
      node.xpath = XPath.compile(KeyValue.bounded(source.textValue(), here), here);
      return node.build(List.of());
    }
    if (source.isArray()) {
      return list(source, location, here);
    }
    if (!source.isObject()) {
      throw Fault.invalid(
          here,
          "a query is an XPath, an object or a list of queries, not " + UserObject.kind(source));
    }
    if (source.has("output")) {
      throw Fault.invalid(
          join(here, "output"),
          "belongs at the top of a recipe file under the service's --recipes; move it there, and let the event name that recipe");
    }
    UserObject keys = KeyValue.keysOf(source, here, QueryKey.names(location.role()));
    for (QueryKey key : QueryKey.values()) {
      if (keys.has(key.json())) {
        key.apply(new KeyValue(keys, key.json()), node);
      }
    }
    if (location.role() == Role.TEST && node.selection().isSelf() && !keys.has("regex")) {
      throw Fault.invalid(here, "selects nothing; give css, xpath, jsonpath or regex");
    }
    if (location.role() == Role.TEST && keys.has("regex")) {
      node.reads.add(Reads.LATER_MATCHES); // The regex may fit only a later match.
    }
    return node.build(List.of());
  }

  private QueryNode list(JsonNode source, Location location, String here) {
    if (source.isEmpty()) {
      throw Fault.invalid(here, "the list is empty; give at least one query");
    }
    List<QueryNode> choices = new ArrayList<>();
    for (int i = 0; i < source.size(); i++) {
      choices.addAll(
          compile(
                  source.get(i),
                  location.into(
                      "[" + i + "]", location.role(), location.level(), location.pageKeys()))
              .alternatives());
    }
    if (choices.stream().map(QueryNode::fansOut).distinct().count() > 1) {
      throw Fault.invalid(
          here, "some choices have each and some do not; give it to all or to none");
    }
    return choices.size() == 1
        ? choices.get(0)
        : new NodeBuilder(this, source, location).build(choices);
  }
}

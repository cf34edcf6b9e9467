package dev.weir.learn.history;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Takes a query's source apart by the jobs of its keys. Every method returns a new node. */
public final class Queries {
  /** The keys that say where the matches are. */
  private static final List<String> SELECTOR =
      List.of("css", "xpath", "main", "table", "variable", "item", "appData", "attr", "jsonpath");

  /** The keys that say how a match becomes a value. */
  private static final List<String> CONVERSION =
      List.of("without", "regex", "as", "locale", "format", "zone");

  private static final Pattern VARIABLE = Pattern.compile("\\$(?:keep|url|status)\\b");

  private Queries() {}

  /** The query as an object, since a string is short for an XPath. */
  public static ObjectNode keys(JsonNode query) {
    return query instanceof ObjectNode keys
        ? Json.object().setAll(keys)
        : Json.object().set("xpath", query);
  }

  public static ObjectNode selector(JsonNode query) {
    return keys(query).retain(SELECTOR);
  }

  public static ObjectNode conversion(JsonNode query) {
    return keys(query).retain(CONVERSION);
  }

  /** The query for the value of one match. Beside {@code follow}, that value is the link. */
  public static ObjectNode value(JsonNode query) {
    ObjectNode value = selector(query).setAll(conversion(query));
    return query.has("follow") && takesValue(query) ? value.put("as", "link") : value;
  }

  /** The same, for a match that has been selected already. */
  public static ObjectNode valueOfItem(JsonNode query) {
    return value(query).remove(SELECTOR);
  }

  /** Whether each match gives a value or a link itself, and not fields or a form to send. */
  public static boolean takesValue(JsonNode query) {
    return !query.has("fields") && !query.has("url") && !query.has("submit");
  }

  /** The query with another selector, and with all its other keys. */
  public static ObjectNode withSelector(JsonNode query, ObjectNode selector) {
    return keys(selector).setAll(keys(query).<ObjectNode>without(SELECTOR));
  }

  /** The query with another selector and conversion, which are those of a {@link #value}. */
  public static ObjectNode withValue(JsonNode query, ObjectNode value) {
    ObjectNode changed = keys(value);
    if (query.has("follow") && !query.has("as")) {
      changed.remove("as");
    }
    return changed.setAll(keys(query).remove(SELECTOR).remove(CONVERSION));
  }

  public static boolean isList(JsonNode query) {
    return query.path("all").asBoolean() || query.path("each").asBoolean();
  }

  public static boolean isLink(JsonNode query) {
    return query.path("as").asText().equals("link");
  }

  /**
   * Whether it rests on the page's layout, so that a redesign can break it and a repair mend it.
   */
  public static boolean isMendable(JsonNode query) {
    return !(query.has("header")
        || query.path("main").asBoolean()
        || query.has("response")
        || query.path("as").asText().equals("file")
        || VARIABLE.matcher(keys(query).path("xpath").asText()).find());
  }

  /** The queries under {@code fields} and {@code keep}, by their paths from this query. */
  public static Map<JsonPointer, JsonNode> parts(JsonNode query) {
    Map<JsonPointer, JsonNode> parts = new LinkedHashMap<>();
    for (String key : List.of("keep", "fields")) {
      JsonPointer block = JsonPointer.empty().appendProperty(key);
      query.path(key).forEachEntry((name, part) -> parts.put(block.appendProperty(name), part));
    }
    return parts;
  }

  /** The name of the field or the kept value at one of the paths that {@link #parts} gives. */
  public static String name(JsonPointer part) {
    return part.last().getMatchingProperty();
  }

  /** A copy of the query in which the query at the path is another. */
  public static JsonNode replace(JsonNode query, JsonPointer path, JsonNode part) {
    if (path.matches()) {
      return part;
    }
    JsonNode copy = query.deepCopy();
    if (copy.at(path.head()) instanceof ArrayNode choices) {
      choices.set(path.last().getMatchingIndex(), part);
    } else {
      ((ObjectNode) copy.at(path.head())).set(name(path), part);
    }
    return copy;
  }
}

package dev.weir.recipe.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Writes into the query of a {@code follow} what holds for it because of the queries around it. A
 * page's task carries only the text of its own query, and so does the event of its failure.
 */
final class Inheritance {
  private Inheritance() {}

  /** The query, with this test beside any of its own. */
  static JsonNode blockedIf(JsonNode query, JsonNode test) {
    if (query.isArray()) {
      return eachChoice(query, choice -> blockedIf(choice, test));
    }
    JsonNode own = query.get("blockedIf");
    return with(query, "blockedIf", own == null ? test : Json.array().add(own).add(test));
  }

  /**
   * The query, as one that must give a value. A list of fallbacks is empty only if its last choice
   * is.
   */
  static JsonNode required(JsonNode query) {
    if (query instanceof ArrayNode choices && !choices.isEmpty()) {
      ArrayNode copy = Json.array().addAll(choices);
      copy.set(copy.size() - 1, required(copy.get(copy.size() - 1)));
      return copy;
    }
    return with(query, "required", BooleanNode.TRUE);
  }

  /** The query, with {@code render: true} for its page and all later ones, unless they say. */
  static JsonNode render(JsonNode query) {
    if (query.isArray()) {
      boolean says = query.valueStream().anyMatch(choice -> choice.has("render"));
      return eachChoice(query, says ? Inheritance::renderFollows : Inheritance::render);
    }
    JsonNode inner = renderFollows(query);
    return inner.has("render") ? inner : with(inner, "render", BooleanNode.TRUE);
  }

  private static JsonNode renderFollows(JsonNode query) {
    if (!query.isObject()) {
      return query.isArray() ? eachChoice(query, Inheritance::renderFollows) : query;
    }
    ObjectNode copy = Json.object().setAll((ObjectNode) query);
    if (query.has("follow")) {
      copy.set("follow", render(query.get("follow")));
    }
    for (String key : List.of("fields", "keep")) {
      if (query.path(key).isObject()) {
        ObjectNode parts = copy.putObject(key);
        query.get(key).forEachEntry((name, part) -> parts.set(name, renderFollows(part)));
      }
    }
    return copy;
  }

  private static JsonNode eachChoice(JsonNode choices, UnaryOperator<JsonNode> change) {
    return Json.array().addAll(choices.valueStream().map(change).toList());
  }

  /** Whether the query, or one that its chain of {@code follow} reaches, has {@code each}. */
  static boolean fansOut(JsonNode query) {
    return query.isArray()
        ? query.valueStream().anyMatch(Inheritance::fansOut)
        : query.path("each").asBoolean() || (query.has("follow") && fansOut(query.get("follow")));
  }

  /** What is no query stays as it is, for the compiler to refuse. */
  private static JsonNode with(JsonNode query, String key, JsonNode value) {
    if (query.isTextual()) {
      return Json.object().<ObjectNode>set("xpath", query).set(key, value);
    }
    return query instanceof ObjectNode keys
        ? Json.object().<ObjectNode>setAll(keys).set(key, value)
        : query;
  }
}

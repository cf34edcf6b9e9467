package dev.weir.job;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.EventKey;
import dev.weir.event.Holds;
import dev.weir.event.Json;
import dev.weir.query.QueryKey;
import dev.weir.url.Passwords;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes an event fit for an output topic. It also works on events that are not valid. */
public final class Secrets {
  private static final Map<String, Holds> EVENT =
      Stream.of(EventKey.values()).collect(Collectors.toMap(EventKey::json, EventKey::holds));
  private static final Map<String, Holds> QUERY =
      Stream.of(QueryKey.values()).collect(Collectors.toMap(QueryKey::json, QueryKey::holds));

  private Secrets() {}

  /**
   * A copy of the event with no header, body or password at any depth. A key that Weir does not
   * know may be a misspelt place for a secret, so it stays with a null value.
   */
  public static ObjectNode strip(JsonNode event) {
    return strip(event, EVENT);
  }

  private static ObjectNode strip(JsonNode object, Map<String, Holds> known) {
    ObjectNode copy = Json.object();
    object.forEachEntry(
        (key, value) -> {
          Holds holds = known.get(key);
          JsonNode shown =
              holds == null
                  ? copy.nullNode()
                  : switch (holds) {
                    case PLAIN -> value;
                    case URL -> copy.textNode(Passwords.remove(value.asText()));
                    case REQUEST -> request(value);
                    case QUERY -> query(value);
                    case NAMED_QUERIES -> named(value, Secrets::query);
                    case NAMED_EVENTS -> named(value, Secrets::strip);
                  };
          if (holds != Holds.REQUEST || !shown.isEmpty()) {
            copy.set(key, shown);
          }
        });
    return copy;
  }

  private static JsonNode named(JsonNode object, UnaryOperator<JsonNode> strip) {
    ObjectNode copy = Json.object();
    object.forEachEntry((name, value) -> copy.set(name, strip.apply(value)));
    return copy;
  }

  private static JsonNode query(JsonNode query) {
    if (query.isArray()) {
      return Json.MAPPER.createArrayNode().addAll(query.valueStream().map(Secrets::query).toList());
    }
    return query.isObject() ? strip(query, QUERY) : query;
  }

  private static JsonNode request(JsonNode request) {
    ObjectNode safe =
        request instanceof ObjectNode object
            ? object.deepCopy().retain("method", "timeout")
            : Json.object();
    if (!safe.has("method")
        && (request.has("body") || request.has("json") || request.has("form"))) {
      safe.put("method", "POST");
    }
    return safe;
  }
}

package dev.weir.stage.job;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.event.Event;
import dev.weir.event.EventKey;
import dev.weir.event.Json;
import dev.weir.event.ValueKind;
import dev.weir.recipe.query.Action;
import dev.weir.recipe.query.QueryKey;
import dev.weir.recipe.query.Render;
import dev.weir.url.UrlPasswords;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Removes headers, bodies and passwords from an event, so that a failure record can show it. It
 * also works on events that are not valid.
 */
public final class EventRedactor {
  private static final Map<String, ValueKind> EVENT =
      Stream.of(EventKey.values()).collect(Collectors.toMap(EventKey::json, EventKey::holds));
  private static final Map<String, ValueKind> QUERY =
      Stream.of(QueryKey.values()).collect(Collectors.toMap(QueryKey::json, QueryKey::holds));

  private final Set<String> omitted = new TreeSet<>();

  private EventRedactor() {}

  /**
   * A copy of the event with no header, body or password at any depth. A key that Weir does not
   * know may be a misspelt place for a secret, so it stays with a null value. What was removed is
   * listed under {@link Event#OMITTED}.
   */
  public static ObjectNode strip(JsonNode event) {
    return strip(event, false);
  }

  /**
   * As {@link #strip(JsonNode)}, for a page that may also have had cookies from the pages before
   * it.
   */
  static ObjectNode strip(JsonNode event, boolean hadCookies) {
    EventRedactor secrets = new EventRedactor();
    ObjectNode copy = secrets.copy(event, EVENT);
    if (hadCookies) {
      secrets.omitted.add("cookies");
    }
    // What the event is already known to lack, as that of a failure record.
    event.path(Event.OMITTED).forEach(name -> secrets.omitted.add(name.asText()));
    if (!secrets.omitted.isEmpty()) {
      secrets.omitted.forEach(copy.putArray(Event.OMITTED)::add);
    }
    return copy;
  }

  private ObjectNode copy(JsonNode object, Map<String, ValueKind> known) {
    ObjectNode copy = Json.object();
    object.forEachEntry(
        (key, value) -> {
          ValueKind holds = known.get(key);
          JsonNode shown = holds == null ? copy.nullNode() : redact(holds, value);
          if (holds != ValueKind.REQUEST || !shown.isEmpty()) {
            copy.set(key, shown);
          }
        });
    return copy;
  }

  private JsonNode redact(ValueKind holds, JsonNode value) {
    return switch (holds) {
      case PLAIN -> value;
      case URL -> url(value.asText());
      case FORM_VALUES -> formValues(value);
      case ACTIONS -> render(value);
      case REQUEST -> request(value);
      case QUERY -> query(value);
      case NAMED_QUERIES -> named(value, this::query);
      case NAMED_EVENTS -> named(value, file -> copy(file, EVENT));
    };
  }

  private static JsonNode named(JsonNode object, UnaryOperator<JsonNode> strip) {
    ObjectNode copy = Json.object();
    object.forEachEntry((name, value) -> copy.set(name, strip.apply(value)));
    return copy;
  }

  private JsonNode query(JsonNode query) {
    if (query.isArray()) {
      return Json.array().addAll(query.valueStream().map(this::query).toList());
    }
    return query.isObject() ? copy(query, QUERY) : query;
  }

  private JsonNode url(String url) {
    String shown = UrlPasswords.remove(url);
    if (!shown.equals(url)) {
      omitted.add("password");
    }
    return TextNode.valueOf(shown);
  }

  private JsonNode formValues(JsonNode values) {
    if (!values.isEmpty()) {
      omitted.add("submit");
    }
    return Json.object();
  }

  private JsonNode render(JsonNode render) {
    if (!render.isObject()) {
      return render.isBoolean() ? render : NullNode.getInstance();
    }
    ObjectNode copy = render.<ObjectNode>deepCopy().retain(Render.KEYS);
    for (JsonNode action : Json.oneOrMany(copy.path("actions"))) {
      if (action instanceof ObjectNode keys && keys.retain(Action.KEYS).has("with")) {
        keys.put("with", "");
        omitted.add("fill");
      }
    }
    return copy;
  }

  private JsonNode request(JsonNode request) {
    boolean hasBody = request.has("body") || request.has("json") || request.has("form");
    if (hasBody) {
      omitted.add("body");
    }
    if (!request.path("headers").isEmpty()) {
      omitted.add("headers");
    }
    ObjectNode safe =
        request instanceof ObjectNode object
            ? object.deepCopy().retain("method", "timeout")
            : Json.object();
    if (!safe.has("method") && hasBody) {
      safe.put("method", "POST");
    }
    return safe;
  }
}

package dev.weir.event;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.url.Url;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A record of the input topic that steers other events, such as {@code {"cancel": "ID"}}.
 *
 * @param subject an id or, with {@code ofHost}, a host name
 * @param reason narrows a retry
 */
public record Control(Verb verb, String subject, boolean ofHost, @Nullable Reason reason) {
  /** What is asked for. Its name in small letters is the record's key. */
  public enum Verb {
    CANCEL,
    PAUSE,
    RESUME,
    RETRY;

    private static final List<Verb> ALL = List.of(values());
    private final String json = name().toLowerCase(Locale.ROOT);

    public String json() {
      return json;
    }
  }

  public static Control of(Verb verb, String id) {
    return new Control(verb, id, false, null);
  }

  /** Whether the object is a control or the forgetting of a watch, and so no event. */
  public static boolean isOne(JsonNode json) {
    return verb(json) != null || json.has("forget");
  }

  /** The id of an event, or the id or host that a control names; empty if there is none. */
  public static String subject(JsonNode json) {
    Verb verb = verb(json);
    JsonNode subject = json.path(verb == null ? "id" : verb.json());
    return (verb != null && subject.isObject() ? subject.path("host") : subject).asText("");
  }

  private static @Nullable Verb verb(JsonNode json) {
    for (Verb verb : Verb.ALL) {
      if (json.has(verb.json())) {
        return verb;
      }
    }
    return null;
  }

  /** Null if the object has no verb. A mistake throws a {@link Fault}. */
  public static @Nullable Control parse(ObjectNode json) {
    Verb verb = verb(json);
    if (verb == null) {
      return null;
    }
    String key = verb.json();
    boolean narrowed = verb == Verb.RETRY && json.has("reason");
    boolean ofHost = json.get(key).isObject() && (verb == Verb.PAUSE || verb == Verb.RESUME);
    String subject =
        ofHost
            ? new UserObject(json.get(key), key, List.of("host")).text("host")
            : Event.id(json, key);
    if (subject == null || json.size() > (narrowed ? 2 : 1)) {
      throw Fault.invalid(
          key, "stands alone and names an id, as in {\"%s\": \"ID\"}".formatted(key));
    }
    return new Control(
        verb,
        ofHost ? host(subject, key + ".host") : subject,
        ofHost,
        narrowed ? Reason.of(json.get("reason").asText(), "reason") : null);
  }

  /** A host name as the queues spell it. Anything else throws a {@link Fault}. */
  public static String host(String name, String place) {
    boolean bare = name.matches("[^/?#@:*\\s]+|\\[[0-9A-Fa-f:.]+]");
    Url url =
        Url.parse(
            "http://"
                + (name.matches("[0-9A-Fa-f]*:[0-9A-Fa-f]*:[0-9A-Fa-f:.]*")
                    ? "[" + name + "]"
                    : bare ? name : ""));
    if (url == null) {
      throw Fault.invalid(place, "must be a host name with no scheme or port, such as example.org");
    }
    return url.host();
  }

  public ObjectNode toJson() {
    ObjectNode json = Json.object();
    if (ofHost) {
      json.putObject(verb.json()).put("host", subject);
    } else {
      json.put(verb.json(), subject);
    }
    return reason == null ? json : json.put("reason", reason.json());
  }
}

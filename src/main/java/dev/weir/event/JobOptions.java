package dev.weir.event;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/**
 * The options of a job, as {@link EventKey} defines them.
 *
 * @param json only those that differ from Weir's own defaults; shared, so never changed
 */
public record JobOptions(ObjectNode json) {
  private static final Map<EventKey, JsonNode> USUAL = new EnumMap<>(EventKey.class);

  static {
    for (EventKey key : EventKey.values()) {
      if (key.usual != null) {
        USUAL.put(key, Json.read(key.usual));
      }
    }
  }

  /** Checks an event's options, and takes those that it leaves out from the defaults. */
  public static JobOptions of(JsonNode event, JsonNode defaults) {
    ObjectNode json = Json.object();
    USUAL.forEach(
        (key, usual) -> {
          JsonNode value =
              event.hasNonNull(key.json()) ? event.get(key.json()) : defaults.get(key.json());
          if (value != null && !key.accepts(value)) {
            throw Fault.invalid(key.json(), "must be " + key.mustBe);
          }
          if (value != null && !value.equals(usual)) {
            json.set(key.json(), value);
          }
        });
    return new JobOptions(json);
  }

  public JsonNode get(EventKey key) {
    return Objects.requireNonNullElse(json.get(key.json()), USUAL.get(key));
  }

  public int maxPages() {
    return get(EventKey.MAX_PAGES).intValue();
  }

  public Priority priority() {
    JsonNode given = json.get(EventKey.PRIORITY.json());
    return given == null
        ? Priority.NORMAL
        : Priority.valueOf(given.asText().toUpperCase(Locale.ROOT));
  }

  public List<String> steps() {
    JsonNode steps = get(EventKey.STEPS);
    return steps.isEmpty() ? List.of() : Json.texts(steps);
  }
}

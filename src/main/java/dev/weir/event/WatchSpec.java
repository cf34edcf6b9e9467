package dev.weir.event;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The checked {@code watch} of an event.
 *
 * @param key the field that tells records apart; null for a result's URL
 * @param ignore the fields whose changes do not count
 * @param every null unless the event repeats
 * @param variant null unless the event itself says which memory of its name and URL it has
 */
public record WatchSpec(
    String name,
    @Nullable String key,
    List<String> ignore,
    @Nullable Duration every,
    @Nullable String variant) {
  private static final int LONGEST_NAME = 200;
  private static final List<String> KEYS = List.of("name", "key", "ignore", "every", "variant");

  /** The event's watch, or null if it has none. */
  public static @Nullable WatchSpec of(JsonNode event) {
    if (!event.hasNonNull("watch")) {
      return null;
    }
    UserObject keys = new UserObject(event.get("watch"), "watch", KEYS);
    String name = name(keys.text("name"), "watch.name");
    String key = keys.text("key");
    if (key != null && key.isEmpty()) {
      throw Fault.invalid("watch.key", "must name a field");
    }
    String variant = keys.has("variant") ? name(keys.text("variant"), "watch.variant") : null;
    return new WatchSpec(name, key, ignored(keys.any("ignore")), interval(keys), variant);
  }

  /** This watch, with a key for the case that it names none. */
  public WatchSpec orKey(@Nullable String usual) {
    return key != null ? this : new WatchSpec(name, usual, ignore, every, variant);
  }

  /** The name of the watch that the object forgets, or null if it is an event. */
  public static @Nullable String forgets(ObjectNode json) {
    if (!json.has("forget")) {
      return null;
    } else if (json.size() > 1) {
      throw Fault.invalid("forget", "stands alone and names a watch, as in {\"forget\": \"NAME\"}");
    }
    return name(json.get("forget").textValue(), "forget");
  }

  /** Checks the name of a watch. */
  public static String name(@Nullable String name, String place) {
    if (name == null || name.isBlank() || name.length() > LONGEST_NAME) {
      throw Fault.invalid(place, "must be a name of 1 to " + LONGEST_NAME + " characters");
    }
    return name;
  }

  private static List<String> ignored(@Nullable JsonNode list) {
    if (list == null) {
      return List.of();
    } else if (!list.isArray() || !list.valueStream().allMatch(JsonNode::isTextual)) {
      throw Fault.invalid("watch.ignore", "must be a list of fields, such as [\"views\"]");
    }
    return Json.texts(list);
  }

  private static @Nullable Duration interval(UserObject keys) {
    Duration every = keys.duration("every");
    if (every != null && every.toSeconds() < 1) {
      throw Fault.invalid("watch.every", "must be 1s or longer");
    }
    return every;
  }
}

package dev.weir.recipe;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Fault;
import dev.weir.event.UserObject;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The {@code output} of a recipe: the topic that gets its results as flat rows. It is stored.
 *
 * @param key the column whose text is the Kafka key; null for the {@code resultId}
 * @param join the files that each of its events joins, as the name of their list and their recipe
 */
public record OutputSpec(
    String topic, @Nullable String key, Format format, Map<String, String> join) {
  public static final String KEY = "output";
  public static final List<String> KEYS = List.of("topic", "key", "format", "join");

  /** Kafka's rule. Names that start with two underscores are its own. */
  private static final Pattern TOPIC = Pattern.compile("(?!__|\\.{1,2}$)[a-zA-Z0-9._-]{1,249}");

  /** How a row is written. Stored by name. */
  public enum Format {
    JSON,
    AVRO
  }

  static OutputSpec parse(JsonNode source) {
    UserObject keys = new UserObject(source, KEY, KEYS);
    for (String key : KEYS) {
      // YAML reads "key: #sku" as no value, and that must not quietly mean the default.
      if (source.path(key).isNull()) {
        throw Fault.invalid(keys.place(key), "has no value; give one or remove the key");
      }
    }
    String topic = keys.text("topic");
    if (topic == null) {
      throw Fault.invalid(keys.place("topic"), "is missing; name the topic for the rows");
    } else if (!TOPIC.matcher(topic).matches()) {
      throw Fault.invalid(
          keys.place("topic"),
          "a topic's name has up to 249 letters, digits, dots, hyphens and underscores, and does not start with __");
    }
    String format = Objects.requireNonNullElse(keys.text("format"), "json");
    if (!format.equals("json") && !format.equals("avro")) {
      throw Fault.invalid(keys.place("format"), UserObject.remedy(format, List.of("json", "avro")));
    }
    return new OutputSpec(
        topic, keys.text("key"), format.equals("avro") ? Format.AVRO : Format.JSON, join(keys));
  }

  private static Map<String, String> join(UserObject keys) {
    ObjectNode files = keys.object("join");
    Map<String, String> recipes = new LinkedHashMap<>();
    if (files != null) {
      files.forEachEntry(
          (name, recipe) -> {
            if (!recipe.isTextual()) {
              throw Fault.invalid(
                  keys.place("join." + UserObject.shorten(name)), "must be the name of a recipe");
            }
            recipes.put(name, recipe.textValue());
          });
    }
    return Collections.unmodifiableMap(recipes);
  }
}

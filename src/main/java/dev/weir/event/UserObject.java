package dev.weir.event;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A JSON object that a user wrote, checked against the keys it may have. Every method throws a
 * {@link Fault} that names the place. A key whose value is null counts as absent.
 */
public final class UserObject {
  private static final Pattern WORD_START = Pattern.compile("_(.)");

  private final JsonNode object;
  private final String place;

  /** Checks that the node is an object with no key beyond {@code known}. */
  public UserObject(JsonNode object, String place, List<String> known) {
    this.object = object;
    this.place = place;
    if (!object.isObject()) {
      throw Fault.invalid(place, "must be an object, not " + kind(object));
    }
    for (Map.Entry<String, JsonNode> entry : object.properties()) {
      if (!known.contains(entry.getKey())) {
        throw Fault.invalid(
            place(shorten(entry.getKey())), "unknown key; " + remedy(entry.getKey(), known));
      }
    }
  }

  /** The place of one key, such as {@code request.method}. */
  public String place(String key) {
    return place.isEmpty() ? key : place + "." + key;
  }

  public boolean has(String key) {
    return object.hasNonNull(key);
  }

  public @Nullable JsonNode any(String key) {
    return has(key) ? object.get(key) : null;
  }

  public @Nullable String text(String key) {
    JsonNode value = typed(key, JsonNode::isTextual, "a string");
    return value == null ? null : value.textValue();
  }

  public boolean flag(String key) {
    JsonNode value = typed(key, JsonNode::isBoolean, "true or false");
    return value != null && value.booleanValue();
  }

  public @Nullable ObjectNode object(String key) {
    return (ObjectNode) typed(key, JsonNode::isObject, "an object");
  }

  private @Nullable JsonNode typed(String key, Predicate<JsonNode> fits, String wanted) {
    JsonNode value = any(key);
    if (value != null && !fits.test(value)) {
      throw Fault.invalid(place(key), "must be " + wanted + ", not " + kind(value));
    }
    return value;
  }

  /** A time such as {@code 30s}. */
  public @Nullable Duration duration(String key) {
    JsonNode value = any(key);
    try {
      return value == null ? null : Units.duration(value.asText());
    } catch (IllegalArgumentException e) {
      throw Fault.invalid(place(key), String.valueOf(e.getMessage()));
    }
  }

  /** The key that an enum constant stands for: {@code MAX_PAGES} is {@code maxPages}. */
  public static String camelCase(String constant) {
    return WORD_START
        .matcher(constant.toLowerCase(Locale.ROOT))
        .replaceAll(found -> found.group(1).toUpperCase(Locale.ROOT));
  }

  /** What a node is, for messages: "a string", "a list". */
  public static String kind(JsonNode node) {
    return switch (node.getNodeType()) {
      case ARRAY -> "a list";
      case OBJECT -> "an object";
      case NULL, MISSING -> "null";
      default -> "a " + node.getNodeType().name().toLowerCase(Locale.ROOT);
    };
  }

  /** A user's text, cut to a length that suits a message. */
  public static String shorten(String text) {
    return text.length() <= 200 ? text : text.substring(0, 200) + "…";
  }

  /** "did you mean …?" if one of the known words is close, else the list of them. */
  public static String remedy(String word, List<String> known) {
    String typed = shorten(word).toLowerCase(Locale.ROOT);
    return known.stream()
        .filter(
            k -> distance(typed, k) <= Math.min(k.length() - 1, Math.max(1, (k.length() + 1) / 3)))
        .min(Comparator.comparingInt(k -> distance(typed, k)))
        .map(k -> "did you mean \"" + k + "\"?")
        .orElse("use one of " + String.join(", ", known));
  }

  private static int distance(String typed, String known) {
    String word = known.toLowerCase(Locale.ROOT);
    int[] row = new int[word.length() + 1];
    Arrays.setAll(row, j -> j);
    for (int i = 1; i <= typed.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 1; j <= word.length(); j++) {
        int change = diagonal + (typed.charAt(i - 1) == word.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(change, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[word.length()];
  }
}

package dev.weir.recipe.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.UserObject;
import java.util.List;
import java.util.Objects;

/**
 * One key of a query, as the user wrote it. Each method throws a {@link Fault} that names the key's
 * place.
 */
record KeyValue(UserObject query, String name) {
  private static final int LONGEST_TEXT = 4096;

  /** Checks an object's keys, none of which may lack a value. */
  static UserObject keysOf(JsonNode source, String place, List<String> known) {
    UserObject keys = new UserObject(source, place, known);
    source.forEachEntry(
        (key, value) -> {
          // YAML reads "css: #id" as no value, and that must not quietly select the whole page.
          if (value.isNull()) {
            throw Fault.invalid(
                keys.place(key),
                "has no value; give one or remove the key. In YAML, quote a value that starts with #");
          }
        });
    return keys;
  }

  String place() {
    return query.place(name);
  }

  JsonNode json() {
    return Objects.requireNonNull(query.any(name));
  }

  ObjectNode object() {
    return Objects.requireNonNull(query.object(name));
  }

  boolean flag() {
    return query.flag(name);
  }

  String text() {
    return bounded(Objects.requireNonNull(query.text(name)), place());
  }

  /** One pattern for URLs, or a list of them. */
  List<String> patterns() {
    List<JsonNode> patterns = Json.oneOrMany(json());
    require(!patterns.isEmpty(), "is empty; give a pattern or remove it");
    for (JsonNode pattern : patterns) {
      require(
          pattern.isTextual()
              && pattern.asText().matches("(?is)([/*]|[a-z][a-z*\\d+.-]*:|[a-z]+\\*).*"),
          "takes patterns that start with /, * or a scheme, such as /docs/*, \"*.pdf\" or https://example.org/*");
    }
    return patterns.stream().map(pattern -> bounded(pattern.asText(), place())).toList();
  }

  /** The constant that the value names. */
  <E extends Enum<E>> E choice(List<E> known) {
    List<String> names =
        known.stream().map(constant -> UserObject.camelCase(constant.name())).toList();
    String given = Objects.requireNonNull(query.text(name));
    require(names.contains(given), "unknown value; " + UserObject.remedy(given, names));
    return known.get(names.indexOf(given));
  }

  boolean standsBeside(QueryKey other) {
    return query.has(other.json());
  }

  void conflictsWith(QueryKey other, String remedy) {
    require(!standsBeside(other), "conflicts with " + other.json() + "; " + remedy);
  }

  void require(boolean holds, String otherwise) {
    if (!holds) {
      throw Fault.invalid(place(), otherwise);
    }
  }

  static String bounded(String text, String place) {
    if (text.isBlank()) {
      throw Fault.invalid(place, "is empty; give a value or remove it");
    }
    if (text.length() > LONGEST_TEXT) {
      throw Fault.invalid(place, "is longer than the limit of 4,096 characters; shorten it");
    }
    return text;
  }
}

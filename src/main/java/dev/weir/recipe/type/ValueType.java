package dev.weir.recipe.type;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.event.Json;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The type of a value, as far as a query tells it before any page is loaded. Any value may also be
 * null, and so may any item or field within it.
 */
public sealed interface ValueType {
  /** A type with no typed parts. Stored by name. */
  enum Scalar implements ValueType {
    TEXT,
    /** An exact decimal. A row holds the digits that {@link RowType#PRECISION} allows. */
    NUMBER,
    /** A floating-point number of 64 bits, as XPath computes it. */
    DOUBLE,
    /** A whole number of 64 bits. */
    INTEGER,
    BOOLEAN,
    /** Text such as {@code 2024-03-05}, in the years 1 to 9999. */
    DAY,
    /** Text such as {@code 2024-03-05T09:00:00.000Z}: always in UTC, with milliseconds. */
    TIMESTAMP,
    /** Anything, because only the page can tell. */
    JSON
  }

  /** A list. */
  record ListOf(ValueType item) implements ValueType {}

  /** An object with at least one field, in the query's order. */
  record Fields(Map<String, ValueType> fields) implements ValueType {
    public Fields {
      fields = Collections.unmodifiableMap(new LinkedHashMap<>(fields));
    }

    /** The order counts, since it decides the bytes of a row in Avro and Parquet. */
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Fields that
          && List.copyOf(fields.entrySet()).equals(List.copyOf(that.fields.entrySet()));
    }

    @Override
    public int hashCode() {
      return fields.hashCode();
    }
  }

  /** The narrowest type for values of this type and of the other, as among fallbacks. */
  default ValueType or(ValueType other) {
    if (equals(other)) {
      return this;
    } else if (this instanceof ListOf one && other instanceof ListOf two) {
      return new ListOf(one.item().or(two.item()));
    } else if (this instanceof Fields one && other instanceof Fields two) {
      return new Fields(either(one.fields(), two.fields()));
    } else if (isNumeric() && other.isNumeric()) {
      return Scalar.NUMBER; // A double would quietly round an exact number.
    }
    return isWrittenAsText() && other.isWrittenAsText() ? Scalar.TEXT : Scalar.JSON;
  }

  /** The fields of both, each with a type for the values of both. */
  static Map<String, ValueType> either(Map<String, ValueType> one, Map<String, ValueType> two) {
    Map<String, ValueType> all = new LinkedHashMap<>(one);
    two.forEach((name, type) -> all.merge(name, type, ValueType::or));
    return all;
  }

  /** Whether the two agree wherever both have a value. Either may have further fields. */
  default boolean agreesWith(ValueType other) {
    if (this instanceof ListOf one && other instanceof ListOf two) {
      return one.item().agreesWith(two.item());
    } else if (this instanceof Fields one && other instanceof Fields two) {
      return one.fields().entrySet().stream()
          .allMatch(
              field ->
                  field
                      .getValue()
                      .agreesWith(two.fields().getOrDefault(field.getKey(), field.getValue())));
    }
    return equals(other);
  }

  private boolean isNumeric() {
    return this == Scalar.NUMBER || this == Scalar.DOUBLE || this == Scalar.INTEGER;
  }

  private boolean isWrittenAsText() {
    return this == Scalar.TEXT || this == Scalar.DAY || this == Scalar.TIMESTAMP;
  }

  /** The stored form, such as {@code {"name": "text", "prices": ["number"]}}. */
  default JsonNode toJson() {
    if (this instanceof ListOf list) {
      return Json.array().add(list.item().toJson());
    } else if (this instanceof Fields object) {
      ObjectNode json = Json.object();
      object.fields().forEach((name, type) -> json.set(name, type.toJson()));
      return json;
    }
    return TextNode.valueOf(toString().toLowerCase(Locale.ROOT));
  }

  /** Reads what {@link #toJson} wrote. */
  static ValueType of(JsonNode json) {
    if (json.isArray()) {
      return new ListOf(of(json.get(0)));
    } else if (json.isObject()) {
      Map<String, ValueType> fields = new LinkedHashMap<>();
      json.forEachEntry((name, type) -> fields.put(name, of(type)));
      return new Fields(fields);
    }
    return Scalar.valueOf(json.asText().toUpperCase(Locale.ROOT));
  }
}

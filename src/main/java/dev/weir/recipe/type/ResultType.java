package dev.weir.recipe.type;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The type of a query's results.
 *
 * @param keep the values that the query keeps. An event may keep others
 */
public record ResultType(ValueType value, Map<String, ValueType> keep) {
  /** For results whose query is not known. */
  public static final ResultType ANY = new ResultType(ValueType.Scalar.JSON, Map.of());

  public ResultType {
    keep = Collections.unmodifiableMap(new LinkedHashMap<>(keep));
  }

  /** The order of the kept values counts, as that of fields does. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ResultType that
        && value.equals(that.value)
        && List.copyOf(keep.entrySet()).equals(List.copyOf(that.keep.entrySet()));
  }

  @Override
  public int hashCode() {
    return 31 * value.hashCode() + keep.hashCode();
  }

  /** The type for results of this type and of the other. */
  public ResultType or(ResultType other) {
    return new ResultType(value.or(other.value), ValueType.either(keep, other.keep));
  }

  /** This type after a join, which gives the value a list of each other file's values. */
  public ResultType joined(Map<String, ResultType> files) {
    if (!(value instanceof ValueType.Fields own)) {
      return this;
    }
    Map<String, ValueType> fields = new LinkedHashMap<>(own.fields());
    files.forEach((name, file) -> fields.put(name, new ValueType.ListOf(file.value)));
    return new ResultType(new ValueType.Fields(fields), keep);
  }

  /** The stored form. */
  public ObjectNode toJson() {
    ObjectNode json = Json.object().set("value", value.toJson());
    keep.forEach((name, type) -> json.withObjectProperty("keep").set(name, type.toJson()));
    return json;
  }

  /** Reads what {@link #toJson} wrote. */
  public static ResultType of(JsonNode json) {
    Map<String, ValueType> keep = new LinkedHashMap<>();
    json.path("keep").forEachEntry((name, type) -> keep.put(name, ValueType.of(type)));
    return new ResultType(ValueType.of(json.path("value")), keep);
  }
}

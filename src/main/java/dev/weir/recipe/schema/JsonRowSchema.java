package dev.weir.recipe.schema;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.recipe.type.RowType;
import dev.weir.recipe.type.ValueType;
import dev.weir.recipe.type.ValueType.Scalar;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.Map;

/** The JSON Schema, in draft 2020-12, of the rows that {@link RowType#toJson} writes. */
public final class JsonRowSchema {
  private static final BigInteger TOO_LARGE = BigInteger.TEN.pow(RowType.PRECISION - RowType.SCALE);

  private JsonRowSchema() {}

  /** A row may have more keys than its columns, since an event can keep values of its own. */
  public static ObjectNode of(String title, RowType rows) {
    Map<String, ValueType> columns = new LinkedHashMap<>();
    rows.columns().forEach(column -> columns.put(column.name(), column.type()));
    ObjectNode schema =
        Json.object()
            .put("$schema", "https://json-schema.org/draft/2020-12/schema")
            .put("title", title)
            .put("type", "object");
    return withFields(schema, columns);
  }

  /** Every field is always there, with null for no value. */
  private static ObjectNode withFields(ObjectNode schema, Map<String, ValueType> fields) {
    ObjectNode properties = schema.putObject("properties");
    ArrayNode required = schema.putArray("required");
    fields.forEach(
        (name, type) -> {
          properties.set(name, describe(type));
          required.add(name);
        });
    return schema;
  }

  private static ObjectNode describe(ValueType type) {
    if (type instanceof ValueType.ListOf list) {
      return orNull("array").set("items", describe(list.item()));
    } else if (type instanceof ValueType.Fields object) {
      return withFields(orNull("object"), object.fields()).put("additionalProperties", false);
    }
    return switch ((Scalar) type) {
      case TEXT -> orNull("string");
      case NUMBER ->
          orNull("number")
              .put("exclusiveMinimum", TOO_LARGE.negate())
              .put("exclusiveMaximum", TOO_LARGE);
      case DOUBLE -> orNull("number");
      case INTEGER ->
          orNull("integer").put("minimum", Long.MIN_VALUE).put("maximum", Long.MAX_VALUE);
      case BOOLEAN -> orNull("boolean");
      case DAY -> orNull("string").put("format", "date");
      case TIMESTAMP -> orNull("string").put("format", "date-time");
      case JSON -> Json.object();
    };
  }

  private static ObjectNode orNull(String type) {
    return Json.object().set("type", Json.array().add(type).add("null"));
  }
}

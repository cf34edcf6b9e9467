package dev.weir.recipe.schema;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.recipe.type.RowType;
import dev.weir.recipe.type.ValueType;
import dev.weir.recipe.type.ValueType.Scalar;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Kafka Connect's schema of the rows that {@link RowType#toJson} writes, as its JsonConverter takes
 * it in {@code schema.content}.
 *
 * <p>Connect has no type for "any JSON", so such values are left out, and {@link ConnectGaps} names
 * them. Its own dates and timestamps are numbers, so Weir's are strings here. Debezium's JDBC sink
 * picks a column's type by the {@code name} of its schema, which is how those strings still get
 * typed columns.
 */
public final class ConnectRowSchema {
  private ConnectRowSchema() {}

  public static ObjectNode of(RowType rows) {
    Map<String, ValueType> columns = new LinkedHashMap<>();
    rows.columns().forEach(column -> columns.put(column.name(), column.type()));
    // Without a name, Debezium takes a row that has a field "op" for one of its own change events.
    return struct(columns).put("optional", false).put("name", "weir.Row");
  }

  private static ObjectNode struct(Map<String, ValueType> fields) {
    ObjectNode struct = optional("struct");
    ArrayNode list = struct.putArray("fields");
    fields.forEach(
        (name, type) -> {
          ObjectNode schema = describe(type);
          if (schema != null) {
            list.addObject().put("field", name).setAll(schema);
          }
        });
    return struct;
  }

  private static @Nullable ObjectNode describe(ValueType type) {
    if (type instanceof ValueType.ListOf list) {
      ObjectNode item = item(list.item());
      return item == null ? null : optional("array").set("items", item);
    } else if (type instanceof ValueType.Fields object) {
      return struct(object.fields());
    }
    return switch ((Scalar) type) {
      case TEXT -> optional("string");
      case NUMBER -> decimal();
      case DOUBLE -> optional("double");
      case INTEGER -> optional("int64");
      case BOOLEAN -> optional("boolean");
      case DAY -> castTo("date");
      case TIMESTAMP -> optional("string").put("name", "io.debezium.time.ZonedTimestamp");
      case JSON -> null;
    };
  }

  private static @Nullable ObjectNode item(ValueType type) {
    if (type == Scalar.TIMESTAMP) {
      // The sink's own name for the type has a size, with which its driver cannot make an array.
      return castTo("timestamptz");
    }
    ObjectNode item = describe(type);
    // The sink has no type for a record. Under this name, it writes each one as text.
    return item == null || type instanceof Scalar ? item : item.put("name", "STRING");
  }

  private static ObjectNode decimal() {
    ObjectNode schema = optional("bytes").put("name", "org.apache.kafka.connect.data.Decimal");
    schema
        .putObject("parameters")
        .put("scale", String.valueOf(RowType.SCALE))
        .put("connect.decimal.precision", String.valueOf(RowType.PRECISION));
    return schema;
  }

  /**
   * Text that Debezium's sink casts to a type of PostgreSQL. It does so for the names of range
   * types, and takes the type to cast to from the parameter.
   */
  private static ObjectNode castTo(String sqlType) {
    ObjectNode schema = optional("string").put("name", "DATERANGE");
    schema.putObject("parameters").put("__debezium.source.column.type", sqlType);
    return schema;
  }

  private static ObjectNode optional(String type) {
    return Json.object().put("type", type).put("optional", true);
  }
}

package dev.weir.output.parquet;

import static org.apache.parquet.schema.LogicalTypeAnnotation.dateType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.decimalType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.jsonType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.stringType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.timestampType;

import dev.weir.recipe.type.RowType;
import dev.weir.recipe.type.ValueType;
import dev.weir.recipe.type.ValueType.Scalar;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;

/**
 * The Parquet schema for the rows of a {@link RowType}. A field has the same position in both, and
 * values are written and read by position, since a name may have to change.
 */
final class ParquetSchema {
  /** The bytes of a decimal with {@link RowType#PRECISION} digits. */
  static final int DECIMAL_BYTES = 16;

  private ParquetSchema() {}

  /** A whole row as one record: its columns, and then the other kept values. */
  static ValueType.Fields record(RowType rows) {
    Map<String, ValueType> fields = new LinkedHashMap<>();
    rows.columns().forEach(column -> fields.put(column.name(), column.type()));
    fields.put(RowType.OTHER_KEEP, Scalar.JSON);
    return new ValueType.Fields(fields);
  }

  static MessageType of(ValueType.Fields record) {
    return new MessageType("result", fields(record));
  }

  /** DuckDB and Spark take names that differ only in case for the same, and need each to be set. */
  private static List<Type> fields(ValueType.Fields record) {
    List<Type> fields = new ArrayList<>();
    Set<String> taken = new HashSet<>();
    record
        .fields()
        .forEach(
            (field, type) -> {
              String name = field.replace('\0', '\uFFFD');
              while (name.isBlank() || !taken.add(name.toLowerCase(Locale.ROOT))) {
                name = "value." + name;
              }
              fields.add(field(name, type));
            });
    return fields;
  }

  private static Type field(String name, ValueType type) {
    if (type instanceof ValueType.ListOf list) {
      return Types.optionalList().element(field("element", list.item())).named(name);
    } else if (type instanceof ValueType.Fields record) {
      return Types.optionalGroup().addFields(fields(record).toArray(Type[]::new)).named(name);
    }
    return (switch ((Scalar) type) {
          case TEXT -> Types.optional(PrimitiveTypeName.BINARY).as(stringType());
          case JSON -> Types.optional(PrimitiveTypeName.BINARY).as(jsonType());
          case NUMBER ->
              Types.optional(PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY)
                  .length(DECIMAL_BYTES)
                  .as(decimalType(RowType.SCALE, RowType.PRECISION));
          case DOUBLE -> Types.optional(PrimitiveTypeName.DOUBLE);
          case INTEGER -> Types.optional(PrimitiveTypeName.INT64);
          case BOOLEAN -> Types.optional(PrimitiveTypeName.BOOLEAN);
          case DAY -> Types.optional(PrimitiveTypeName.INT32).as(dateType());
          case TIMESTAMP ->
              Types.optional(PrimitiveTypeName.INT64).as(timestampType(true, TimeUnit.MILLIS));
        })
        .named(name);
  }
}

package dev.weir.output.parquet;

import dev.weir.output.format.Columns;
import dev.weir.recipe.type.ValueType;
import dev.weir.recipe.type.ValueType.Scalar;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * What is known of a file's columns before its results are read.
 *
 * @param changes whether the rows are a watch's changes, as {@code ChangeRows} shapes them
 */
public record ParquetColumns(Columns columns, boolean changes) {
  /** A change has this among its kept values, and every row has a column for it anyway. */
  public static final String TIME_OF_CHANGE = "fetchedAt";

  /** A change's key is written as text, whatever its type. */
  public static final String KEY_OF_CHANGE = "key";

  List<String> fields() {
    return Objects.requireNonNullElse(columns.fields(), List.of());
  }

  List<String> keep() {
    return columns.keep().stream().filter(key -> !changes || !key.equals(TIME_OF_CHANGE)).toList();
  }

  Map<String, ValueType> declaredFields() {
    return fieldsOf(columns.type().value());
  }

  /** For a kept value, JSON only says that nobody has looked, as with a table from a pipe. */
  Map<String, ValueType> declaredKeep() {
    Map<String, ValueType> types = new LinkedHashMap<>(columns.type().keep());
    types.entrySet().removeIf(kept -> kept.getValue() == Scalar.JSON);
    if (changes) {
      // Each round's file has the same columns, whatever has changed.
      types.put(KEY_OF_CHANGE, Scalar.TEXT);
      types.put("before", Scalar.JSON);
    }
    return types;
  }

  /** A value that is JSON, or lists of it, has fields that only the results can tell. */
  static Map<String, ValueType> fieldsOf(ValueType value) {
    if (value instanceof ValueType.Fields record) {
      return record.fields();
    }
    ValueType innermost = value;
    while (innermost instanceof ValueType.ListOf list) {
      innermost = list.item();
    }
    return innermost == Scalar.JSON ? Map.of() : Map.of(ResultRows.VALUE, value);
  }
}

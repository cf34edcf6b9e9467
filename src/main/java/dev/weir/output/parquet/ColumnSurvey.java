package dev.weir.output.parquet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.recipe.type.ResultType;
import dev.weir.recipe.type.ValueType;
import dev.weir.recipe.type.ValueType.Scalar;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Chooses a file's columns. A field has the type that its recipe declares. Every other field and
 * kept key gets a column too, while the limit allows, and its values decide its type.
 *
 * <p>It takes results whose value is an object, as {@link ResultRows#withFields} makes them.
 */
final class ColumnSurvey {
  /**
   * A column with either a {@code declared} type or {@code values} to look at.
   *
   * @param earlier its type in the file that is added to
   */
  private record Column(
      @Nullable ValueType declared, @Nullable ValueType earlier, ValueSurvey values) {}

  private final ValueSurvey.Shared shared = new ValueSurvey.Shared();
  private final Map<String, Column> fields = new LinkedHashMap<>();
  private final Map<String, Column> keep = new LinkedHashMap<>();
  private int columnsLeft = ParquetLimits.COLUMNS;

  /** The columns of the {@code earlier} file, which is added to, stay and come first. */
  ColumnSurvey(ParquetColumns expected, @Nullable ResultType earlier) {
    Map<String, ValueType> declared = expected.declaredFields();
    Map<String, ValueType> kept = expected.declaredKeep();
    if (earlier != null) {
      ParquetColumns.fieldsOf(earlier.value())
          .forEach((name, was) -> add(fields, name, declared.get(name), was));
      earlier.keep().forEach((name, was) -> add(keep, name, kept.get(name), was));
    }
    declared.forEach((name, type) -> add(fields, name, type, null));
    expected.keep().forEach(name -> add(keep, name, kept.get(name), null));
    expected.fields().forEach(name -> add(fields, name, null, null));
  }

  /** A declared type gives way if the earlier rows have another, as those might not fit it. */
  private void add(
      Map<String, Column> columns,
      String name,
      @Nullable ValueType declared,
      @Nullable ValueType earlier) {
    ValueType fixed = earlier == null || earlier.equals(declared) ? declared : null;
    int needed = fixed == null ? 1 : ParquetLimits.columns(fixed);
    if (!columns.containsKey(name) && needed <= columnsLeft) {
      columnsLeft -= needed;
      columns.put(name, new Column(fixed, earlier, new ValueSurvey(shared, 0)));
    }
  }

  void note(JsonNode result) {
    shared.nextRow();
    result.path("keep").forEachEntry((name, value) -> note(keep, name, value));
    result.path("value").forEachEntry((name, value) -> note(fields, name, value));
  }

  private void note(Map<String, Column> columns, String name, JsonNode value) {
    if (!columns.containsKey(name) && name.length() <= ParquetLimits.NAME) {
      add(columns, name, null, null);
    }
    Column column = columns.get(name);
    if (column != null && column.declared() == null) {
      column.values().note(value);
    }
  }

  /** The type for all the results that were noted. For one call. */
  ResultType type() {
    if (fields.isEmpty()) {
      add(fields, ResultRows.VALUE, null, null);
    }
    return new ResultType(new ValueType.Fields(types(fields)), types(keep));
  }

  private Map<String, ValueType> types(Map<String, Column> columns) {
    Map<String, ValueType> types = new LinkedHashMap<>();
    columns.forEach(
        (name, column) ->
            types.put(name, column.declared() != null ? column.declared() : surveyed(column)));
    return types;
  }

  /** One column was set aside for it. A record needs more, and is JSON if too few are left. */
  private ValueType surveyed(Column column) {
    ValueType type = column.values().type(column.earlier());
    int more = ParquetLimits.columns(type) - 1;
    if (more > columnsLeft) {
      return Scalar.JSON;
    }
    columnsLeft -= more;
    return type;
  }
}

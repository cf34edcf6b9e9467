package dev.weir.recipe.type;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.recipe.type.ValueType.Scalar;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The columns of the flat rows that results of one type give. Topics, Parquet files and every
 * schema share them. Immutable.
 */
public final class RowType {
  /** A {@code NUMBER} in a row has at most this many digits, {@link #SCALE} after the point. */
  public static final int PRECISION = 38;

  public static final int SCALE = 18;

  /** The name for {@link Row#otherKeep}, which no column has. */
  public static final String OTHER_KEEP = "keep";

  public static final String PROBLEMS = "problems";

  /** Where in a result a column takes its value from. */
  public enum Source {
    /** A key of the result itself, such as {@code url}, or its whole {@code value}. */
    RESULT,
    KEEP,
    VALUE
  }

  /** A column. Its name is that of its {@code field}, with a prefix if that is taken. */
  public record Column(String name, Source source, String field, ValueType type) {}

  private final ResultType results;
  private final List<Column> columns = new ArrayList<>();
  private final Set<String> taken = new HashSet<>(Set.of(OTHER_KEEP, PROBLEMS));

  /** The columns are the result's ids, its keep, its fields or else its value, and its problems. */
  public RowType(ResultType results) {
    this.results = results;
    List.of("resultId", "id", "url").forEach(name -> add(Source.RESULT, name, Scalar.TEXT));
    add(Source.RESULT, "fetchedAt", Scalar.TIMESTAMP);
    int own = columns.size();
    if (results.value() instanceof ValueType.Fields object) {
      object.fields().forEach((name, type) -> add(Source.VALUE, name, type));
    } else {
      add(Source.RESULT, "value", results.value());
    }
    // The fields have had first pick of the names, but stand after the keep.
    List<Column> fields = List.copyOf(columns.subList(own, columns.size()));
    columns.removeAll(fields);
    results.keep().forEach((name, type) -> add(Source.KEEP, name, type));
    columns.addAll(fields);
    columns.add(new Column(PROBLEMS, Source.RESULT, PROBLEMS, problems()));
  }

  /** Only a value that did not fit has a {@code value}, which is its JSON. */
  private static ValueType problems() {
    Map<String, ValueType> fields = new LinkedHashMap<>();
    List.of("path", "url", "reason", "message", "value").forEach(f -> fields.put(f, Scalar.TEXT));
    return new ValueType.ListOf(new ValueType.Fields(fields));
  }

  private void add(Source source, String field, ValueType type) {
    columns.add(new Column(freeName(source, field, taken), source, field, type));
  }

  /** Case does not tell names apart, because it does not in most databases. */
  private static String freeName(Source source, String field, Set<String> taken) {
    String name = field;
    while (name.isBlank() || !taken.add(name.strip().toLowerCase(Locale.ROOT))) {
      name = (source == Source.KEEP ? "keep." : "value.") + name;
    }
    return name;
  }

  /** Whether a {@code NUMBER} in a row can hold all digits of this one. */
  public static boolean isDecimal(BigDecimal number) {
    BigDecimal bare = number.stripTrailingZeros();
    return bare.scale() <= SCALE && (long) bare.precision() - bare.scale() <= PRECISION - SCALE;
  }

  public ResultType results() {
    return results;
  }

  public List<Column> columns() {
    return List.copyOf(columns);
  }

  /** The column that a key such as {@code sku} means: a field, else a kept value, else an id. */
  public @Nullable Column column(String key) {
    for (Source source : List.of(Source.VALUE, Source.KEEP, Source.RESULT)) {
      for (Column column : columns) {
        if (column.source() == source && column.field().equals(key)) {
          return column;
        }
      }
    }
    return columns.stream().filter(column -> column.name().equals(key)).findFirst().orElse(null);
  }

  /** The names of the columns that the earlier rows had with another type. */
  public List<String> retypedSince(RowType earlier) {
    Map<String, ValueType> before = new HashMap<>();
    earlier.columns.forEach(column -> before.put(column.name(), column.type()));
    return columns.stream()
        .filter(now -> !now.type().agreesWith(before.getOrDefault(now.name(), now.type())))
        .map(Column::name)
        .toList();
  }

  /** The row for a result record. What does not fit is null in it, and one of its problems. */
  public Row row(JsonNode result) {
    TypeCheck check = new TypeCheck(result);
    JsonNode value = result.path("value");
    ObjectNode cells = Json.object();
    for (Column column : columns.subList(0, columns.size() - 1)) {
      String field = column.field();
      cells.set(
          column.name(),
          switch (column.source()) {
            case RESULT -> check.fit(result.path(field), column.type(), "", field);
            case KEEP -> check.fit(result.path("keep").path(field), column.type(), "keep", field);
            case VALUE -> check.fit(value.path(field), column.type(), "", field);
          });
    }
    if (results.value() instanceof ValueType.Fields object) {
      check.refuseOthers(value, object, "");
    }
    ArrayNode problems = check.problems();
    ObjectNode otherKeep = Json.object();
    result
        .path("keep")
        .forEachEntry(
            (name, kept) -> {
              if (!results.keep().containsKey(name)) {
                otherKeep.set(TypeCheck.asText(name), check.fit(kept, Scalar.JSON, "keep", name));
              }
            });
    return new Row(cells.set(PROBLEMS, problems), otherKeep);
  }

  /** A row as one JSON object, in which the other kept values follow the columns. */
  public ObjectNode toJson(Row row) {
    if (row.otherKeep().isEmpty()) {
      return row.cells();
    }
    ObjectNode json = Json.object().setAll(row.cells());
    Set<String> names = new HashSet<>(taken);
    row.otherKeep()
        .forEachEntry((name, kept) -> json.set(freeName(Source.KEEP, name, names), kept));
    return json;
  }
}

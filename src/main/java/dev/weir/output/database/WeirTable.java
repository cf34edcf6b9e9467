package dev.weir.output.database;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.recipe.type.ResultType;
import dev.weir.recipe.type.ValueType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Fills a table of Weir's own. It creates the table, and adds columns as the results need them. */
final class WeirTable implements ResultTable.Writer {
  private final TableConnection sql;
  private final TableTarget target;
  private final SchemaChanges schema;
  private final ResultType type;
  private final Map<ResultField, String> declared;

  /** {@code named} are the columns that are known before the first result, as a CSV names them. */
  WeirTable(TableConnection sql, Map<ResultField, String> named, ResultType type) {
    this.sql = sql;
    this.type = type;
    target = sql.target;
    schema = new SchemaChanges(sql);
    declared = new LinkedHashMap<>(named);
    if (!(type.value() instanceof ValueType.Fields) && type.value() != ValueType.Scalar.JSON) {
      declared.put(ResultField.WHOLE_VALUE, "value");
    }
    if (target.keyFields().stream()
        .filter(field -> named.containsKey(field) || field.equals(ResultField.RESULT_ID))
        .limit(1)
        .anyMatch(ResultField.RESULT_ID::equals)) {
      declared.put(ResultField.RESULT_ID, ResultField.RESULT_ID.name());
    }
  }

  /** Whether the table can be made before its first result, which else must tell the columns. */
  boolean knowsColumns() {
    return declared.keySet().stream().anyMatch(ResultField::isValue);
  }

  @Override
  public void check(TableMetadata metadata) {
    plan(metadata);
  }

  private ColumnPlan plan(TableMetadata metadata) {
    ResultField settled = metadata.keyField();
    ColumnPlan plan =
        new ColumnPlan(
            schema,
            type,
            settled == null ? target.keyFields() : List.of(settled),
            metadata.columns());
    // The problems come first, since no field may take their name or their room.
    plan.declare(ResultField.PROBLEMS, "problems");
    declared.forEach(plan::declare);
    return plan;
  }

  @Override
  public TableMetadata write(
      TableMetadata found, List<JsonNode> results, ResultTable.Report report) {
    TableMetadata metadata = found.stale() ? clear(found) : found;
    List<SqlColumn> before = metadata.columns();
    ColumnPlan plan = plan(metadata);
    List<SqlRow> rows = results.stream().map(plan::place).toList();
    if (plan.columns().stream().noneMatch(column -> column.field().isValue())) {
      plan.declare(ResultField.WHOLE_VALUE, "value");
    }
    List<SqlColumn> columns = plan.columns();
    schema.grow(before, columns);
    report.notices.addAll(plan.notices());

    ResultField key = plan.key();
    List<SqlColumn> keyColumns =
        columns.stream().filter(column -> column.used() && column.field().equals(key)).toList();
    for (SqlColumn column : keyColumns) {
      if (!column.field().equals(plan.keyAtStart()) || !before.contains(column)) {
        schema.index(column);
      }
    }
    if (!keyColumns.isEmpty() && !rows.isEmpty()) {
      sql.allowChanges();
    }
    List<SqlRow> wanted = rows;
    if (metadata.owner().tail() && target.key() != null) {
      KeyFetchTimes times = new KeyFetchTimes(sql);
      times.prepare(schema, before.isEmpty());
      wanted = times.newest(rows, keyColumns);
    }
    report.add(rows, new RowStore(sql, columns).write(wanted, keyColumns));

    // Once values have shown what --key means, a later page's field of that name does not change
    // it.
    boolean shown = columns.stream().anyMatch(column -> column.used() && column.field().isValue());
    TableMetadata now = metadata.withColumns(columns, shown ? key : metadata.keyField());
    return before.isEmpty() ? now.withMaker(TableMetadata.Maker.WEIR) : now;
  }

  /**
   * Removes an earlier run's rows. The table and all its columns stay, whatever fields the new
   * results have, since the user's indexes, views, triggers and grants hang on them.
   */
  private TableMetadata clear(TableMetadata metadata) {
    schema.check(metadata.columns());
    sql.allowChanges();
    sql.execute("DELETE FROM " + target.quoted());
    return metadata.withColumns(
        metadata.columns().stream().map(column -> column.withUsed(false)).toList(), null);
  }
}

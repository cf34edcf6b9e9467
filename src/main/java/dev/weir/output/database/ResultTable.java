package dev.weir.output.database;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Json;
import dev.weir.input.InputException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * An open table of results, for one thread. All calls of {@link #write} up to a {@link #commit} are
 * one transaction: after a crash the table has either the rows and the checkpoint that covers them,
 * or neither. After an exception it can only be closed.
 */
public final class ResultTable implements AutoCloseable {
  private final TableTarget target;
  private final Map<ResultField, String> declared;
  private final TableConnection sql;
  private final SchemaChanges schema;
  private final TableRegistry registry;
  private final SharedKeyCheck sharedKeys = new SharedKeyCheck();
  private TableMetadata metadata;

  /**
   * What the user should hear about a {@link #write}.
   *
   * @param misfits the rows with data that had no column
   * @param keyless the rows that lack the key, in a table that has one
   * @param replacing the rows that took the place of one with the same key
   * @param notices a line for each change to the table that the user may not expect
   */
  public record Written(long misfits, long keyless, long replacing, List<String> notices) {}

  /**
   * Connects, and takes the table over. A refused claim changes nothing in the database.
   *
   * @param declared the columns that are known before the first result, with their names in a CSV
   * @throws InputException if the table has another shape, or belongs to another command
   * @throws DatabaseException if the database cannot be used now
   */
  public static ResultTable open(
      TableTarget target, TableClaim claim, Map<ResultField, String> declared) {
    return connect(target, claim, declared, true);
  }

  /** The {@link #checkpoint} that {@link #open} would find. The table's writer goes on. */
  public static JsonNode peek(TableTarget target, TableClaim claim) {
    try (ResultTable table = connect(target, claim, Map.of(), false)) {
      return table.checkpoint();
    }
  }

  private static ResultTable connect(
      TableTarget target, TableClaim claim, Map<ResultField, String> declared, boolean commit) {
    TableConnection sql = new TableConnection(target);
    try {
      ResultTable table = new ResultTable(sql, claim, declared);
      if (commit) {
        table.registry.commit(table.metadata);
      }
      return table;
    } catch (RuntimeException e) {
      sql.close();
      throw e;
    }
  }

  private ResultTable(TableConnection sql, TableClaim claim, Map<ResultField, String> declared) {
    this.sql = sql;
    target = sql.target;
    this.declared = declared;
    schema = new SchemaChanges(sql);
    registry = new TableRegistry(sql);
    TableMetadata found = registry.takeOver(schema);
    boolean dropped =
        found != null && !found.columns().isEmpty() && schema.present(target.table()).isEmpty();
    metadata = claim.grant(dropped ? null : found, target);
    schema.check(metadata.columns());
  }

  /** What this table's owner last gave to {@link #commit}; empty if it has given nothing. */
  public JsonNode checkpoint() {
    return metadata.checkpoint();
  }

  /** Whether the table still has an earlier run's rows, which the first rows written replace. */
  public boolean isStale() {
    return metadata.stale();
  }

  /** Counts the rows, in the transaction that the next {@link #commit} ends. */
  public long rows() {
    registry.begin();
    return new RowStore(sql, metadata.columns()).count();
  }

  /**
   * Lets a stale table's rows stay, from the next {@link #commit} on. It gives all of them to
   * {@code reader}, and then deletes those that are {@code outdated}.
   */
  public void keepRows(
      Consumer<Map<ResultField, JsonNode>> reader, Predicate<Map<ResultField, JsonNode>> outdated) {
    registry.begin();
    metadata = metadata.withColumns(metadata.columns(), metadata.keyField());
    String address = target.database().rowAddress(schema.check(metadata.columns()));
    RowStore rows = new RowStore(sql, metadata.columns());
    rows.each(address, (place, row) -> reader.accept(row));
    List<String> places = new ArrayList<>();
    rows.each(
        address,
        (place, row) -> {
          if (outdated.test(row)) {
            places.add(place);
          }
        });
    rows.delete(address, places);
  }

  /** Takes note of an event's closing record, which may show that the key does not suit it. */
  public void done(JsonNode done) {
    sharedKeys.done(done);
  }

  /**
   * Writes these results, in the transaction that the next {@link #commit} ends.
   *
   * @throws InputException if the key is one that the items of a page share
   */
  public Written write(List<byte[]> results) {
    registry.begin();
    // The table waits for the first result if only that can tell the value's columns.
    boolean create =
        metadata.columns().isEmpty() && declared.keySet().stream().anyMatch(ResultField::isValue);
    checkKey(List.of());
    return results.isEmpty() && !create ? new Written(0, 0, 0, List.of()) : writeRows(results);
  }

  /** Ends the transaction, with the checkpoint from which a later process would go on. */
  public void commit(JsonNode checkpoint) {
    metadata = metadata.withCheckpoint(checkpoint);
    registry.commit(metadata);
  }

  /** Creates the table if no result has come to do so, so that a query finds it empty. */
  public void createIfAbsent() {
    if (metadata.columns().isEmpty()) {
      registry.begin();
      writeRows(List.of());
      registry.commit(metadata);
    }
  }

  private Written writeRows(List<byte[]> records) {
    List<JsonNode> results = records.stream().map(Json::read).toList();
    if (metadata.stale()) {
      clear();
    }
    List<SqlColumn> before = metadata.columns();
    ResultField settled = metadata.keyField();
    ColumnPlan plan =
        new ColumnPlan(
            target.database(),
            settled == null ? target.keyFields() : List.of(settled),
            before,
            schema.pinned(),
            schema.check(before));
    ResultField keyBefore = plan.key();
    // The problems come first, since no field may take their name or their room.
    plan.declare(ResultField.PROBLEMS, "problems");
    declared.forEach(plan::declare);
    List<SqlRow> rows = results.stream().map(plan::place).toList();
    if (plan.columns().stream().noneMatch(column -> column.field().isValue())) {
      plan.declare(ResultField.WHOLE_VALUE, "value");
    }
    List<SqlColumn> columns = plan.columns();
    schema.grow(before, columns);
    // Once values have shown what --key means, a later page's field of that name does not change
    // it.
    ResultField key = plan.key();
    boolean shown = columns.stream().anyMatch(column -> column.used() && column.field().isValue());
    metadata = metadata.withColumns(columns, shown ? key : settled);

    checkKey(results);
    List<SqlColumn> keyColumns =
        columns.stream().filter(column -> column.used() && column.field().equals(key)).toList();
    for (SqlColumn column : keyColumns) {
      if (!column.field().equals(keyBefore) || !before.contains(column)) {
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
      wanted = key == null ? rows : times.newest(rows, results, key);
    }
    RowStore.Counts counts = new RowStore(sql, columns).write(wanted, keyColumns);

    return new Written(
        rows.stream().filter(SqlRow::misfit).count(),
        target.key() == null ? 0 : counts.keyless(),
        counts.replacing(),
        secondColumns(before, columns));
  }

  private void checkKey(List<JsonNode> results) {
    if (metadata.keyField() != null) {
      sharedKeys.check(metadata.keyField(), results, target);
    }
  }

  /**
   * Removes an earlier run's rows. The table and all its columns stay, whatever fields the new
   * results have, since the user's indexes, views, triggers and grants hang on them.
   */
  private void clear() {
    schema.check(metadata.columns());
    sql.allowChanges();
    sql.execute("DELETE FROM " + target.quoted());
    metadata =
        metadata.withColumns(metadata.columns().stream().map(SqlColumn::emptied).toList(), null);
  }

  private static List<String> secondColumns(List<SqlColumn> before, List<SqlColumn> after) {
    List<String> notices = new ArrayList<>();
    Map<ResultField, SqlColumn> first = new HashMap<>();
    for (SqlColumn column : after) {
      SqlColumn main = first.putIfAbsent(column.field(), column);
      if (main != null && !before.contains(column)) {
        notices.add(
            "a value does not fit the column %s; such values go to the column %s"
                .formatted(main.quoted(), column.quoted()));
      }
    }
    return notices;
  }

  /** Closes the connection, which undoes whatever was not committed. */
  @Override
  public void close() {
    sql.close();
  }
}

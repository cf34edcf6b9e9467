package dev.weir.cli.output.database;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.cli.input.InputException;
import dev.weir.event.Json;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * An open table of results, for one thread. Each {@link #write} is followed by a {@link #commit},
 * and the two are one transaction: after a crash the table has either the rows and the checkpoint
 * that covers them, or neither. After an exception it can only be closed.
 */
public final class ResultTable implements AutoCloseable {
  private final TableTarget target;
  private final Map<ResultField, String> declared;
  private final Connection connection;
  private final SchemaChanges schema;
  private final TableRegister register;
  private TableNotes notes;

  /**
   * What the user should hear about a {@link #write}.
   *
   * @param misfits the rows with data that had no column
   * @param keyless the rows that lack the key, in a table that has one
   * @param notices a line for each new column that holds a field's values of a second type
   */
  public record Written(long misfits, long keyless, List<String> notices) {}

  /**
   * Connects, and takes the table over. A refused claim changes nothing in the database.
   *
   * @param declared the columns that are known before the first result, with their names in a CSV
   * @throws InputException if the table has another shape, or belongs to another command
   * @throws DatabaseException if the database cannot be used now
   */
  public static ResultTable open(
      TableTarget target, TableClaim claim, Map<ResultField, String> declared) {
    try {
      Connection connection = target.database().connect();
      try {
        return new ResultTable(target, claim, declared, connection);
      } catch (SQLException | RuntimeException e) {
        connection.close();
        throw e;
      }
    } catch (SQLException e) {
      throw new DatabaseException(target, e);
    }
  }

  private ResultTable(
      TableTarget target,
      TableClaim claim,
      Map<ResultField, String> declared,
      Connection connection)
      throws SQLException {
    this.target = target;
    this.declared = declared;
    this.connection = connection;
    schema = new SchemaChanges(connection, target);
    register = new TableRegister(connection, target);
    TableNotes found = register.takeOver(schema);
    boolean dropped =
        found != null && !found.columns().isEmpty() && schema.present(target.table()).isEmpty();
    notes = claim.grant(dropped ? null : found, target);
    schema.check(notes.columns());
    register.commit(notes);
  }

  /** What this table's owner last gave to {@link #commit}; empty if it has given nothing. */
  public JsonNode checkpoint() {
    return notes.checkpoint();
  }

  /** Whether the table still has an earlier run's rows, which the first rows written replace. */
  public boolean isStale() {
    return notes.stale();
  }

  /** Starts a transaction, and writes these results in it. */
  public Written write(List<byte[]> results) {
    try {
      register.begin();
      // The table waits for the first result if only that can tell the value's columns.
      boolean create =
          notes.columns().isEmpty() && declared.keySet().stream().anyMatch(ResultField::isValue);
      return results.isEmpty() && !create ? new Written(0, 0, List.of()) : writeRows(results);
    } catch (SQLException e) {
      throw new DatabaseException(target, e);
    }
  }

  /** Ends the transaction, with the checkpoint from which a later process would go on. */
  public void commit(JsonNode checkpoint) {
    notes = notes.withCheckpoint(checkpoint);
    try {
      register.commit(notes);
    } catch (SQLException e) {
      throw new DatabaseException(target, e);
    }
  }

  /** Creates the table if no result has come to do so, so that a query finds it empty. */
  public void createIfAbsent() {
    if (notes.columns().isEmpty()) {
      try {
        register.begin();
        writeRows(List.of());
        register.commit(notes);
      } catch (SQLException e) {
        throw new DatabaseException(target, e);
      }
    }
  }

  private Written writeRows(List<byte[]> results) throws SQLException {
    Set<String> present = schema.check(notes.columns());
    List<SqlColumn> before = notes.stale() ? List.of() : notes.columns();
    ColumnPlan plan = new ColumnPlan(target, before, notes.stale() ? Set.of() : present);
    ResultField keyBefore = plan.key();
    // The problems come first, since no field may take their name or their room.
    plan.declare(ResultField.PROBLEMS, "problems");
    declared.forEach(plan::declare);
    List<SqlRow> rows = results.stream().map(json -> plan.place(Json.read(json))).toList();
    if (plan.columns().stream().noneMatch(column -> column.field().isValue())) {
      plan.declare(ResultField.WHOLE_VALUE, "value");
    }
    List<SqlColumn> columns = plan.columns();
    if (notes.stale()) {
      columns = schema.replace(notes.columns(), columns);
    } else {
      schema.grow(before, columns);
    }
    notes = notes.withColumns(columns);

    ResultField key = plan.key();
    List<SqlColumn> keyColumns =
        columns.stream().filter(column -> column.used() && column.field().equals(key)).toList();
    for (SqlColumn column : keyColumns) {
      if (!column.field().equals(keyBefore) || !before.contains(column)) {
        schema.index(column);
      }
    }
    int keyless = new RowWriter(connection, target, columns).write(rows, keyColumns);
    return new Written(
        rows.stream().filter(SqlRow::misfit).count(),
        target.key() == null ? 0 : keyless,
        notices(before, columns));
  }

  private static List<String> notices(List<SqlColumn> before, List<SqlColumn> after) {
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
    try {
      connection.close();
    } catch (SQLException e) {
      throw new DatabaseException(target, e);
    }
  }
}

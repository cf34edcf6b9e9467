package dev.weir.output.database;

import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A table's row in {@code weir_tables}, which holds its {@link TableMetadata} and says which
 * process may write to it.
 *
 * <p>The process that opened the table last is its writer. Every transaction starts by locking this
 * row and checking that. So of two processes the older one stops, and none is kept out by a lock
 * that a crashed machine has left behind.
 */
final class TableRegistry {
  private final TableConnection sql;
  private final String name;
  private final String writer;

  /** The writer before this one. A standby that takes over may know of no later one. */
  private String predecessor;

  TableRegistry(TableConnection sql) {
    this(sql, UUID.randomUUID().toString(), "");
  }

  private TableRegistry(TableConnection sql, String writer, String predecessor) {
    this.sql = sql;
    this.writer = writer;
    this.predecessor = predecessor;
    name = sql.database.canonical(sql.target.table());
  }

  /** The same writer on a new connection. It does not take the table back from a later one. */
  TableRegistry on(TableConnection other) {
    return new TableRegistry(other, writer, predecessor);
  }

  /**
   * Starts a connection's first transaction, in which this process becomes the writer. It waits for
   * a transaction that an earlier connection has left open, so what it reads is final.
   *
   * @return the last committed metadata, or null if the table is new to Weir
   */
  @Nullable TableMetadata takeOver(SchemaChanges schema) {
    sql.use(sql.database::begin);
    schema.createOwn("weir_tables", "(name text PRIMARY KEY, writer text NOT NULL, notes text)");
    // SQLite waits for a lock only in a transaction that starts with a write.
    sql.use(jdbc -> jdbc.setAutoCommit(false));
    sql.update(
        "INSERT INTO weir_tables (name, writer) VALUES (?, ?)"
            + " ON CONFLICT (name) DO UPDATE SET writer = weir_tables.writer",
        List.of(name, writer));
    List<TableMetadata> found = new ArrayList<>();
    sql.query(
        "SELECT writer, notes FROM weir_tables WHERE name = ?",
        List.of(name),
        row -> {
          String last = row.getString(1);
          if (predecessor.isEmpty()) {
            predecessor = last;
          } else if (!last.equals(writer) && !last.equals(predecessor)) {
            throw takenOver();
          }
          if (row.getString(2) != null) {
            found.add(TableMetadata.parse(row.getString(2), sql.target));
          }
        });
    sql.update("UPDATE weir_tables SET writer = ? WHERE name = ?", List.of(writer, name));
    return found.isEmpty() ? null : found.get(0);
  }

  private DatabaseException takenOver() {
    return new DatabaseException(sql.target, "another weir command has taken the table over");
  }

  /** Starts a later transaction, unless another process has taken the table over. */
  void begin() {
    sql.use(sql.database::begin);
    sql.prepare(
        "UPDATE weir_tables SET writer = writer WHERE name = ? AND writer = ?",
        lock -> {
          if (TableConnection.bind(lock, List.of(name, writer)).executeUpdate() == 0) {
            throw takenOver();
          }
        });
  }

  void commit(TableMetadata metadata) {
    sql.update("UPDATE weir_tables SET notes = ? WHERE name = ?", List.of(metadata.text(), name));
    sql.use(Connection::commit);
  }
}

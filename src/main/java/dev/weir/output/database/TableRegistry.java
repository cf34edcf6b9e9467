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
  private final String writer = UUID.randomUUID().toString();

  TableRegistry(TableConnection sql) {
    this.sql = sql;
    name = sql.database.canonical(sql.target.table());
  }

  /**
   * Starts the first transaction, in which this process becomes the writer.
   *
   * @return the last committed metadata, or null if the table is new to Weir
   */
  @Nullable TableMetadata takeOver(SchemaChanges schema) {
    sql.use(sql.database::begin);
    boolean absent = schema.present("weir_tables").isEmpty();
    // SQLite waits for a lock only in a transaction that starts with a write.
    sql.use(jdbc -> jdbc.setAutoCommit(false));
    if (absent) {
      sql.execute(
          "CREATE TABLE IF NOT EXISTS weir_tables"
              + " (name text PRIMARY KEY, writer text NOT NULL, notes text)");
    }
    sql.update(
        "INSERT INTO weir_tables (name, writer) VALUES (?, ?)"
            + " ON CONFLICT (name) DO UPDATE SET writer = excluded.writer",
        List.of(name, writer));
    List<TableMetadata> found = new ArrayList<>();
    sql.query(
        "SELECT notes FROM weir_tables WHERE name = ? AND notes IS NOT NULL",
        List.of(name),
        row -> found.add(TableMetadata.parse(row.getString(1), sql.target)));
    return found.isEmpty() ? null : found.get(0);
  }

  /** Starts a later transaction, unless another process has taken the table over. */
  void begin() {
    sql.use(sql.database::begin);
    sql.prepare(
        "UPDATE weir_tables SET writer = writer WHERE name = ? AND writer = ?",
        lock -> {
          if (TableConnection.bind(lock, List.of(name, writer)).executeUpdate() == 0) {
            throw new DatabaseException(
                sql.target, "another weir command has taken the table over");
          }
        });
  }

  void commit(TableMetadata metadata) {
    sql.update("UPDATE weir_tables SET notes = ? WHERE name = ?", List.of(metadata.text(), name));
    sql.use(Connection::commit);
  }
}

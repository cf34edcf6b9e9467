package dev.weir.output.database;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A table's row in {@code weir_tables}, which holds its {@link TableNotes} and says which process
 * may write to it.
 *
 * <p>The process that opened the table last is its writer. Every transaction starts by locking this
 * row and checking that. So of two processes the older one stops, and none is kept out by a lock
 * that a crashed machine has left behind.
 */
final class TableRegister {
  private final Connection connection;
  private final TableTarget target;
  private final String name;
  private final String writer = UUID.randomUUID().toString();

  TableRegister(Connection connection, TableTarget target) {
    this.connection = connection;
    this.target = target;
    this.name = target.database().canonical(target.table());
  }

  /**
   * Starts the first transaction, in which this process becomes the writer.
   *
   * @return the last committed notes, or null if the table is new to Weir
   */
  @Nullable TableNotes takeOver(SchemaChanges schema) throws SQLException {
    target.database().begin(connection);
    boolean absent = schema.present("weir_tables").isEmpty();
    // SQLite waits for a lock only in a transaction that starts with a write.
    connection.setAutoCommit(false);
    if (absent) {
      schema.execute(
          "CREATE TABLE IF NOT EXISTS weir_tables"
              + " (name text PRIMARY KEY, writer text NOT NULL, notes text)");
    }
    update(
        "INSERT INTO weir_tables (name, writer) VALUES (?, ?)"
            + " ON CONFLICT (name) DO UPDATE SET writer = excluded.writer",
        name,
        writer);
    try (PreparedStatement query =
        connection.prepareStatement("SELECT notes FROM weir_tables WHERE name = ?")) {
      query.setString(1, name);
      try (ResultSet row = query.executeQuery()) {
        String notes = row.next() ? row.getString(1) : null;
        return notes == null ? null : TableNotes.parse(notes, target);
      }
    }
  }

  /** Starts a later transaction, unless another process has taken the table over. */
  void begin() throws SQLException {
    target.database().begin(connection);
    String lock = "UPDATE weir_tables SET writer = writer WHERE name = ? AND writer = ?";
    if (update(lock, name, writer) == 0) {
      throw new DatabaseException(target, "another weir command has taken the table over");
    }
  }

  void commit(TableNotes notes) throws SQLException {
    update("UPDATE weir_tables SET notes = ? WHERE name = ?", notes.text(), name);
    connection.commit();
  }

  private int update(String sql, String first, String second) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setString(1, first);
      statement.setString(2, second);
      return statement.executeUpdate();
    }
  }
}

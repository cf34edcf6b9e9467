package example;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.step.Step;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * Stores each value in the SQLite file that the system property {@code store.db} names. After a
 * crash a step may see a value again; the table's key makes the second insert do nothing.
 */
public final class Store implements Step {
  private final String url = "jdbc:sqlite:" + System.getProperty("store.db", "results.db");

  @Override
  public String name() {
    return "store";
  }

  /** Weir calls a step from several threads, and SQLite takes one writer at a time. */
  @Override
  public synchronized JsonNode apply(String id, JsonNode value) throws SQLException {
    try (Connection database = DriverManager.getConnection(url);
        Statement create = database.createStatement()) {
      create.execute(
          "CREATE TABLE IF NOT EXISTS results (id TEXT, value TEXT, PRIMARY KEY (id, value))");
      try (PreparedStatement insert =
          database.prepareStatement("INSERT OR IGNORE INTO results VALUES (?, ?)")) {
        insert.setString(1, id);
        insert.setString(2, value.isTextual() ? value.textValue() : value.toString());
        insert.executeUpdate();
      }
    }
    return value;
  }
}

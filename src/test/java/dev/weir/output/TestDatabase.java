package dev.weir.output;

import static java.util.Objects.requireNonNullElse;

import dev.weir.output.database.TableTarget;
import dev.weir.output.database.dialect.PostgresUrl;
import dev.weir.output.database.dialect.SqlDatabase;
import dev.weir.output.database.dialect.SqliteFile;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.UUID;

/**
 * An empty database for one test: a SQLite file or, if the property {@code weir.postgres} gives a
 * server's URL, a new schema there. {@code .ci/postgres} sets that property.
 */
public final class TestDatabase {
  private static final String POSTGRES = System.getProperty("weir.postgres");

  private final String url;
  private final SqlDatabase database;

  public TestDatabase(Path folder) throws SQLException {
    if (isPostgres()) {
      String schema = "t" + UUID.randomUUID().toString().replace("-", "");
      url = POSTGRES + "&currentSchema=" + schema;
      database = new PostgresUrl(url);
      execute("CREATE SCHEMA " + schema);
    } else {
      Path file = folder.resolve("shop?a=1 #%.db");
      url = "jdbc:sqlite:" + file.toUri();
      database = new SqliteFile(file);
    }
  }

  public static boolean isPostgres() {
    return POSTGRES != null;
  }

  /** What --output takes for it. */
  public String output() {
    return isPostgres() ? url : database.name();
  }

  public TableTarget table(String name, String key) {
    return new TableTarget(database, name, key);
  }

  public Connection connect() throws SQLException {
    return DriverManager.getConnection(url, null, System.getenv("PGPASSWORD"));
  }

  public void execute(String sql) throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.executeUpdate(sql);
    }
  }

  /** Each row as its values with a bar between them, and nothing for a null. */
  public List<String> rows(String sql) throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement();
        ResultSet found = statement.executeQuery(sql)) {
      List<String> rows = new ArrayList<>();
      while (found.next()) {
        StringJoiner row = new StringJoiner("|");
        for (int i = 1; i <= found.getMetaData().getColumnCount(); i++) {
          row.add(requireNonNullElse(found.getString(i), ""));
        }
        rows.add(row.toString());
      }
      return rows;
    }
  }

  /** The names of the columns of the table "results". */
  List<String> columns() throws SQLException {
    return rows(
        isPostgres()
            ? "SELECT attname FROM pg_attribute WHERE attrelid = 'results'::regclass AND attnum > 0 ORDER BY attnum"
            : "SELECT name FROM pragma_table_info('results')");
  }
}

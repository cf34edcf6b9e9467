package dev.weir.output.database;

import dev.weir.output.database.dialect.SqlDatabase;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.List;

/**
 * The JDBC connection through which one table is written, for one thread. Statements run in the
 * open transaction, and any fault comes as a {@link DatabaseException}.
 */
final class TableConnection implements AutoCloseable {
  /** Does something with a JDBC object. */
  interface Work<T> {
    void accept(T jdbc) throws SQLException;
  }

  final TableTarget target;
  final SqlDatabase database;
  private final Connection connection;

  TableConnection(TableTarget target) {
    this.target = target;
    database = target.database();
    try {
      connection = database.connect();
    } catch (SQLException e) {
      throw new DatabaseException(target, e);
    }
  }

  void use(Work<Connection> work) {
    try {
      work.accept(connection);
    } catch (SQLException e) {
      throw new DatabaseException(target, e);
    }
  }

  void execute(String sql) {
    use(
        jdbc -> {
          try (Statement statement = jdbc.createStatement()) {
            statement.execute(sql);
          }
        });
  }

  void prepare(String sql, Work<PreparedStatement> work) {
    use(
        jdbc -> {
          try (PreparedStatement statement = jdbc.prepareStatement(sql)) {
            work.accept(statement);
          }
        });
  }

  void update(String sql, List<?> parameters) {
    prepare(sql, statement -> bind(statement, parameters).executeUpdate());
  }

  void query(String sql, List<?> parameters, Work<ResultSet> eachRow) {
    prepare(sql, statement -> read(bind(statement, parameters), eachRow));
  }

  /** Has the database check and plan a statement, without running it. */
  void explain(String sql, List<?> parameters) {
    query("EXPLAIN " + sql, parameters, step -> {});
  }

  /** Comes before a transaction updates or deletes rows of the table. */
  void allowChanges() {
    use(jdbc -> database.allowChanges(jdbc, target.table()));
  }

  static PreparedStatement bind(PreparedStatement statement, List<?> parameters)
      throws SQLException {
    for (int i = 0; i < parameters.size(); i++) {
      if (parameters.get(i) == null) {
        statement.setNull(i + 1, Types.VARCHAR);
      } else {
        statement.setObject(i + 1, parameters.get(i));
      }
    }
    return statement;
  }

  static void read(PreparedStatement query, Work<ResultSet> eachRow) throws SQLException {
    try (ResultSet rows = query.executeQuery()) {
      while (rows.next()) {
        eachRow.accept(rows);
      }
    }
  }

  /** Undoes whatever was not committed. */
  @Override
  public void close() {
    use(Connection::close);
  }
}

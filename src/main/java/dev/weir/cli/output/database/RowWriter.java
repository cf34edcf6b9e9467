package dev.weir.cli.output.database;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Adds and replaces rows, within the connection's open transaction. A table has one writer at a
 * time, so a row can be replaced by an UPDATE and then, if that finds nothing, an INSERT.
 */
record RowWriter(Connection connection, TableTarget target, List<SqlColumn> columns) {
  /** Of the rows written, how many had no key, and how many took the place of another. */
  record Counts(int keyless, int replacing) {}

  /**
   * Writes the rows.
   *
   * @param keyColumns the columns of the key's field: one for each type of value that it has had
   */
  Counts write(List<SqlRow> rows, List<SqlColumn> keyColumns) throws SQLException {
    List<SqlRow> added = new ArrayList<>();
    int keyed = 0;
    for (SqlColumn key : keyColumns) {
      Map<Object, SqlRow> latest = new LinkedHashMap<>();
      for (SqlRow row : rows) {
        Object identity = identity(row, key);
        if (identity != null) {
          latest.put(identity, row);
          keyed++;
        }
      }
      added.addAll(update(List.copyOf(latest.values()), key));
    }
    rows.stream()
        .filter(row -> keyColumns.stream().allMatch(key -> identity(row, key) == null))
        .forEach(added::add);
    insert(added);
    return new Counts(rows.size() - keyed, rows.size() - added.size());
  }

  private static @Nullable Object identity(SqlRow row, SqlColumn key) {
    return identity(row.cells().get(key.name()));
  }

  /** What is equal for two rows with the same key. Null, "", [] and {} are no key. */
  static @Nullable Object identity(@Nullable JsonNode value) {
    if (value == null || (value.isContainerNode() ? value.isEmpty() : value.asText("").isEmpty())) {
      return null;
    }
    return value.isNumber() ? value.decimalValue().stripTrailingZeros() : value;
  }

  /** Replaces the rows whose key is in the table, and returns the others. */
  private List<SqlRow> update(List<SqlRow> rows, SqlColumn key) throws SQLException {
    String sql =
        "UPDATE %s SET %s WHERE %s"
            .formatted(target.quoted(), list(this::assignment), assignment(key));
    int[] counts = execute(sql, rows, Stream.concat(columns.stream(), Stream.of(key)).toList());
    return IntStream.range(0, rows.size()).filter(i -> counts[i] == 0).mapToObj(rows::get).toList();
  }

  private void insert(List<SqlRow> rows) throws SQLException {
    String sql =
        "INSERT INTO %s (%s) VALUES (%s)"
            .formatted(target.quoted(), list(SqlColumn::quoted), list(this::placeholder));
    execute(sql, rows, columns);
  }

  private int[] execute(String sql, List<SqlRow> rows, List<SqlColumn> parameters)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (SqlRow row : rows) {
        for (int i = 0; i < parameters.size(); i++) {
          SqlColumn column = parameters.get(i);
          JsonNode value = row.cells().get(column.name());
          if (value == null) {
            statement.setNull(i + 1, Types.VARCHAR);
          } else {
            statement.setObject(i + 1, target.database().parameter(column.type(), value));
          }
        }
        statement.addBatch();
      }
      return statement.executeBatch();
    }
  }

  private String list(Function<SqlColumn, String> part) {
    return columns.stream().map(part).collect(joining(", "));
  }

  private String assignment(SqlColumn column) {
    return column.quoted() + " = " + placeholder(column);
  }

  private String placeholder(SqlColumn column) {
    return target.database().placeholder(column.type());
  }
}

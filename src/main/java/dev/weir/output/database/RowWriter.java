package dev.weir.output.database;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Adds and replaces rows, within the connection's open transaction. A table has one writer at a
 * time, so it can look for a key first, and then UPDATE or INSERT.
 */
record RowWriter(Connection connection, TableTarget target, List<SqlColumn> columns) {
  /** Even with 300 columns, both databases take that many parameters. */
  private static final int ROWS_A_STATEMENT = 100;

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
      List<SqlRow> all = List.copyOf(latest.values());
      for (int from = 0; from < all.size(); from += ROWS_A_STATEMENT) {
        List<SqlRow> present = new ArrayList<>();
        sort(all.subList(from, Math.min(all.size(), from + ROWS_A_STATEMENT)), key, present, added);
        update(present, key);
      }
    }
    rows.stream()
        .filter(row -> keyColumns.stream().allMatch(key -> identity(row, key) == null))
        .forEach(added::add);
    insert(added);
    return new Counts(rows.size() - keyed, rows.size() - added.size());
  }

  /** Deletes the rows at these places, which are values of the {@code address} column. */
  void delete(String address, List<String> places) throws SQLException {
    if (places.isEmpty()) {
      return;
    }
    target.database().allowChanges(connection, target.table());
    try (PreparedStatement delete =
        connection.prepareStatement(
            "DELETE FROM %s WHERE %s = ?".formatted(target.quoted(), address))) {
      for (String place : places) {
        delete.setObject(1, place, Types.OTHER);
        delete.addBatch();
      }
      delete.executeBatch();
    }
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

  /** Adds each row to {@code present} if its key is in the table, and else to {@code absent}. */
  private void sort(List<SqlRow> rows, SqlColumn key, List<SqlRow> present, List<SqlRow> absent)
      throws SQLException {
    String placeholder = target.database().placeholder(key.type());
    String numbered =
        IntStream.range(0, rows.size())
            .mapToObj(i -> "(" + i + ", " + placeholder + ")")
            .collect(joining(", "));
    String sql =
        "SELECT (SELECT 1 FROM %s AS stored WHERE stored.%s = given.column2 LIMIT 1) FROM (VALUES %s) AS given ORDER BY column1"
            .formatted(target.quoted(), key.quoted(), numbered);
    try (PreparedStatement query = connection.prepareStatement(sql)) {
      bind(query, rows, List.of(key));
      try (ResultSet found = query.executeQuery()) {
        for (SqlRow row : rows) {
          (found.next() && found.getObject(1) != null ? present : absent).add(row);
        }
      }
    }
  }

  /** One statement for many rows, since PostgreSQL plans each statement anew. */
  private void update(List<SqlRow> rows, SqlColumn key) throws SQLException {
    if (rows.isEmpty()) {
      return;
    }
    String assignments =
        IntStream.range(0, columns.size())
            .mapToObj(i -> columns.get(i).quoted() + " = given.column" + (i + 1))
            .collect(joining(", "));
    String sql =
        "UPDATE %s AS stored SET %s FROM (VALUES %s) AS given WHERE stored.%s = given.column%d"
            .formatted(
                target.quoted(),
                assignments,
                values(rows.size(), columns),
                key.quoted(),
                columns.indexOf(key) + 1);
    try (PreparedStatement update = connection.prepareStatement(sql)) {
      bind(update, rows, columns);
      update.executeUpdate();
    }
  }

  private void insert(List<SqlRow> rows) throws SQLException {
    String names = columns.stream().map(SqlColumn::quoted).collect(joining(", "));
    String sql =
        "INSERT INTO %s (%s) VALUES %s".formatted(target.quoted(), names, values(1, columns));
    try (PreparedStatement insert = connection.prepareStatement(sql)) {
      for (SqlRow row : rows) {
        bind(insert, List.of(row), columns);
        insert.addBatch();
      }
      insert.executeBatch();
    }
  }

  /** Placeholders for these columns of so many rows, as they follow VALUES. */
  private String values(int rows, List<SqlColumn> wanted) {
    String row =
        wanted.stream()
            .map(column -> target.database().placeholder(column.type()))
            .collect(joining(", ", "(", ")"));
    return String.join(", ", Collections.nCopies(rows, row));
  }

  private void bind(PreparedStatement statement, List<SqlRow> rows, List<SqlColumn> wanted)
      throws SQLException {
    int parameter = 1;
    for (SqlRow row : rows) {
      for (SqlColumn column : wanted) {
        JsonNode value = row.cells().get(column.name());
        if (value == null) {
          statement.setNull(parameter++, Types.VARCHAR);
        } else {
          statement.setObject(parameter++, target.database().parameter(column.type(), value));
        }
      }
    }
  }
}

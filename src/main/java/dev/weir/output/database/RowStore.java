package dev.weir.output.database;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.event.Json;
import dev.weir.event.answer.Result;
import dev.weir.output.database.dialect.ColumnType;
import java.sql.Date;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads, adds, replaces and deletes rows, within the connection's open transaction. A table has one
 * writer at a time, so it can look for a key first, and then UPDATE or INSERT.
 */
record RowStore(TableConnection sql, List<SqlColumn> columns) {
  private static final int ROWS_A_STATEMENT = 100;

  /** Both databases take that many. */
  private static final int MOST_PARAMETERS = 32_000;

  private static final int ROWS_A_FETCH = 50;

  /** Of the rows written, how many had no key, and how many took the place of another. */
  record Counts(int keyless, int replacing) {}

  /**
   * Writes the rows.
   *
   * @param keyColumns the columns of the key's field: one for each type of value that it has had
   */
  Counts write(List<SqlRow> rows, List<SqlColumn> keyColumns) {
    List<SqlRow> added = new ArrayList<>();
    int keyed = 0;
    int size = Math.min(ROWS_A_STATEMENT, MOST_PARAMETERS / columns.size());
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
      for (int from = 0; from < all.size(); from += size) {
        List<SqlRow> present = new ArrayList<>();
        partition(all.subList(from, Math.min(all.size(), from + size)), key, present, added);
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
  void delete(String address, List<String> places) {
    if (places.isEmpty()) {
      return;
    }
    sql.allowChanges();
    sql.prepare(
        "DELETE FROM %s WHERE %s = ?".formatted(sql.target.quoted(), address),
        delete -> {
          for (String place : places) {
            delete.setObject(1, place, Types.OTHER);
            delete.addBatch();
          }
          delete.executeBatch();
        });
  }

  private static @Nullable Object identity(SqlRow row, SqlColumn key) {
    return identity(row.cells.get(key.name()));
  }

  /** What is equal for two rows with the same key. Null, "", [] and {} are no key. */
  static @Nullable Object identity(@Nullable JsonNode value) {
    if (value == null || (value.isContainerNode() ? value.isEmpty() : value.asText("").isEmpty())) {
      return null;
    }
    return value.isNumber() ? value.decimalValue().stripTrailingZeros() : value;
  }

  /** Adds each row to {@code present} if its key is in the table, and else to {@code absent}. */
  private void partition(
      List<SqlRow> rows, SqlColumn key, List<SqlRow> present, List<SqlRow> absent) {
    String placeholder = sql.database.placeholder(key.sqlType());
    String numbered =
        IntStream.range(0, rows.size())
            .mapToObj(i -> "(" + i + ", " + placeholder + ")")
            .collect(joining(", "));
    String statement =
        "SELECT (SELECT 1 FROM %s AS stored WHERE stored.%s = given.column2 LIMIT 1) FROM (VALUES %s) AS given ORDER BY column1"
            .formatted(sql.target.quoted(), key.quoted(), numbered);
    Iterator<SqlRow> given = rows.iterator();
    sql.query(
        statement,
        parameters(rows, List.of(key)),
        found -> (found.getObject(1) != null ? present : absent).add(given.next()));
  }

  /** One statement for many rows, since PostgreSQL plans each statement anew. */
  private void update(List<SqlRow> rows, SqlColumn key) {
    if (rows.isEmpty()) {
      return;
    }
    sql.update(updateOf(rows.size(), key), parameters(rows, columns));
  }

  private String updateOf(int rows, SqlColumn key) {
    String assignments =
        IntStream.range(0, columns.size())
            .mapToObj(i -> columns.get(i).quoted() + " = given.column" + (i + 1))
            .collect(joining(", "));
    return "UPDATE%s %s AS stored SET %s FROM (VALUES %s) AS given WHERE stored.%s = given.column%d"
        .formatted(
            sql.database.onConflict(),
            sql.target.quoted(),
            assignments,
            values(rows, columns),
            key.quoted(),
            columns.indexOf(key) + 1);
  }

  private String insertion() {
    String names = columns.stream().map(SqlColumn::quoted).collect(joining(", "));
    return "INSERT%s INTO %s (%s) VALUES %s"
        .formatted(sql.database.onConflict(), sql.target.quoted(), names, values(1, columns));
  }

  /** Fails as {@link #write} would for a right that this role lacks, but writes nothing. */
  void explain(List<SqlColumn> keyColumns) {
    List<@Nullable Object> nulls = Collections.nCopies(columns.size(), null);
    if (!columns.isEmpty()) {
      sql.explain(insertion(), nulls);
    }
    keyColumns.forEach(key -> sql.explain(updateOf(1, key), nulls));
  }

  private void insert(List<SqlRow> rows) {
    sql.prepare(
        insertion(),
        insert -> {
          for (SqlRow row : rows) {
            TableConnection.bind(insert, parameters(List.of(row), columns)).addBatch();
          }
          insert.executeBatch();
        });
  }

  /** Placeholders for these columns of so many rows, as they follow VALUES. */
  private String values(int rows, List<SqlColumn> wanted) {
    String row =
        wanted.stream()
            .map(column -> sql.database.placeholder(column.sqlType()))
            .collect(joining(", ", "(", ")"));
    return String.join(", ", Collections.nCopies(rows, row));
  }

  private List<@Nullable Object> parameters(List<SqlRow> rows, List<SqlColumn> wanted) {
    List<@Nullable Object> parameters = new ArrayList<>();
    for (SqlRow row : rows) {
      for (SqlColumn column : wanted) {
        JsonNode value = row.cells.get(column.name());
        parameters.add(
            value == null ? null : sql.database.parameter(column.type(), column.sqlType(), value));
      }
    }
    return parameters;
  }

  boolean isEmpty() {
    boolean[] empty = {true};
    sql.query(
        "SELECT 1 FROM " + sql.target.quoted() + " LIMIT 1", List.of(), row -> empty[0] = false);
    return empty[0];
  }

  long count() {
    long[] count = {0};
    sql.query(
        "SELECT count(*) FROM " + sql.target.quoted(), List.of(), row -> count[0] = row.getLong(1));
    return count[0];
  }

  /**
   * Gives each row's {@link SqlDatabase#rowAddress address}, and its values that are not null, by
   * the fields that they came from.
   */
  void each(String address, BiConsumer<String, Map<ResultField, JsonNode>> reader) {
    String names =
        columns.stream().map(SqlColumn::quoted).collect(joining(", ", "", ", " + address));
    sql.prepare(
        "SELECT " + names + " FROM " + sql.target.quoted(),
        query -> {
          query.setFetchSize(ROWS_A_FETCH);
          TableConnection.read(
              query, row -> reader.accept(row.getString(columns.size() + 1), cells(row)));
        });
  }

  private Map<ResultField, JsonNode> cells(ResultSet row) throws SQLException {
    Map<ResultField, JsonNode> values = new HashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      Object cell = row.getObject(i + 1);
      if (cell != null) {
        values.put(columns.get(i).field(), value(columns.get(i).type(), text(row, i + 1, cell)));
      }
    }
    // A value that did not fit its column is among the problems.
    for (JsonNode problem : values.getOrDefault(ResultField.PROBLEMS, Json.array())) {
      for (SqlColumn column : columns) {
        if (column.field().path().equals(problem.path("path").asText())) {
          if (problem.has("escaped")) {
            values.put(column.field(), value(ColumnType.ESCAPED, problem.get("escaped").asText()));
          } else if (problem.has("value")) {
            values.put(column.field(), problem.get("value"));
          }
        }
      }
    }
    return values;
  }

  /** JDBC's old classes for days and times have another calendar, and the machine's time zone. */
  private static String text(ResultSet row, int column, Object cell) throws SQLException {
    if (cell instanceof Timestamp) {
      return Result.time(row.getObject(column, OffsetDateTime.class).toInstant());
    } else if (cell instanceof Date) {
      return row.getObject(column, LocalDate.class).toString();
    }
    return cell instanceof byte[] digits ? new String(digits, UTF_8) : cell.toString();
  }

  private static JsonNode value(ColumnType type, String cell) {
    try {
      return switch (type) {
        case TEXT, DAY, TIMESTAMP -> TextNode.valueOf(cell);
        case BOOLEAN -> BooleanNode.valueOf(cell.equals("true") || cell.equals("1"));
        case NUMBER, INTEGER, DOUBLE, JSON, ESCAPED, ANY -> Json.OWN.readTree(cell);
      };
    } catch (JsonProcessingException editedByTheUser) {
      return TextNode.valueOf(cell);
    }
  }
}

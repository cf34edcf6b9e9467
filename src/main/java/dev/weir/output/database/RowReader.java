package dev.weir.output.database;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.event.Json;
import dev.weir.output.database.dialect.ColumnType;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** Reads back what {@link RowWriter} wrote, within the connection's open transaction. */
record RowReader(Connection connection, TableTarget target, List<SqlColumn> columns) {
  private static final int ROWS_AT_ONCE = 50;

  long count() throws SQLException {
    try (Statement query = connection.createStatement();
        ResultSet count = query.executeQuery("SELECT count(*) FROM " + target.quoted())) {
      return count.next() ? count.getLong(1) : 0;
    }
  }

  /**
   * Gives each row's {@code SqlDatabase.rowAddress address}, and its values that are not null, by
   * the fields that they came from.
   */
  void each(String address, BiConsumer<String, Map<ResultField, JsonNode>> reader)
      throws SQLException {
    String names =
        columns.stream().map(SqlColumn::quoted).collect(joining(", ", "", ", " + address));
    try (Statement query = connection.createStatement()) {
      query.setFetchSize(ROWS_AT_ONCE);
      try (ResultSet rows = query.executeQuery("SELECT " + names + " FROM " + target.quoted())) {
        while (rows.next()) {
          Map<ResultField, JsonNode> row = new HashMap<>();
          for (int i = 0; i < columns.size(); i++) {
            Object cell = rows.getObject(i + 1);
            if (cell != null) {
              row.put(columns.get(i).field(), value(columns.get(i).type(), cell.toString()));
            }
          }
          reader.accept(rows.getString(columns.size() + 1), row);
        }
      }
    }
  }

  private static JsonNode value(ColumnType type, String cell) {
    try {
      return switch (type) {
        case TEXT -> TextNode.valueOf(cell);
        case BOOLEAN -> BooleanNode.valueOf(cell.equals("true") || cell.equals("1"));
        case NUMBER, JSON, ESCAPED -> Json.OWN.readTree(cell);
      };
    } catch (JsonProcessingException editedByTheUser) {
      return TextNode.valueOf(cell);
    }
  }
}

package dev.weir.output.database;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.event.Json;
import dev.weir.output.database.dialect.ColumnType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** Reads back what {@link RowWriter} wrote, within the connection's open transaction. */
record RowReader(TableConnection sql, List<SqlColumn> columns) {
  private static final int ROWS_AT_ONCE = 50;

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
          query.setFetchSize(ROWS_AT_ONCE);
          TableConnection.read(
              query, row -> reader.accept(row.getString(columns.size() + 1), values(row)));
        });
  }

  private Map<ResultField, JsonNode> values(ResultSet row) throws SQLException {
    Map<ResultField, JsonNode> values = new HashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      Object cell = row.getObject(i + 1);
      if (cell != null) {
        values.put(columns.get(i).field(), value(columns.get(i).type(), cell.toString()));
      }
    }
    return values;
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

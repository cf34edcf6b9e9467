package dev.weir.output.database;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.output.database.dialect.ColumnType;
import dev.weir.output.database.dialect.SqlDatabase;
import java.util.HashMap;
import java.util.Map;

/** One result, as it is laid out for its table. */
final class SqlRow {
  final JsonNode result;

  /** The values that are not null, by the names of their columns. */
  final Map<String, JsonNode> cells = new HashMap<>();

  /** The result's own problems, and one for each value that is in no cell. */
  final ArrayNode problems;

  private boolean lacksColumn;
  private boolean unfit;

  SqlRow(JsonNode result) {
    this.result = result;
    problems = ResultField.problems(result).deepCopy();
  }

  /** Keeps a value that has no column, as a problem. */
  void noColumn(ResultField field, JsonNode value) {
    ResultField.addMisfit(problems, field.path(), value);
    lacksColumn = true;
  }

  /** Keeps a value that its column cannot hold, as a problem that the database can hold. */
  void unfit(ResultField field, JsonNode value, SqlColumn column, SqlDatabase database) {
    ObjectNode problem =
        problems
            .addObject()
            .put("path", field.path())
            .put("message", "does not fit the column " + column.quoted());
    if (database.holds(value)) {
      problem.set("value", value);
    } else {
      problem.put("escaped", ColumnType.ESCAPED.text(value));
    }
    unfit = true;
  }

  boolean lacksColumn() {
    return lacksColumn;
  }

  boolean isUnfit() {
    return unfit;
  }
}

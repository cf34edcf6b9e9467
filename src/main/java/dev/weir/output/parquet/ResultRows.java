package dev.weir.output.parquet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.output.database.ResultField;
import dev.weir.output.rerun.RetryMerge;
import dev.weir.recipe.type.Row;
import dev.weir.recipe.type.RowType;
import java.util.List;
import java.util.Map;

/** Turns results into the rows of one file, and that file's rows back into results. */
final class ResultRows {
  /** The field for a value that has no fields of its own. */
  static final String VALUE = "value";

  private final RowType type;
  private final List<RowType.Column> columns;

  ResultRows(RowType type) {
    this.type = type;
    columns = type.columns();
  }

  /**
   * Changes a value that has no fields into one with the field {@link #VALUE}. So results with and
   * without fields can share a file, as they share a topic.
   */
  static ObjectNode withFields(ObjectNode result) {
    JsonNode value = result.path("value");
    if (result.hasNonNull("value") && (!value.isObject() || value.isEmpty())) {
      result.putObject("value").set(VALUE, value);
    }
    return result;
  }

  Row row(JsonNode result) {
    Row row = type.row(result);
    // A result that was a row before has its misfits in its problems, which come first in the row.
    JsonNode own = result.path(RowType.PROBLEMS);
    for (int i = 0; i < own.size(); i++) {
      if (own.get(i).path("value").isTextual()) {
        ((ObjectNode) row.cells().get(RowType.PROBLEMS).get(i))
            .set("value", own.get(i).get("value"));
      }
    }
    return row;
  }

  ObjectNode result(Row row) {
    ObjectNode result = Json.object();
    ObjectNode value = result.putObject("value");
    ObjectNode keep = result.putObject("keep").setAll(row.otherKeep());
    for (RowType.Column column : columns) {
      ObjectNode parent =
          switch (column.source()) {
            case RESULT -> result;
            case KEEP -> keep;
            case VALUE -> value;
          };
      parent.set(column.field(), row.cells().get(column.name()));
    }
    if (result.path(RowType.PROBLEMS).isEmpty()) {
      result.remove(RowType.PROBLEMS);
    }
    return result;
  }

  /** A row as {@link RetryMerge} compares it. The values that fit no column count too. */
  Map<ResultField, JsonNode> compared(Row row) {
    Map<ResultField, JsonNode> fields = RetryMerge.row(result(row));
    ArrayNode misfits = Json.array();
    for (JsonNode problem : row.cells().path(RowType.PROBLEMS)) {
      if (problem.hasNonNull("value")) {
        misfits.add(problem.get("value"));
      }
    }
    if (!misfits.isEmpty()) {
      fields.put(ResultField.WHOLE_VALUE, misfits);
    }
    return fields;
  }
}

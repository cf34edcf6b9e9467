package dev.weir.cli.output;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.cli.output.database.ResultField;
import dev.weir.event.Json;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The results that an output holds, to tell whether a retry has brought one of them again. That
 * happens when one item of a page had failed, and when the same failures are run twice. Two results
 * are the same if their id, URL, value and kept values are.
 */
final class KnownRows {
  private final KeyCounts seen = new KeyCounts();

  void add(JsonNode result) {
    add(ResultField.of(result));
  }

  void add(Map<ResultField, JsonNode> row) {
    seen.increment(identity(row));
  }

  boolean has(JsonNode result) {
    return seen.contains(identity(ResultField.of(result)));
  }

  private static String identity(Map<ResultField, JsonNode> row) {
    Map<String, JsonNode> cells = new TreeMap<>();
    row.forEach(
        (field, value) -> {
          if (!value.isNull() && !value.isMissingNode() && !field.equals(ResultField.PROBLEMS)) {
            cells.put(field.part() + "." + field.name(), value);
          }
        });
    return canonical(Json.object().setAll(cells));
  }

  /** A database may give keys back in another order, and 1.0 as 1. */
  private static String canonical(JsonNode value) {
    if (value.isObject()) {
      return value
          .propertyStream()
          .map(
              entry -> entry.getKey().length() + ":" + entry.getKey() + canonical(entry.getValue()))
          .sorted()
          .collect(Collectors.joining(",", "{", "}"));
    } else if (value.isArray()) {
      return value
          .valueStream()
          .map(KnownRows::canonical)
          .collect(Collectors.joining(",", "[", "]"));
    }
    return value.isNumber()
        ? value.decimalValue().stripTrailingZeros().toString()
        : value.toString();
  }
}

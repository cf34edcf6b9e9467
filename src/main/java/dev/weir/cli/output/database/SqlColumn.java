package dev.weir.cli.output.database;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Json;

/**
 * A column that Weir made.
 *
 * @param used false while it holds only nulls, so that its first value can still set its type
 */
record SqlColumn(String name, ResultField field, ColumnType type, boolean used) {
  static SqlColumn fromJson(JsonNode json) {
    return new SqlColumn(
        json.path("column").asText(),
        new ResultField(
            ResultField.Part.valueOf(json.path("part").asText()), json.path("field").asText()),
        ColumnType.valueOf(json.path("type").asText()),
        json.path("used").asBoolean());
  }

  JsonNode toJson() {
    return Json.object()
        .put("column", name)
        .put("part", field.part().name())
        .put("field", field.name())
        .put("type", type.name())
        .put("used", used);
  }

  String quoted() {
    return SqlDatabase.quote(name);
  }
}

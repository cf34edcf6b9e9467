package dev.weir.output.database;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.output.database.dialect.ColumnType;
import dev.weir.output.database.dialect.SqlDatabase;

/**
 * A column that Weir made.
 *
 * @param used false while it holds only nulls, so that its first value can still set its type
 */
record SqlColumn(String name, ResultField field, ColumnType type, boolean used) {
  static SqlColumn fromJson(JsonNode json) {
    return new SqlColumn(
        json.path("column").asText(),
        ResultField.fromJson(json),
        ColumnType.valueOf(json.path("type").asText()),
        json.path("used").asBoolean());
  }

  JsonNode toJson() {
    return field.toJson().put("column", name).put("type", type.name()).put("used", used);
  }

  SqlColumn emptied() {
    return new SqlColumn(name, field, type, false);
  }

  String quoted() {
    return SqlDatabase.quote(name);
  }
}

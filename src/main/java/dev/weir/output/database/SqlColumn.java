package dev.weir.output.database;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.output.database.dialect.ColumnType;
import dev.weir.output.database.dialect.SqlDatabase;

/**
 * A column that Weir fills.
 *
 * @param sqlType the type that Weir declared it with, or that it casts to for a user's column
 * @param used false while it holds only nulls, so that its type can still change
 */
record SqlColumn(String name, ResultField field, ColumnType type, String sqlType, boolean used) {
  /** Version 1 stored no {@code sqlType}, because first values set all its types. */
  static SqlColumn fromJson(JsonNode json, SqlDatabase database) {
    ColumnType type = ColumnType.valueOf(json.path("type").asText());
    return new SqlColumn(
        json.path("column").asText(),
        ResultField.fromJson(json),
        type,
        json.path("sqlType").asText(database.guessedType(type)),
        json.path("used").asBoolean());
  }

  JsonNode toJson() {
    return field
        .toJson()
        .put("column", name)
        .put("type", type.name())
        .put("sqlType", sqlType)
        .put("used", used);
  }

  SqlColumn withUsed(boolean now) {
    return new SqlColumn(name, field, type, sqlType, now);
  }

  String quoted() {
    return SqlDatabase.quote(name);
  }
}

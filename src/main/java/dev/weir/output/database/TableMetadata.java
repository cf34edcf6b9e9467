package dev.weir.output.database;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.input.InputException;
import dev.weir.output.database.TableClaim.Owner;
import dev.weir.output.database.dialect.ColumnType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What Weir remembers about one of its tables. It is stored in the same database, by {@link
 * TableRegistry}, and changes in the same transaction as the rows.
 *
 * @param owner the command that fills the table
 * @param maker who made the table, or null while there is none
 * @param key the --key that the table was made with, or "" for none
 * @param keyField the field that the key has come to mean, or null until a result has had a value
 * @param columns those that Weir fills. Empty until it has created the table, or filled the user's
 * @param stale whether the rows are an earlier run's, which go when the owner's first rows come
 * @param checkpoint how far the owner has read, in a form that only the owner needs to know
 */
record TableMetadata(
    Owner owner,
    @Nullable Maker maker,
    String key,
    @Nullable ResultField keyField,
    List<SqlColumn> columns,
    boolean stale,
    JsonNode checkpoint) {
  private static final int VERSION = 2;

  /** These names are stored. */
  enum Maker {
    WEIR,
    /** Weir, in a release that wrote version 1 and gave its tables no mark. */
    WEIR_UNMARKED,
    USER
  }

  static TableMetadata parse(String text, TableTarget target) {
    try {
      JsonNode json = Json.OWN.readTree(text);
      int version = json.path("version").asInt();
      if (version == 1 || version == VERSION) {
        Maker first = json.path("columns").isEmpty() ? null : Maker.WEIR_UNMARKED;
        return new TableMetadata(
            new Owner(json.path("tail").asBoolean(), json.path("source").asText()),
            json.has("maker") ? Maker.valueOf(json.path("maker").asText()) : first,
            json.path("key").asText(),
            json.has("keyField") ? ResultField.fromJson(json.path("keyField")) : null,
            json.path("columns")
                .valueStream()
                .map(each -> SqlColumn.fromJson(each, target.database()))
                .toList(),
            json.path("stale").asBoolean(),
            json.path("checkpoint"));
      }
      throw new InputException(
          target.name() + " was written by another version of Weir; use that, or another --table");
    } catch (JsonProcessingException | IllegalArgumentException e) {
      throw new InputException(
          "the row of weir_tables for " + target.name() + " is damaged; choose another --table");
    }
  }

  /** As JSON in plain ASCII, since the names of fields may hold any character. */
  String text() {
    ObjectNode json =
        Json.object()
            .put("version", VERSION)
            .put("tail", owner.tail())
            .put("source", owner.source())
            .put("key", key)
            .put("stale", stale);
    if (maker != null) {
      json.put("maker", maker.name());
    }
    if (keyField != null) {
      json.set("keyField", keyField.toJson());
    }
    json.putArray("columns").addAll(columns.stream().map(SqlColumn::toJson).toList());
    return ColumnType.ESCAPED.text(json.set("checkpoint", checkpoint));
  }

  TableMetadata withColumns(List<SqlColumn> now, @Nullable ResultField keyNow) {
    return new TableMetadata(owner, maker, key, keyNow, now, false, checkpoint);
  }

  /** For a new table of this maker's. Weir has filled no column of the user's yet. */
  TableMetadata withMaker(Maker now) {
    return now == Maker.USER
        ? new TableMetadata(owner, now, key, null, List.of(), false, checkpoint)
        : new TableMetadata(owner, now, key, keyField, columns, stale, checkpoint);
  }

  TableMetadata withCheckpoint(JsonNode now) {
    return new TableMetadata(owner, maker, key, keyField, columns, stale, now);
  }
}

package dev.weir.output.database.dialect;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The types that SQLite's columns can have. SQLite takes any word as a type, and converts values by
 * the letters in it: in a column of the type STRING, the text 00123 becomes the number 123.
 */
final class SqliteColumns {
  static final String QUERY =
      """
      WITH leading AS (
        SELECT part.name, list."unique" AND (SELECT count(*) FROM pragma_index_info(list.name)) = 1 AS alone
        FROM pragma_index_list(?1) AS list, pragma_index_info(list.name) AS part WHERE seqno = 0),
      columns AS (
        SELECT *, pk > 0 AND NOT EXISTS (SELECT 1 FROM pragma_index_list(?1) WHERE origin = 'pk') AS numbered
        FROM pragma_table_xinfo(?1))
      SELECT name, type, type, type, "notnull" OR pk > 0,
        numbered OR hidden > 0 OR upper(coalesce(dflt_value, 'NULL')) <> 'NULL', numbered, hidden > 0,
        numbered OR name IN (SELECT name FROM leading WHERE alone),
        numbered OR name IN (SELECT name FROM leading), ''
      FROM columns ORDER BY cid
      """;

  private SqliteColumns() {}

  static String sqlType(ColumnType type) {
    return switch (type) {
      case TEXT, ESCAPED -> "TEXT";
      case NUMBER -> "NUMERIC";
      case INTEGER -> "INTEGER";
      case DOUBLE -> "REAL";
      case BOOLEAN -> "BOOLEAN";
      case DAY -> "DATE";
      case TIMESTAMP -> "TIMESTAMP";
      case JSON -> "JSON";
      case ANY -> "";
    };
  }

  /**
   * The first four tests are SQLite's own, in its order. It enforces no size, and so cuts nothing.
   */
  static @Nullable Capacity capacity(String sqlType) {
    String type = sqlType.toUpperCase(Locale.ROOT);
    if (has(type, "INT")) {
      Capacity whole = Capacity.of(ColumnType.INTEGER);
      return new Capacity(
          whole.type(),
          value -> value.isBoolean() ? IntNode.valueOf(value.asInt()) : whole.fit(value));
    } else if (has(type, "CHAR", "CLOB", "TEXT")) {
      return Capacity.text();
    } else if (type.isEmpty() || has(type, "BLOB")) {
      return Capacity.of(ColumnType.ANY);
    } else if (has(type, "REAL", "FLOA", "DOUB")) {
      return Capacity.of(ColumnType.DOUBLE);
    } else if (has(type, "NUM", "DEC")) {
      return Capacity.of(ColumnType.NUMBER);
    } else if (has(type, "BOOL")) {
      return Capacity.of(ColumnType.BOOLEAN);
    } else if (has(type, "TIMESTAMP", "DATETIME")) {
      return Capacity.of(ColumnType.TIMESTAMP);
    } else if (has(type, "DATE")) {
      return Capacity.of(ColumnType.DAY);
    }
    return has(type, "JSON") ? Capacity.json() : null;
  }

  private static boolean has(String type, String... parts) {
    return Stream.of(parts).anyMatch(type::contains);
  }

  static Object parameter(ColumnType type, String sqlType, JsonNode value) {
    if (value.isNumber() && type != ColumnType.ESCAPED) {
      return type == ColumnType.DOUBLE ? (Object) value.doubleValue() : number(value, sqlType);
    } else if (type == ColumnType.BOOLEAN || (type == ColumnType.ANY && value.isBoolean())) {
      return value.asInt();
    }
    return type == ColumnType.ANY && value.isTextual() ? value.asText() : type.text(value);
  }

  /**
   * SQLite's numbers have 64 bits. One that would lose a digit there is stored as its digits: as
   * text in a column without a type, and else as bytes, which are all that SQLite would not round.
   */
  private static Object number(JsonNode value, String sqlType) {
    BigDecimal exact = value.decimalValue();
    if ((value.isIntegralNumber() || !sqlType.isEmpty()) && ColumnType.INTEGER.takes(value)) {
      return exact.longValueExact();
    }
    double near = exact.doubleValue();
    if (Double.isFinite(near) && BigDecimal.valueOf(near).compareTo(exact) == 0) {
      return near;
    }
    return sqlType.isEmpty() ? exact.toString() : exact.toString().getBytes(US_ASCII);
  }
}

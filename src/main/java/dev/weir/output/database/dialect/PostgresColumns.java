package dev.weir.output.database.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The names and types that PostgreSQL's columns can have, and what each type holds. */
public final class PostgresColumns {
  /** The table whose name is the statement's parameter. */
  static final String TABLE = "to_regclass(quote_ident(current_schema()) || '.' || quote_ident(?))";

  static final String QUERY =
      """
      SELECT attname, format_type(atttypid, atttypmod),
        CASE WHEN base.typtype = 'e' THEN 'enum' WHEN base.typname = 'citext' THEN 'text'
          ELSE format_type(base.oid, CASE own.typtype WHEN 'd' THEN own.typtypmod ELSE atttypmod END) END,
        format_type(base.oid, -1),
        attnotnull OR own.typnotnull,
        atthasdef OR attidentity <> '' OR own.typdefault IS NOT NULL,
        series IS NOT NULL,
        attgenerated <> '' OR attidentity = 'a',
        EXISTS (SELECT FROM pg_index WHERE indrelid = attrelid AND indkey[0] = attnum AND indisunique AND indnkeyatts = 1),
        EXISTS (SELECT FROM pg_index WHERE indrelid = attrelid AND indkey[0] = attnum),
        CASE WHEN attidentity = '' AND NOT has_sequence_privilege(series, 'USAGE, UPDATE') THEN series ELSE '' END
      FROM pg_attribute JOIN pg_type own ON own.oid = atttypid
        JOIN pg_type base ON base.oid = CASE own.typtype WHEN 'd' THEN own.typbasetype ELSE own.oid END,
        LATERAL (SELECT CASE WHEN attnum > 0 AND NOT attisdropped AND (atthasdef OR attidentity <> '')
          THEN pg_get_serial_sequence(attrelid::regclass::text, attname) END AS series) AS numbering
      WHERE attrelid = %s AND attnum > 0 AND NOT attisdropped ORDER BY attnum
      """
          .formatted(TABLE);

  /** A plain index is rebuilt for any type. Views, triggers, constraints and the like are not. */
  static final String PINNED_QUERY =
      """
      SELECT FROM pg_attribute WHERE attrelid = %s AND attname = ?
        AND EXISTS (SELECT FROM pg_depend WHERE refclassid = 'pg_class'::regclass
          AND refobjid = attrelid AND refobjsubid = attnum AND objid NOT IN (
            SELECT indexrelid FROM pg_index WHERE indrelid = attrelid
              AND indexprs IS NULL AND indpred IS NULL AND NOT EXISTS (
                SELECT FROM pg_opclass c JOIN pg_am a ON a.oid = opcmethod WHERE c.oid = ANY (indclass)
                  AND NOT (opcdefault AND amname IN ('btree', 'hash')))))
      """
          .formatted(TABLE);

  /** PostgreSQL cuts longer names without an error, so two of them could become one. */
  private static final int NAME_BYTES = 63;

  private static final Set<String> SYSTEM_COLUMNS =
      Set.of("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid");

  private static final Pattern SIZE = Pattern.compile("\\((\\d+)(?:,(-?\\d+))?\\)");

  private PostgresColumns() {}

  /** The nearest name that a column can have. */
  public static String name(String wanted) {
    if (wanted.getBytes(UTF_8).length <= NAME_BYTES) {
      return SYSTEM_COLUMNS.contains(wanted) ? wanted + "_" : wanted;
    }
    String end = "~" + digest(wanted);
    CharBuffer start = CharBuffer.wrap(wanted);
    UTF_8.newEncoder().encode(start, ByteBuffer.allocate(NAME_BYTES - end.length()), true);
    return wanted.substring(0, start.position()) + end;
  }

  static String digest(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString().substring(0, 8);
  }

  /** The type as {@link #QUERY} spells it. */
  public static String sqlType(ColumnType type) {
    return switch (type) {
      case TEXT, ESCAPED -> "text";
      case NUMBER -> "numeric";
      case INTEGER -> "bigint";
      case DOUBLE -> "double precision";
      case BOOLEAN -> "boolean";
      case DAY -> "date";
      case TIMESTAMP -> "timestamp with time zone";
      case JSON, ANY -> "jsonb";
    };
  }

  static @Nullable Capacity capacity(String baseType) {
    Capacity whole =
        switch (SIZE.matcher(baseType).replaceFirst("")) {
          case "text", "character varying", "character", "bpchar" -> Capacity.text();
          case "uuid", "enum" -> Capacity.of(ColumnType.TEXT);
          case "numeric" -> Capacity.of(ColumnType.NUMBER);
          case "bigint" -> Capacity.of(ColumnType.INTEGER);
          case "integer" -> Capacity.of(ColumnType.INTEGER).only(JsonNode::canConvertToInt);
          case "smallint" ->
              Capacity.of(ColumnType.INTEGER).only(value -> value.asLong() == value.shortValue());
          case "double precision" -> Capacity.of(ColumnType.DOUBLE);
          case "real" ->
              Capacity.of(ColumnType.DOUBLE)
                  .only(value -> ColumnType.isSame(value, value.floatValue()));
          case "boolean" -> Capacity.of(ColumnType.BOOLEAN);
          case "date" -> Capacity.of(ColumnType.DAY);
          case "timestamp with time zone", "timestamp without time zone" ->
              Capacity.of(ColumnType.TIMESTAMP);
          case "json", "jsonb" -> Capacity.json();
          default -> null;
        };
    Matcher size = SIZE.matcher(baseType);
    if (whole == null || !size.find()) {
      return whole;
    }
    int digits = Integer.parseInt(size.group(1));
    int scale = size.group(2) == null ? 0 : Integer.parseInt(size.group(2));
    return whole.only(
        value ->
            switch (whole.type()) {
              case NUMBER -> hasRoom(value.decimalValue().stripTrailingZeros(), digits, scale);
              case TIMESTAMP ->
                  Instant.parse(value.asText()).get(ChronoField.NANO_OF_SECOND)
                          % Math.pow(10, 9 - digits)
                      == 0;
              default -> value.asText().codePoints().count() <= digits;
            });
  }

  private static boolean hasRoom(BigDecimal number, int digits, int scale) {
    return number.signum() == 0
        || (number.scale() <= scale
            && (long) number.precision() - number.scale() <= digits - scale);
  }
}

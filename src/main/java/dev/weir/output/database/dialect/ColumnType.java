package dev.weir.output.database.dialect;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectWriter;
import dev.weir.event.Json;
import dev.weir.event.answer.Result;
import dev.weir.recipe.type.ValueType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** The one kind of value that a column holds. These names are stored. */
public enum ColumnType {
  TEXT,
  NUMBER,
  INTEGER,
  DOUBLE,
  BOOLEAN,
  DAY,
  TIMESTAMP,
  /** Lists and objects. */
  JSON,
  /** Any value that the database would refuse or change, written as JSON in plain ASCII. */
  ESCAPED,
  /** Each value as its own type, in a SQLite column that the user has declared without one. */
  ANY;

  private static final ObjectWriter ASCII =
      Json.OWN.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII);

  /** The type for a value that is not null, where no recipe gives one. */
  public static ColumnType of(JsonNode value, SqlDatabase database) {
    if (!database.holds(value)) {
      return ESCAPED;
    } else if (value.isContainerNode()) {
      return JSON;
    }
    return value.isNumber() ? NUMBER : value.isBoolean() ? BOOLEAN : TEXT;
  }

  /** The type for a recipe's values, or null if only the values can tell. */
  public static @Nullable ColumnType of(ValueType type) {
    if (!(type instanceof ValueType.Scalar scalar)) {
      return JSON;
    }
    return switch (scalar) {
      case TEXT -> TEXT;
      case NUMBER -> NUMBER;
      case INTEGER -> INTEGER;
      case DOUBLE -> DOUBLE;
      case BOOLEAN -> BOOLEAN;
      case DAY -> DAY;
      case TIMESTAMP -> TIMESTAMP;
      case JSON -> null;
    };
  }

  /** Whether a column of this type takes every value of the other type. */
  public boolean includes(ColumnType other) {
    return this == other
        || (this == NUMBER && (other == INTEGER || other == DOUBLE))
        || (this == TEXT && (other == DAY || other == TIMESTAMP));
  }

  /** Whether a column of this type takes this value, with no digit lost. */
  public boolean takes(JsonNode value) {
    try {
      return switch (this) {
        case TEXT -> value.isTextual();
        case NUMBER -> value.isNumber();
        case INTEGER -> value.isNumber() && !text(value).isEmpty();
        case DOUBLE -> value.isNumber() && isSame(value, value.doubleValue());
        case BOOLEAN -> value.isBoolean();
        case DAY -> isUsualYear(LocalDate.parse(value.asText()).getYear());
        case TIMESTAMP -> isUsualTime(Instant.parse(value.asText()));
        case JSON -> value.isContainerNode();
        case ESCAPED, ANY -> true;
      };
    } catch (ArithmeticException | DateTimeException e) {
      return false;
    }
  }

  /** Whether a floating-point number, written with as many digits as the value has, is that. */
  static boolean isSame(JsonNode value, double near) {
    BigDecimal exact = value.decimalValue().stripTrailingZeros();
    return Double.isFinite(near)
        && (BigDecimal.valueOf(near).compareTo(exact) == 0
            || new BigDecimal(near).round(new MathContext(exact.precision())).compareTo(exact)
                == 0);
  }

  private static boolean isUsualTime(Instant time) {
    return time.get(ChronoField.NANO_OF_SECOND) % 1_000_000 == 0
        && isUsualYear(time.atOffset(ZoneOffset.UTC).getYear());
  }

  private static boolean isUsualYear(int year) {
    return year >= 1 && year <= 9999;
  }

  /** A value that this type {@link #takes}, as text. */
  public String text(JsonNode value) {
    return switch (this) {
      case TEXT, NUMBER, DOUBLE, BOOLEAN, DAY -> value.asText();
      case INTEGER -> Long.toString(value.decimalValue().longValueExact());
      case TIMESTAMP -> Result.time(Instant.parse(value.asText()));
      case JSON, ANY -> Uncheck.get(() -> Json.OWN.writeValueAsString(value));
      case ESCAPED -> Uncheck.get(() -> ASCII.writeValueAsString(value));
    };
  }
}

package dev.weir.output.parquet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.answer.Result;
import dev.weir.recipe.type.RowType;
import dev.weir.recipe.type.ValueType;
import dev.weir.recipe.type.ValueType.Scalar;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Looks at all the values of one field, and finds the narrowest type that holds each of them
 * unchanged. If there is none, or it would take too many columns, the type is JSON.
 */
final class ValueSurvey {
  /** An object with more keys than this is taken for a map, whose keys are data. */
  private static final int MOST_FIELDS = 100;

  /** A list's records get a null for each field that they lack, which must fit in memory. */
  private static final int MOST_CELLS_IN_A_ROW = 250_000;

  /** What all the surveys for one file share. */
  static final class Shared {
    private int partsLeft = 20 * ParquetLimits.COLUMNS;
    private long row;

    void nextRow() {
      row++;
    }
  }

  private enum Kind {
    NONE,
    SCALAR,
    LIST,
    RECORD,
    MIXED
  }

  private final Shared shared;
  private final int depth;
  private Kind kind = Kind.NONE;

  /** The types that hold all the scalars so far, with the best first. */
  private final List<Scalar> candidates =
      new ArrayList<>(
          List.of(
              Scalar.BOOLEAN,
              Scalar.INTEGER,
              Scalar.NUMBER,
              Scalar.DOUBLE,
              Scalar.DAY,
              Scalar.TIMESTAMP,
              Scalar.TEXT));

  /** A record's fields. A list's items are under the empty name. */
  private final Map<String, ValueSurvey> parts = new LinkedHashMap<>();

  private long row;
  private long inRow;
  private long mostInRow;

  ValueSurvey(Shared shared, int depth) {
    this.shared = shared;
    this.depth = depth;
  }

  void note(JsonNode value) {
    if (value.isNull() || kind == Kind.MIXED) {
      return;
    }
    inRow = row == shared.row ? inRow + 1 : 1;
    row = shared.row;
    mostInRow = Math.max(mostInRow, inRow);
    Kind seen = value.isArray() ? Kind.LIST : value.isObject() ? Kind.RECORD : Kind.SCALAR;
    if ((kind != Kind.NONE && kind != seen)
        || (seen != Kind.SCALAR && depth == ParquetLimits.DEPTH)) {
      giveUp();
      return;
    }
    kind = seen;
    switch (seen) {
      case LIST -> value.forEach(item -> notePart("", item));
      case RECORD -> value.forEachEntry(this::notePart);
      default -> candidates.removeIf(type -> !holds(type, value));
    }
  }

  private void notePart(String name, JsonNode value) {
    ValueSurvey part = parts.get(name);
    if (part != null) {
      part.note(value);
    } else if (kind == Kind.MIXED
        || parts.size() == MOST_FIELDS
        || name.length() > ParquetLimits.NAME
        || shared.partsLeft == 0) {
      giveUp();
    } else {
      shared.partsLeft--;
      parts.computeIfAbsent(name, unused -> new ValueSurvey(shared, depth + 1)).note(value);
    }
  }

  private void giveUp() {
    kind = Kind.MIXED;
    parts.values().forEach(ValueSurvey::giveUp);
    shared.partsLeft += parts.size();
    parts.clear();
  }

  /**
   * The type for the values that were noted.
   *
   * @param earlier the field's type in the file that is added to. It stays if it holds them all
   */
  ValueType type(@Nullable ValueType earlier) {
    if (earlier == Scalar.JSON) {
      return earlier;
    }
    return switch (kind) {
      case NONE -> earlier == null ? Scalar.TEXT : earlier;
      case MIXED -> Scalar.JSON;
      case SCALAR ->
          earlier instanceof Scalar scalar && candidates.contains(scalar)
              ? scalar
              : candidates.stream().findFirst().orElse(Scalar.JSON);
      case LIST -> list(earlier instanceof ValueType.ListOf list ? list.item() : null);
      case RECORD -> record(earlier instanceof ValueType.Fields type ? type.fields() : Map.of());
    };
  }

  private ValueType list(@Nullable ValueType earlier) {
    ValueSurvey items = parts.getOrDefault("", new ValueSurvey(shared, depth + 1));
    ValueType type = items.type(earlier);
    int columns = ParquetLimits.columns(type);
    boolean fits = columns == 1 || columns * items.mostInRow <= MOST_CELLS_IN_A_ROW;
    return new ValueType.ListOf(fits ? type : Scalar.JSON);
  }

  private ValueType record(Map<String, ValueType> earlier) {
    Map<String, ValueType> fields = new LinkedHashMap<>(earlier);
    parts.forEach((name, part) -> fields.put(name, part.type(earlier.get(name))));
    return fields.isEmpty() ? Scalar.JSON : new ValueType.Fields(fields);
  }

  /** Text is a day or a timestamp only if it is written exactly as Weir writes those. */
  private static boolean holds(Scalar type, JsonNode value) {
    String text = value.isTextual() ? value.textValue() : "";
    boolean dated = text.length() >= 10 && text.charAt(4) == '-' && !text.startsWith("0000");
    try {
      return switch (type) {
        case BOOLEAN -> value.isBoolean();
        case INTEGER -> value.isIntegralNumber() && value.canConvertToLong();
        case NUMBER -> value.isNumber() && RowType.isDecimal(value.decimalValue());
        case DOUBLE -> value.isNumber() && isDouble(value);
        case DAY -> dated && LocalDate.parse(text).toString().equals(text);
        case TIMESTAMP -> dated && Result.time(Instant.parse(text)).equals(text);
        case TEXT -> value.isTextual();
        case JSON -> true;
      };
    } catch (DateTimeException e) {
      return false;
    }
  }

  private static boolean isDouble(JsonNode number) {
    double rounded = number.doubleValue();
    return Double.isFinite(rounded)
        && BigDecimal.valueOf(rounded).compareTo(number.decimalValue()) == 0;
  }
}

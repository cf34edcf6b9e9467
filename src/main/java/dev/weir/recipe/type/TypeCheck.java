package dev.weir.recipe.type;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.event.answer.Result;
import dev.weir.recipe.type.ValueType.Scalar;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.regex.Pattern;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/**
 * Holds the values of one result against their types, and collects the problems of its row. A
 * query's own values have their types, but a step may return anything, and a number may have more
 * digits than a row holds.
 */
final class TypeCheck {
  /** UTF-8 cannot hold half a surrogate pair, and a NUL stops a sink that fills PostgreSQL. */
  private static final Pattern NO_TEXT = Pattern.compile("[\\x00\\p{Cs}]");

  private static final int JSON_DIGITS_BEFORE = 131_072;
  private static final int JSON_DIGITS_AFTER = 16_383;
  private static final String TIME_SHAPE = "0000-00-00T00:00:00.000Z";
  private static final Instant FIRST = Instant.parse("0001-01-01T00:00:00Z");
  private static final Instant END = Instant.parse("+10000-01-01T00:00:00Z");

  private final ArrayNode problems = Json.array();
  private final String url;

  TypeCheck(JsonNode result) {
    url = result.path("url").asText();
    for (JsonNode problem : result.path("problems")) {
      add(
          problem.path("path").asText(),
          problem.path("url").asText(),
          problem.path("reason").asText(),
          problem.path("message").asText(),
          null);
    }
  }

  /** The result's own problems, and one for each value so far that did not fit. */
  ArrayNode problems() {
    return problems;
  }

  /** The value as its type has it, or null. It stands under this name in {@code parent}. */
  JsonNode fit(JsonNode value, ValueType type, String parent, String name) {
    if (value.isNull() || value.isMissingNode()) {
      return NullNode.instance;
    } else if (type instanceof ValueType.ListOf list && value.isArray()) {
      String path = path(parent, name);
      ArrayNode items = Json.array();
      value.forEach(item -> items.add(fit(item, list.item(), path, "[" + items.size() + "]")));
      return items;
    } else if (type instanceof ValueType.Fields object && value.isObject()) {
      String path = path(parent, name);
      ObjectNode fields = Json.object();
      object.fields().forEach((key, of) -> fields.set(key, fit(value.path(key), of, path, key)));
      refuseOthers(value, object, path);
      return fields;
    }
    JsonNode fitted = type instanceof Scalar scalar ? fit(value, scalar) : null;
    if (fitted == null) {
      misfit(path(parent, name), "is not " + describe(type), value);
    }
    return fitted == null ? NullNode.instance : fitted;
  }

  /** Makes a problem of all in the value that the type has no field for. */
  void refuseOthers(JsonNode value, ValueType.Fields type, String path) {
    if (!value.isObject() && !value.isNull() && !value.isMissingNode()) {
      misfit(path, "is not " + describe(type), value);
    }
    value.forEachEntry(
        (name, field) -> {
          if (!type.fields().containsKey(name) && !field.isNull()) {
            misfit(path(path, name), "is no field of the recipe", field);
          }
        });
  }

  private static @Nullable JsonNode fit(JsonNode value, Scalar type) {
    boolean finite = value.isNumber() && Double.isFinite(value.doubleValue());
    try {
      return switch (type) {
        case JSON -> isStorable(value) ? value : null;
        case TEXT -> value.isTextual() && isText(value.textValue()) ? value : null;
        case BOOLEAN -> value.isBoolean() ? value : null;
        case DOUBLE -> finite ? value : null;
        case NUMBER -> finite ? number(value) : null;
        case INTEGER -> finite ? LongNode.valueOf(value.decimalValue().longValueExact()) : null;
        case DAY -> value.asText().length() == 10 && day(value.asText()) ? value : null;
        case TIMESTAMP ->
            isWritten(value.asText()) ? value : timestamp(Instant.parse(value.asText()));
      };
    } catch (ArithmeticException | DateTimeException e) {
      return null;
    }
  }

  /** Whether PostgreSQL's jsonb takes it. A value that it refuses would stop a sink for good. */
  private static boolean isStorable(JsonNode json) {
    if (json.isBigDecimal()) {
      BigDecimal number = json.decimalValue();
      return number.scale() <= JSON_DIGITS_AFTER
          && (long) number.precision() - number.scale() <= JSON_DIGITS_BEFORE;
    } else if (json.isContainerNode()) {
      // A stream would take many times the stack for each level.
      for (JsonNode member : json) {
        if (!isStorable(member)) {
          return false;
        }
      }
      return json.propertyStream().allMatch(field -> isText(field.getKey()));
    }
    return !json.isTextual() || isText(json.textValue());
  }

  private static boolean isText(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) == 0 || Character.isSurrogate(text.charAt(i))) {
        return !NO_TEXT.matcher(text).find(i);
      }
    }
    return true;
  }

  private static @Nullable JsonNode number(JsonNode value) {
    BigDecimal number = value.decimalValue();
    if (!RowType.isDecimal(number)) {
      return null;
    }
    BigDecimal bare = number.stripTrailingZeros();
    return number.scale() >= 0 && number.scale() <= RowType.SCALE
        ? value
        : DecimalNode.valueOf(bare.setScale(Math.max(0, bare.scale())));
  }

  private static boolean day(String text) {
    return LocalDate.parse(text).getYear() >= 1;
  }

  /** Whether it has the form of a row already. Nearly all have, and parsing one is slow. */
  private static boolean isWritten(String time) {
    boolean fits = time.length() == TIME_SHAPE.length();
    for (int i = 0; fits && i < time.length(); i++) {
      char c = time.charAt(i);
      fits = TIME_SHAPE.charAt(i) == (c >= '0' && c <= '9' ? '0' : c);
    }
    int year = fits ? Integer.parseInt(time, 0, 4, 10) : 0;
    return year >= 1
        && YearMonth.of(year, twoDigits(time, 5)).isValidDay(twoDigits(time, 8))
        && twoDigits(time, 11) < 24
        && twoDigits(time, 14) < 60
        && twoDigits(time, 17) < 60;
  }

  private static int twoDigits(String text, int at) {
    return Integer.parseInt(text, at, at + 2, 10);
  }

  private static @Nullable JsonNode timestamp(Instant time) {
    return time.isBefore(FIRST) || !time.isBefore(END) ? null : TextNode.valueOf(Result.time(time));
  }

  private static String describe(ValueType type) {
    if (!(type instanceof Scalar scalar)) {
      return type instanceof ValueType.ListOf ? "a list" : "an object";
    }
    return switch (scalar) {
      case TEXT -> "text that a table can hold";
      case JSON -> "JSON that a table can hold";
      case NUMBER ->
          "a number with up to %s digits before the point and %s after it"
              .formatted(RowType.PRECISION - RowType.SCALE, RowType.SCALE);
      case DOUBLE -> "a number";
      case INTEGER -> "a whole number of 64 bits";
      case BOOLEAN -> "true or false";
      case DAY -> "a day";
      case TIMESTAMP -> "a timestamp";
    };
  }

  private static String path(String parent, String name) {
    return parent.isEmpty() || name.startsWith("[") ? parent + name : parent + "." + name;
  }

  private void misfit(String path, String message, JsonNode value) {
    String json =
        NO_TEXT
            .matcher(Uncheck.get(() -> Json.OWN.writeValueAsString(value)))
            .replaceAll(half -> "\\\\u%04X".formatted((int) half.group().charAt(0)));
    add(path, url, Reason.EXTRACT_ERROR.json(), message, json);
  }

  private void add(String path, String page, String reason, String message, @Nullable String json) {
    problems
        .addObject()
        .put("path", asText(path))
        .put("url", asText(page))
        .put("reason", reason)
        .put("message", asText(message))
        .put("value", json);
  }

  /** The text with U+FFFD for each character that a table cannot hold. */
  static String asText(String text) {
    return NO_TEXT.matcher(text).replaceAll("\uFFFD");
  }
}

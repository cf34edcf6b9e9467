package dev.weir.document.table;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.document.text.Damage;
import dev.weir.document.text.JsonNumbers;
import dev.weir.document.text.PastedText;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.Cell;
import org.jspecify.annotations.Nullable;

/** Turns a workbook's cells into JSON. A cell's number format says whether it is a date. */
final class CellValues {
  /** The digits that spreadsheets show. What follows is the noise of binary fractions. */
  private static final MathContext SHOWN = new MathContext(15);

  /** The serial number of the day after the year 9999. */
  private static final int LAST_DAY = 2_958_466;

  /** Quoted and escaped text, colours, conditions and locales. */
  private static final Pattern LITERAL =
      Pattern.compile("(?i)\"[^\"]*\"|[\\\\_*].|\\[(?![hms]+])[^]]*]|general|am/pm|e[-+]");

  private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

  private enum Meaning {
    NUMBER,
    /** A whole number with leading zeros, such as a postcode. */
    CODE,
    DAY,
    DAY_AND_TIME,
    TIME,
    DURATION
  }

  private final Map<Integer, Meaning> meanings = new HashMap<>();

  private final boolean awaitsComputing;

  /** With {@code awaitsComputing}, the workbook asks whoever opens it to compute its formulas. */
  CellValues(boolean awaitsComputing) {
    this.awaitsComputing = awaitsComputing;
  }

  JsonNode of(@Nullable Cell cell) {
    Object value = cell == null ? null : cell.getValue();
    if (cell != null && cell.getFormula() != null && !isComputed(cell)) {
      return TextNode.valueOf("=" + Damage.UNCOMPUTED);
    } else if (cell == null || value == null) {
      return NullNode.instance;
    } else if (value instanceof Boolean truth) {
      return BooleanNode.valueOf(truth);
    } else if (value instanceof BigDecimal number) {
      return number(cell, number);
    }
    String text = PastedText.trim(unescaped(value.toString()));
    return text.isEmpty() ? NullNode.instance : TextNode.valueOf(text);
  }

  /** Programs that cannot compute a formula write no value for it, an empty one, or 0. */
  private boolean isComputed(Cell formula) {
    String raw = formula.getRawValue();
    return raw != null && !(awaitsComputing && (raw.isEmpty() || raw.equals("0")));
  }

  private static String unescaped(String text) {
    return !text.contains("_x")
        ? text
        : ESCAPE
            .matcher(text)
            .replaceAll(
                code ->
                    Matcher.quoteReplacement(
                        Character.toString(Integer.parseInt(code.group(1), 16))));
  }

  private JsonNode number(Cell cell, BigDecimal number) {
    Integer id = cell.getDataFormatId();
    Meaning meaning =
        id == null
            ? Meaning.NUMBER
            : meanings.computeIfAbsent(id, absent -> meaning(id, cell.getDataFormatString()));
    double days = meaning == Meaning.NUMBER ? 0 : number.doubleValue();
    if (meaning == Meaning.CODE && days >= 0 && days < 1e15 && days == Math.rint(days)) {
      return TextNode.valueOf(code((long) days, cell.getDataFormatString()));
    } else if (meaning == Meaning.NUMBER || meaning == Meaning.CODE || Math.abs(days) >= LAST_DAY) {
      return JsonNumbers.json(number.scale() > 0 ? number.round(SHOWN) : number);
    } else if (meaning == Meaning.DURATION || (meaning == Meaning.TIME && days < 2)) {
      Duration span = Duration.ofMillis(Math.round(Math.abs(days) * 86_400_000));
      String fraction =
          span.toMillisPart() == 0
              ? ""
              : BigDecimal.valueOf(span.toMillisPart(), 3)
                  .stripTrailingZeros()
                  .toPlainString()
                  .substring(1);
      return TextNode.valueOf(
          String.format(
              Locale.ROOT,
              "%s%02d:%02d:%02d%s",
              days < 0 ? "-" : "",
              span.toHours(),
              span.toMinutesPart(),
              span.toSecondsPart(),
              fraction));
    }
    // Only LibreOffice has days before 1900, and it counts no 29 February in that year.
    LocalDateTime time =
        days < 0 && cell.asDate().getYear() < 1900 ? cell.asDate().minusDays(1) : cell.asDate();
    boolean isDay = meaning == Meaning.DAY && time.toLocalTime().equals(LocalTime.MIDNIGHT);
    return TextNode.valueOf(
        time.format(
            isDay ? DateTimeFormatter.ISO_LOCAL_DATE : DateTimeFormatter.ISO_LOCAL_DATE_TIME));
  }

  /** Puts the digits into the format's zeros, from the right. */
  private static String code(long number, String format) {
    char[] places = format.replace("\\", "").toCharArray();
    long rest = number;
    for (int i = places.length - 1; i >= 0; i--) {
      if (places[i] == '0') {
        places[i] = Character.forDigit((int) (rest % 10), 10);
        rest /= 10;
      }
    }
    return (rest == 0 ? "" : Long.toString(rest)) + String.valueOf(places);
  }

  private static Meaning meaning(int id, @Nullable String format) {
    if (format == null) {
      // Built-in formats of East Asian and Thai locales, which a workbook does not spell out.
      boolean isTime = (id >= 32 && id <= 33) || (id >= 75 && id <= 76) || (id >= 78 && id <= 80);
      boolean isDay = (id >= 27 && id <= 36) || (id >= 50 && id <= 58) || (id >= 71 && id <= 81);
      return isTime ? Meaning.TIME : isDay ? Meaning.DAY : Meaning.NUMBER;
    } else if (format.length() < 64 && format.replace("\\", "").matches("\\(?00[0() -]*")) {
      return Meaning.CODE;
    }
    String letters =
        LITERAL.matcher(format).replaceAll("").split(";", 2)[0].toLowerCase(Locale.ROOT);
    boolean hasTime = letters.contains("h") || letters.contains("s");
    if (letters.contains("[")) {
      return Meaning.DURATION;
    } else if (letters.contains("y")
        || letters.contains("d")
        || (letters.contains("m") && !hasTime)) {
      return hasTime ? Meaning.DAY_AND_TIME : Meaning.DAY;
    }
    return hasTime ? Meaning.TIME : Meaning.NUMBER;
  }
}

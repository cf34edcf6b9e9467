package dev.weir.learn.field;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.document.Match;
import dev.weir.learn.history.Queries;
import dev.weir.learn.history.Reading;
import dev.weir.learn.text.Syntax;
import dev.weir.recipe.value.MatchText;
import java.util.List;
import java.util.regex.Pattern;

/** Values and queries as a note shows them: short, and on one line. */
public final class Shown {
  private static final int LONGEST_VALUE = 60;
  private static final int LONGEST_EXAMPLE = 30;
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

  private Shown() {}

  /** One value, or the first two of a column. */
  public static String all(List<Reading> readings) {
    List<Reading> filled = readings.stream().filter(Reading::isFilled).toList();
    if (filled.size() < 2) {
      return first(readings);
    }
    return value(filled.get(0).value(), LONGEST_EXAMPLE)
        + ", "
        + value(filled.get(1).value(), LONGEST_EXAMPLE)
        + (filled.size() > 2 ? ", …" : "");
  }

  static String first(List<Reading> readings) {
    for (Reading reading : readings) {
      if (reading.isFilled()) {
        return value(reading.value(), LONGEST_VALUE);
      }
    }
    return readings.stream()
        .filter(Reading::failed)
        .map(
            reading -> "a problem with " + value(TextNode.valueOf(reading.source()), LONGEST_VALUE))
        .findFirst()
        .orElse("nothing");
  }

  /** The keys that select and convert, as in {@code {css: .price, as: number}}. */
  public static String query(JsonNode query) {
    return Syntax.YAML.inline(Queries.selector(query).setAll(Queries.conversion(query)), false);
  }

  /** The text without the characters that would start a line or steer a terminal. */
  public static String line(String text) {
    return UNPRINTABLE.matcher(text).replaceAll(" ");
  }

  private static String value(JsonNode value, int longest) {
    String text = MatchText.spelledOut(new Match.Value(value));
    if (text.codePointCount(0, text.length()) > longest) {
      // Links differ at their ends, and other texts at their starts.
      text =
          text.matches("\\w+://\\S*")
              ? "…" + text.substring(text.offsetByCodePoints(text.length(), -longest))
              : text.substring(0, text.offsetByCodePoints(0, longest)) + "…";
    }
    return line(value.isTextual() ? '"' + text + '"' : text);
  }
}

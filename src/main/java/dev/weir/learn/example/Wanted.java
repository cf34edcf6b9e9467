package dev.weir.learn.example;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.document.Match;
import dev.weir.document.tree.Nodes;
import dev.weir.event.Json;
import dev.weir.limit.Deadline;
import dev.weir.recipe.value.Drafts;
import dev.weir.recipe.value.MatchText;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The value that a query should give.
 *
 * @param typed false if it comes from a command line or a CSV file, where {@code 24.50} may mean a
 *     text or a number
 */
public record Wanted(JsonNode value, boolean typed) {
  private static final Pattern NUMBER = Pattern.compile("-?(?:0|[1-9]\\d{0,11})(?:\\.\\d{1,18})?");
  private static final Pattern NO_WORD = Pattern.compile("[^\\p{L}\\p{N}]+");
  private static final Pattern BETWEEN_DIGITS = Pattern.compile("(?<=\\d)[.,](?=\\d)");
  private static final int SHOWN = 60;

  /** How well a value fits. */
  public enum Fit {
    EXACT,
    /** It differs only as a retyped text does: in case, spaces, quotes or other punctuation. */
    LOOSE,
    NONE
  }

  public boolean isEmpty() {
    return Drafts.isEmpty(value) || (value.isTextual() && text().isEmpty());
  }

  public String text() {
    return Nodes.collapse(MatchText.spelledOut(new Match.Value(value)));
  }

  /** The number that it is or may be. */
  public @Nullable BigDecimal number() {
    if (value.isNumber()) {
      return value.decimalValue();
    }
    return !typed && value.isTextual() && NUMBER.matcher(text()).matches()
        ? new BigDecimal(text())
        : null;
  }

  /** The members of a list, or else itself. */
  public List<Wanted> members() {
    return Json.oneOrMany(value).stream()
        .map(member -> new Wanted(member, typed))
        .filter(member -> !member.isEmpty())
        .toList();
  }

  Wanted field(String name) {
    return new Wanted(value.path(name), typed);
  }

  /** Whether a result has this value, apart from the fields that the result lacks. */
  public boolean isIn(JsonNode got) {
    Deadline.current().tick();
    if (value.isObject() && got.isObject()) {
      return got.propertyStream()
          .allMatch(one -> !value.has(one.getKey()) || field(one.getKey()).isIn(one.getValue()));
    } else if (got.isObject() || got.path(0).isObject()) {
      return members().stream().allMatch(member -> got.valueStream().anyMatch(member::isIn));
    }
    return Trial.judge(this, got).serves();
  }

  /** For one value that is no list. */
  public Fit fit(JsonNode got) {
    if (got.isNumber()) {
      BigDecimal number = number();
      return number != null && number.compareTo(got.decimalValue()) == 0 ? Fit.EXACT : Fit.NONE;
    } else if (got.isBoolean()) {
      boolean may = !typed || value.isBoolean();
      return may && got.asText().equalsIgnoreCase(text()) ? Fit.EXACT : Fit.NONE;
    } else if (!got.isTextual() || !value.isTextual()) {
      return Fit.NONE;
    }
    String text = Nodes.collapse(got.asText());
    if (text.equals(text())) {
      return Fit.EXACT;
    }
    // Between 24.50 and -24.50 €, the signs are the difference.
    String folded = fold(text());
    return folded.codePoints().anyMatch(Character::isLetter) && folded.equals(fold(text))
        ? Fit.LOOSE
        : Fit.NONE;
  }

  /** Only the letters and digits of a text, in lower case, and the points within its numbers. */
  public static String fold(String text) {
    String plain = Normalizer.normalize(text, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
    return NO_WORD.matcher(BETWEEN_DIGITS.matcher(plain).replaceAll("p")).replaceAll("");
  }

  /** A value as a message shows it: as JSON, cut short. */
  public static String show(JsonNode value) {
    String json = value.toString();
    return json.codePointCount(0, json.length()) <= SHOWN
        ? json
        : json.substring(0, json.offsetByCodePoints(0, SHOWN)) + "…";
  }

  @Override
  public String toString() {
    return show(value);
  }
}

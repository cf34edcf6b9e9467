package dev.weir.learn.likeness;

import dev.weir.learn.example.Wanted;
import dev.weir.recipe.value.Draft;
import dev.weir.recipe.value.NumberReader;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An earlier value, prepared so that all the texts of a page can be compared with it quickly. */
public final class OldValue {
  /** The {@link #rarity} of a whole sentence. */
  public static final double RAREST = 1.4;

  private static final Pattern NOT_WORD = Pattern.compile("[^\\p{L}\\p{N}]+");
  private static final Pattern FIGURE =
      Pattern.compile("-?\\d(?:[\\d.,’]|\\p{Zs}(?=\\d{3}))*(?<=\\d)");
  private static final Pattern ORIGIN = Pattern.compile("^(?:https?:)?//[^/]*|^(?:\\.{0,2}/)+|#.*");
  private static final Pattern ADDRESS =
      Pattern.compile("[^\\s/?]*+[/?]\\S*+|\\S+\\.\\p{Alpha}{3,4}");
  private static final int LONGEST_FIGURE = 40;

  /** Two long texts are compared by their starts, so that the work has a bound. */
  private static final int COMPARED = 4000;

  /** So many letters, such as those of "Written by", may stand beside even a short value. */
  private static final int AFFIX = 10;

  private final String text;
  private final String key;
  private final Set<String> words;
  private final List<String> locales;
  private final @Nullable BigDecimal number;

  /** A text without these cannot spell the number, which is far quicker to see than to read it. */
  private final String significantDigits;

  private final @Nullable Moment moment;

  /** The locales are those in which to read numbers and dates, the likeliest first. */
  public OldValue(String text, List<String> locales) {
    this.text = text;
    this.locales = locales;
    key = key(text);
    words = words(text);
    moment = Moment.in(text, locales);
    number = numbers(text).findFirst().orElse(null);
    significantDigits =
        number == null ? "" : number.stripTrailingZeros().unscaledValue().abs().toString();
  }

  /** A text without its case, spaces and punctuation, except for what stands between digits. */
  public static String key(String text) {
    return Wanted.fold(start(text));
  }

  /** Whether the text looks like a link, absolute or relative. */
  public static boolean isAddress(String text) {
    return ADDRESS.matcher(text).matches() && text.chars().anyMatch(Character::isLetter);
  }

  /**
   * The end of a link's path, which its relative and absolute spellings share. Other texts stay.
   */
  public static String addressKey(String link) {
    if (!isAddress(link)) {
      return link;
    }
    String path = path(link).replaceFirst("/(?:index\\.\\w+)?$", "");
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /** How unlikely it is that a page shows this value by chance: 0.2 for "no", and 1 for a name. */
  public double rarity() {
    double size = key.codePoints().mapToDouble(OldValue::information).sum();
    return size <= 10 ? Math.max(0.2, size / 10) : Math.min(RAREST, 1 + (size - 10) / 100);
  }

  private static double information(int character) {
    return Character.isIdeographic(character) ? 3 : Character.isDigit(character) ? 2 : 1;
  }

  public Sameness compare(String other) {
    if (text.equals(other)) {
      return Sameness.EXACT;
    } else if (other.isEmpty() || other.length() > 3 * text.length() + 100) {
      return Sameness.OTHER;
    } else if (moment != null) {
      Moment now = Moment.in(other, locales);
      return now == null ? Sameness.OTHER : moment.compare(now);
    } else if (number != null) {
      return compareNumber(number, other);
    } else if (isAddress(text) && isAddress(other)) {
      return isSameAddress(other) ? Sameness.RESPELLED : Sameness.OTHER;
    }
    return compareWords(other);
  }

  private Sameness compareNumber(BigDecimal old, String other) {
    if (other.length() > LONGEST_FIGURE || !digits(other).contains(significantDigits)) {
      return Sameness.OTHER;
    } else if (numbers(other).anyMatch(now -> now.compareTo(old) == 0)) {
      return Sameness.RESPELLED;
    }
    boolean holdsIt =
        FIGURE
            .matcher(other)
            .results()
            .flatMap(figure -> numbers(figure.group()))
            .anyMatch(now -> now.compareTo(old) == 0);
    return holdsIt ? Sameness.NEAR : Sameness.OTHER;
  }

  private static String digits(String text) {
    StringBuilder digits = new StringBuilder();
    text.chars().filter(Character::isDigit).forEach(one -> digits.append(Character.digit(one, 10)));
    return digits.toString();
  }

  private Stream<BigDecimal> numbers(String figure) {
    if (figure.length() > LONGEST_FIGURE || !FIGURE.matcher(figure).find()) {
      return Stream.empty();
    }
    // Weir writes numbers as English does, so that reading comes first.
    return Stream.concat(Stream.of("en"), locales.stream())
        .map(locale -> NumberReader.of(locale, "").read(figure))
        .flatMap(
            read ->
                read instanceof Draft.Known known && known.value().isNumber()
                    ? Stream.of(known.value().decimalValue())
                    : Stream.empty());
  }

  private boolean isSameAddress(String other) {
    String before = "/" + path(text);
    String now = "/" + path(other);
    return before.endsWith(now) || now.endsWith(before);
  }

  private Sameness compareWords(String other) {
    String now = key(other);
    if (key.equals(now) && !key.isEmpty()) {
      return Sameness.RESPELLED;
    }
    int shorter = Math.min(key.length(), now.length());
    int longer = Math.max(key.length(), now.length());
    boolean isClose =
        (shorter >= 2 * AFFIX ? 3 : 2) * shorter >= longer
            || (shorter == key.length() && longer - shorter <= AFFIX);
    if (shorter < 4 || !isClose) {
      return Sameness.OTHER;
    }
    double overlap = words.size() < 4 ? 0 : Words.overlap(words, words(other));
    if (words.size() >= 15 && overlap >= 0.85) {
      return Sameness.EDITED;
    }
    return overlap >= 0.75 || now.contains(key) || key.contains(now)
        ? Sameness.NEAR
        : Sameness.OTHER;
  }

  private static String path(String link) {
    return ORIGIN.matcher(link.strip()).replaceAll("").replaceFirst("^/", "");
  }

  private static Set<String> words(String text) {
    return NOT_WORD.splitAsStream(start(text).toLowerCase(Locale.ROOT)).collect(Collectors.toSet());
  }

  private static String start(String text) {
    return text.substring(0, Math.min(text.length(), COMPARED));
  }
}

package dev.weir.recipe.value;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.document.text.JsonNumbers;
import dev.weir.event.Reason;
import dev.weir.event.UserObject;
import java.math.BigDecimal;
import java.text.DecimalFormatSymbols;
import java.util.Currency;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads numbers as one locale writes them, and refuses whatever it would have to guess at. */
public final class NumberReader {
  private static final int MAX_LENGTH = 300;
  private static final String SPACE = "[\\s\\p{Zs}]";

  /** Written like codes, though ISO 4217 has others for them. */
  private static final Set<String> EVERYDAY_CODES = Set.of("RMB", "LEI");

  /** Before a sign that follows the number, as in 5M€, these multiply it. */
  private static final Pattern SCALED =
      Pattern.compile("(?:[KMBGT]|MM|MN|BN|MD|MIO|MRD|MDS|MLN|TSD)\\p{Sc}");

  /** Signs for a part of a currency's unit: cents, mills and pfennigs. */
  private static final Pattern MINOR = Pattern.compile("(?:US)?[¢￠₥₰]");

  /** Marks with no width, as for the direction of writing around an Arabic price. */
  private static final Pattern UNSEEN = Pattern.compile("\\p{Cf}");

  private static final Pattern SPACES = Pattern.compile(SPACE + "+");

  private final String name;
  private final Pattern pattern;

  /** Matches no currency at all, or one that goes with this locale's separators. */
  private final Pattern usual;

  private NumberReader(String name, char point, String group, String ownCurrency, boolean lakhs) {
    this.name = name;
    String usual = "[A-Z]{0,3}\\p{Sc}|[A-Z]{3}|" + ownCurrency;
    this.usual = Pattern.compile(usual + "|");
    String currency = usual + "|" + Currencies.FOREIGN;
    String grouped =
        "(?!0)\\p{Nd}{1,3}(?:"
            + group
            + "\\p{Nd}{"
            + (lakhs ? "2,3" : "3")
            + "})*"
            + group
            + "\\p{Nd}{3}";
    pattern =
        Pattern.compile(
            "_*(?<sign>[-+\u2212])?_*(?<before>¤|R)?_*(?<late>[-+\u2212])?"
                    .replace("_", SPACE)
                    .replace("¤", currency)
                + "(?<whole>"
                + grouped
                + "|\\p{Nd}*)(?:"
                + Pattern.quote(String.valueOf(point))
                // A dash in place of the fraction, as in 1 299,- Kč, says that there is none.
                + "(?:(?<fraction>\\p{Nd}+)|[-–—]{1,2}))?"
                + "(?<exponent>[eE][-+]?\\d{1,3})?"
                + "_*(?<after>¤)?_*".replace("_", SPACE).replace("¤", currency));
  }

  /** Finding a language's currencies takes a tenth of a second, so each reader is made once. */
  private static final Cache<String, NumberReader> BY_TAG =
      Caffeine.newBuilder().maximumSize(64).executor(Runnable::run).build();

  public static NumberReader of(String tag, String place) {
    return BY_TAG.get(tag, absent -> make(tag, place));
  }

  private static NumberReader make(String tag, String place) {
    Locale locale = Locales.of(tag, place);
    DecimalFormatSymbols symbols = DecimalFormatSymbols.getInstance(locale);
    char separator = symbols.getGroupingSeparator();
    String group =
        Character.isSpaceChar(separator)
            ? SPACE
            : separator == '’' ? "['’]" : Pattern.quote(String.valueOf(separator));
    boolean lakhs = locale.getCountry().equals("IN") || locale.getLanguage().equals("hi");
    return new NumberReader(
        tag, symbols.getDecimalSeparator(), group, Currencies.of(locale), lakhs);
  }

  public Draft read(String text) {
    return read(text, false);
  }

  /** Reads a whole number of 64 bits. */
  public Draft readInteger(String text) {
    return read(text, true);
  }

  /** The number, if it is whole and has at most 64 bits; else a problem that quotes the text. */
  public static Draft integer(BigDecimal number, String text) {
    try {
      return new Draft.Known(JsonNumbers.json(BigDecimal.valueOf(number.longValueExact())));
    } catch (ArithmeticException e) {
      return problem(
          text,
          number.stripTrailingZeros().scale() > 0
              ? "is not a whole number; use as: number"
              : "is past the 64 bits of an integer; use as: number or as: text");
    }
  }

  private static Draft problem(String text, String why) {
    return new Draft.Broken(Reason.EXTRACT_ERROR, "'" + UserObject.shorten(text) + "' " + why);
  }

  private Draft read(String text, boolean whole) {
    Matcher match =
        pattern.matcher(
            SPACES.matcher(UNSEEN.matcher(text).replaceAll("").strip()).replaceAll(" "));
    if (text.length() > MAX_LENGTH || !match.matches() || !isWellFormed(match)) {
      return problem(
          text,
          "is not a number in the locale %s; set locale, or cut the number out with regex"
              .formatted(name));
    } else if (whole && mayBeThousands(match)) {
      return problem(
          text,
          "has a fraction in the locale %s, but may mean thousands; set locale, or use as: number"
              .formatted(name));
    }
    String sign = part(match, "sign") + part(match, "late");
    BigDecimal number =
        new BigDecimal(
            "0"
                + match.group("whole").replaceAll("\\P{Nd}", "")
                + "."
                + part(match, "fraction")
                + part(match, "exponent"));
    if (MINOR.matcher(part(match, "after")).matches()) {
      number = number.scaleByPowerOfTen(part(match, "after").endsWith("₥") ? -3 : -2);
    }
    number = sign.isEmpty() || sign.equals("+") ? number : number.negate();
    return whole ? integer(number, text) : new Draft.Known(JsonNumbers.json(number));
  }

  /** Where a whole number is expected, 1.000 is more likely a thousand than one. */
  private static boolean mayBeThousands(Matcher match) {
    return part(match, "fraction").length() == 3
        && match.group("exponent") == null
        && match.group("whole").matches("(?!0)\\p{Nd}{1,3}");
  }

  private boolean isWellFormed(Matcher match) {
    String before = part(match, "before");
    String after = part(match, "after");
    boolean foreign = !usual.matcher(before).matches() || !usual.matcher(after).matches();
    return !(match.group("whole") + part(match, "fraction")).isEmpty()
        && (match.group("sign") == null || match.group("late") == null)
        // To a shop, -,99 is 99 cents.
        && !(match.group("whole").isEmpty() && match.group().contains("-,"))
        // Where Rp 15.000 is written, the point may well part the thousands.
        && !(foreign && part(match, "fraction").length() == 3)
        // In front, ¢ is also written for the colón and the cedi.
        && !MINOR.matcher(before).matches()
        && (before.isEmpty() || !MINOR.matcher(after).matches())
        // A shop that writes 0.99¢ means 99 cents, and a power company does not.
        && !(MINOR.matcher(after).matches()
            && match.group("whole").matches("0?")
            && part(match, "fraction").length() == 2)
        && !SCALED.matcher(after).matches()
        && isCurrency(before)
        && isCurrency(after);
  }

  /** Three capitals count only if they are a currency's code. */
  private static boolean isCurrency(String sign) {
    if (sign.length() != 3
        || EVERYDAY_CODES.contains(sign)
        || !sign.chars().allMatch(c -> c >= 'A' && c <= 'Z')) {
      return true;
    }
    try {
      return Currency.getInstance(sign) != null;
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  private static String part(Matcher match, String group) {
    return Objects.requireNonNullElse(match.group(group), "");
  }
}

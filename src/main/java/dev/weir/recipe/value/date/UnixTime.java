package dev.weir.recipe.value.date;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The units in which APIs count the time since 1970. Each has a name for the key {@code format}.
 */
enum UnixTime {
  SECONDS("epochSeconds", 3),
  MILLIS("epochMillis", 0);

  private static final Pattern COUNT = Pattern.compile("-?\\d{1,15}(?:\\.\\d+)?");

  /** Both sizes span the years 2001 to 2286. In the other unit they would be far from those. */
  private static final Pattern USUAL = Pattern.compile("[1-9]\\d{9}(\\d{3})?(?:\\.\\d+)?");

  /** Such as 2024030510, which as seconds would lie in 2034. */
  private static final Pattern DAY_AND_HOUR =
      Pattern.compile("(?:19|20)\\d\\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\\d|3[01])(?:[01]\\d|2[0-3])");

  private final String format;
  private final int digitsToMillis;

  UnixTime(String format, int digitsToMillis) {
    this.format = format;
    this.digitsToMillis = digitsToMillis;
  }

  static @Nullable UnixTime named(@Nullable String format) {
    return SECONDS.format.equals(format) ? SECONDS : MILLIS.format.equals(format) ? MILLIS : null;
  }

  static boolean isCount(String text) {
    return COUNT.matcher(text).matches();
  }

  /** The unit that the size of a count shows. Throws {@link AmbiguousDateException} if none. */
  static UnixTime of(String count) {
    if (!USUAL.matcher(count).matches() || DAY_AND_HOUR.matcher(count).matches()) {
      throw new AmbiguousDateException(
          "is a number that may mean several times; give a format, such as epochSeconds, epochMillis or yyyyMMdd");
    }
    return count.length() == 10 || count.charAt(10) == '.' ? SECONDS : MILLIS;
  }

  /** Null if the text is no count. */
  @Nullable Instant read(String text) {
    if (!isCount(text)) {
      return null;
    }
    BigDecimal millis = new BigDecimal(text).movePointRight(digitsToMillis);
    return Instant.ofEpochMilli(millis.setScale(0, RoundingMode.FLOOR).longValueExact());
  }
}

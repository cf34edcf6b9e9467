package dev.weir.learn.likeness;

import dev.weir.recipe.value.Draft;
import dev.weir.recipe.value.date.DateForm;
import dev.weir.recipe.value.date.DateReader;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The date in a text, read so that two spellings of it can be compared.
 *
 * @param time the hour and minute as written, or empty
 * @param instant null unless the text gives a time with its offset
 */
record Moment(String day, String time, @Nullable Instant instant) {
  private static final int LONGEST = 60;
  private static final Pattern YEAR = Pattern.compile("(?<!\\d)(?:19|20)\\d\\d(?!\\d)");

  /**
   * Cuts a day out of a text that the reader refuses whole, such as "Posted 5 May 2024 at noon".
   */
  private static final Pattern DAY =
      Pattern.compile(
          "(\\d{4})[-./年](\\d\\d?)[-./月](\\d\\d?)|\\d\\d?\\.? \\p{L}{3,}\\.? \\d{4}"
              + "|\\p{L}{3,}\\.? \\d\\d?(?:st|nd|rd|th)?,? \\d{4}");

  private static final Pattern TIME =
      Pattern.compile("(?i)(\\d\\d?)[:時](\\d\\d)(?: ?([ap])\\.?m)?");

  static @Nullable Moment in(String text, List<String> locales) {
    if (text.length() < 8 || text.length() > LONGEST || !YEAR.matcher(text).find()) {
      return null;
    }
    Moment whole = read(text, locales);
    Matcher day = DAY.matcher(text);
    if (whole != null || !day.find()) {
      return whole;
    }
    String iso = "%s-%2s-%2s".formatted(day.group(1), day.group(2), day.group(3)).replace(' ', '0');
    Moment cut = read(day.group(1) != null ? iso : day.group(), locales);
    return cut == null ? null : new Moment(cut.day, timeIn(text.substring(day.end())), null);
  }

  private static String timeIn(String text) {
    Matcher time = TIME.matcher(text);
    if (!time.find()) {
      return "";
    }
    int hour = Integer.parseInt(time.group(1));
    String half = time.group(3);
    hour = half == null ? hour : hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0);
    return String.format(Locale.ROOT, "%02d:%s", hour, time.group(2));
  }

  private static @Nullable Moment read(String text, List<String> locales) {
    for (String locale : List.of(locales.get(0), "en")) {
      DateReader reader =
          new DateReader(
              Locale.forLanguageTag(locale), null, new DateForm(DateForm.Kind.DATE, null));
      if (reader.read(text) instanceof Draft.Known known && known.value().asText().length() >= 10) {
        String iso = known.value().asText();
        String time = iso.length() >= 16 ? iso.substring(11, 16) : "";
        return new Moment(iso.substring(0, 10), time, instant(iso));
      }
    }
    return null;
  }

  private static @Nullable Instant instant(String iso) {
    try {
      return OffsetDateTime.parse(iso).toInstant().truncatedTo(ChronoUnit.MINUTES);
    } catch (DateTimeParseException noOffset) {
      return null;
    }
  }

  /** A time with no offset, and another on its day with the same odd minutes, are one instant. */
  private boolean isInOtherZone(Moment other) {
    return (instant == null) != (other.instant == null)
        && day.equals(other.day)
        && time.matches("..:(?!00|30)..")
        && other.time.endsWith(time.substring(2));
  }

  Sameness compare(Moment other) {
    if ((instant != null && instant.equals(other.instant))
        || (day.equals(other.day) && time.equals(other.time))
        || isInOtherZone(other)) {
      return Sameness.RESPELLED;
    }
    return day.equals(other.day) ? Sameness.NEAR : Sameness.OTHER;
  }
}

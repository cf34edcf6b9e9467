package dev.weir.value;

import static java.time.temporal.ChronoField.*;

import dev.weir.event.Reason;
import dev.weir.event.UserObject;
import java.time.*;
import java.time.format.*;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.*;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads dates into ISO 8601, and refuses whatever it would have to guess at. It keeps the page's
 * own offset. Thread-safe.
 */
public final class DateReader {
  private static final int MAX_LENGTH = 200;

  /** With a space for the T, and an offset in any of its spellings. */
  private static final Pattern ISO =
      Pattern.compile(
          "(?i)(\\d{4}-\\d\\d-\\d\\d)(?:[T ](\\d\\d:\\d\\d(?::\\d\\d(?:[.,]\\d{1,9})?)?) ?(Z|UTC|GMT|[-+]\\d\\d(?::?\\d\\d)?)?)?");

  /** For the {@code datetime} attribute, which is never in the page's own format. */
  public static final DateReader STANDARD = new DateReader(Locale.ENGLISH, null);

  private final Locale locale;
  private final @Nullable String format;
  private final DateTimeFormatter formatter;

  /**
   * Throws an {@link IllegalArgumentException} if the format is no pattern of {@code java.time}.
   */
  public DateReader(Locale locale, @Nullable String format) {
    this.locale = locale;
    this.format = format;
    // Strict reading has no year for the letter y without an era.
    formatter =
        new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendPattern(format == null ? "uuuuMMdd'T'HHmmss[X]" : format)
            .parseDefaulting(ERA, 1)
            .toFormatter(locale)
            .withResolverStyle(ResolverStyle.STRICT);
  }

  public Draft read(String given) {
    String text = given.length() > MAX_LENGTH ? "" : given.replaceAll("[\\s\\p{Zs}]+", " ").strip();
    TemporalAccessor date;
    try {
      date = format != null ? byFormat(text) : withoutFormat(text);
    } catch (DateTimeException impossible) {
      date = null;
    }
    if (date != null) {
      return Drafts.text(
          date instanceof LocalDateTime
              ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(date)
              : date instanceof OffsetDateTime
                  ? DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(date)
                  : date.toString());
    }
    String why =
        format != null
            ? "is not a whole date in the format " + format
            : text.matches("\\d{1,4}([-/.]) ?\\d{1,2}\\1 ?\\d{1,4}\\b.*")
                    && !ISO.matcher(text).matches()
                ? "is all numbers, whose order Weir does not guess; give a format, such as dd/MM/yyyy or MM/dd/yyyy"
                : "is not a date in the locale "
                    + locale.toLanguageTag()
                    + "; set locale or format, or cut the date out with regex";
    return new Draft.Broken(Reason.EXTRACT_ERROR, "'" + UserObject.shorten(given) + "' " + why);
  }

  private @Nullable TemporalAccessor withoutFormat(String text) {
    Matcher iso = ISO.matcher(text);
    if (iso.matches()) {
      LocalDate day = LocalDate.parse(iso.group(1));
      return iso.group(2) == null
          ? day
          : WrittenDate.at(
              day.atTime(LocalTime.parse(iso.group(2).replace(',', '.'))), iso.group(3));
    } else if (text.matches("\\d{8}T.*")) {
      return byFormat(text);
    } else if (text.matches("[12]\\d{3}-\\d\\d")) {
      return YearMonth.parse(text);
    }
    return WrittenDate.in(locale).read(text);
  }

  /** Null if the pattern leaves a part open, as {@code hh} does without AM or PM. */
  private @Nullable TemporalAccessor byFormat(String text) {
    TemporalAccessor parts = formatter.parse(text);
    LocalDate day = parts.query(TemporalQueries.localDate());
    LocalTime time = parts.query(TemporalQueries.localTime());
    if (day != null
        && time != null
        && format != null
        && format.replaceAll("'[^']*'", "").matches(".*[zv].*")) {
      return WrittenDate.in(locale)
          .inZoneOf(text, day.atTime(time)); // Java would take BST for Bougainville's.
    } else if (day != null && time != null) {
      return parts.query(TemporalQueries.zone()) == null
          ? day.atTime(time)
          : ZonedDateTime.from(parts).toOffsetDateTime();
    } else if (Stream.of(HOUR_OF_DAY, HOUR_OF_AMPM, MINUTE_OF_HOUR, SECOND_OF_MINUTE)
        .anyMatch(parts::isSupported)) {
      return null;
    }
    return day != null ? day : parts.isSupported(DAY_OF_MONTH) ? null : YearMonth.from(parts);
  }
}

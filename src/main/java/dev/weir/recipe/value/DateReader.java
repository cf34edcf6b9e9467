package dev.weir.recipe.value;

import dev.weir.event.Reason;
import dev.weir.event.UserObject;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.chrono.Chronology;
import java.time.chrono.IsoChronology;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads dates into ISO 8601, and refuses whatever it would have to guess at. It keeps the page's
 * own offset. Thread-safe.
 */
public final class DateReader {
  private static final int MAX_LENGTH = 200;

  /** With a space for the T, and a zone in any of its spellings. */
  private static final Pattern ISO =
      Pattern.compile(
          "(?i)(\\d{4})-(\\d\\d)-(\\d\\d)(?:[T ](\\d\\d:\\d\\d(?::\\d\\d(?:[.,]\\d{1,9})?)?)"
              + " ?\\(?(?<zone>%s|%s)?(?:(?<=\\d) \\(?(?:%2$s))?\\)?)?"
                  .formatted(Zones.OFFSET, Zones.NAME));

  private static final Pattern OTHER_DIGIT = Pattern.compile("[\\p{Nd}&&[^0-9]]");

  /** From one time of day to a later one, as in {@code 10:00-12:00}, which is no offset. */
  private static final Pattern SPAN =
      Pattern.compile(".{10} (\\d\\d:\\d\\d) ?-(\\d\\d(?::\\d\\d)?)");

  /** For the {@code datetime} attribute, which is never in the page's own format. */
  public static final DateReader STANDARD = new DateReader(Locale.ENGLISH, null);

  private final Locale locale;
  private final @Nullable String format;
  private final DatePattern pattern;

  /**
   * Throws an {@link IllegalArgumentException} if the format is no pattern of {@code java.time}.
   */
  public DateReader(Locale locale, @Nullable String format) {
    this.locale = locale;
    this.format = format;
    pattern = new DatePattern(format == null ? "uuuuMMdd'T'HHmmss[X]" : format, locale);
  }

  public Draft read(String given) {
    String text =
        given.length() > MAX_LENGTH
            ? ""
            : OTHER_DIGIT
                .matcher(given.replaceAll("[\\s\\p{Zs}]+", " ").replace('−', '-').strip())
                .replaceAll(digit -> "" + Character.digit(digit.group().codePointAt(0), 10));
    TemporalAccessor date;
    try {
      date = format != null ? pattern.read(text) : withoutFormat(text);
    } catch (DateTimeException impossible) {
      date = null;
    } catch (AmbiguousDateException unsure) {
      return problem(given, String.valueOf(unsure.getMessage()));
    }
    if (date == null) {
      return problem(given, whyNot(text));
    }
    return Drafts.text(
        date instanceof LocalDateTime
            ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(date)
            : date instanceof OffsetDateTime
                ? DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(date)
                : date.toString());
  }

  private static Draft problem(String given, String why) {
    return new Draft.Broken(Reason.EXTRACT_ERROR, "'" + UserObject.shorten(given) + "' " + why);
  }

  private String whyNot(String text) {
    if (format != null) {
      return "is not a whole date in the format " + format;
    }
    return text.matches("\\d{1,4}([-/.]) ?\\d{1,2}\\1 ?\\d{1,4}\\b.*")
            && !ISO.matcher(text).lookingAt()
        ? "is all numbers, whose order Weir does not guess; give a format, such as dd/MM/yyyy or MM/dd/yyyy"
        : "is not a date in the locale %s; set locale or format, or cut the date out with regex"
            .formatted(locale.toLanguageTag());
  }

  private @Nullable TemporalAccessor withoutFormat(String text) {
    Matcher iso = ISO.matcher(text);
    Matcher span = SPAN.matcher(text);
    if (span.matches() && span.group(2).compareTo(span.group(1)) > 0) {
      throw new AmbiguousDateException("may be a span of time; cut out its start with regex");
    } else if (iso.matches()) {
      LocalDate day = day(iso);
      if (iso.group(4) == null) {
        return day;
      }
      LocalDateTime time = day.atTime(LocalTime.parse(iso.group(4).replace(',', '.')));
      String zone = iso.group("zone");
      return zone == null ? time : time.atOffset(Zones.offsetOf(zone, locale));
    } else if (iso.lookingAt()) {
      return WrittenDate.in(locale).timeOn(day(iso), text.substring(iso.end(3)));
    } else if (text.matches("\\d{8}T.*")) {
      return pattern.read(text);
    } else if (text.matches("[12]\\d{3}-\\d\\d")) {
      return new DatePattern("uuuu-MM", locale).read(text);
    }
    return WrittenDate.in(locale).read(text);
  }

  /** Sites also write the years of their own calendar in this form, beside true ISO dates. */
  private LocalDate day(Matcher iso) {
    int year = Integer.parseInt(iso.group(1));
    Chronology calendar =
        year >= 1900 && year <= 2200 ? IsoChronology.INSTANCE : Calendars.of(iso.group(1), locale);
    LocalDate day =
        LocalDate.from(
            calendar.date(year, Integer.parseInt(iso.group(2)), Integer.parseInt(iso.group(3))));
    // Only programs write the T, and they keep to the Gregorian calendar in a year that fits it.
    Calendars.checkYear(day.getYear(), locale, year < 1900 || !iso.group().matches(".{10}T.*"));
    return day;
  }
}

package dev.weir.recipe.value.date;

import dev.weir.event.Reason;
import dev.weir.event.UserObject;
import dev.weir.recipe.value.Draft;
import dev.weir.recipe.value.Drafts;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.chrono.Chronology;
import java.time.chrono.IsoChronology;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads dates into a {@link DateForm}, and refuses whatever it would have to guess at. Thread-safe.
 */
public final class DateReader {
  private static final int MAX_LENGTH = 200;
  private static final String COMPACT = "uuuuMMdd'T'HHmmss[X]";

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

  private final Locale locale;
  private final @Nullable String format;
  private final DateForm form;
  private final @Nullable UnixTime unit;
  private final DatePattern pattern;

  /**
   * Throws an {@link IllegalArgumentException} if the format is neither a pattern of {@code
   * java.time} nor the name of a {@link UnixTime}.
   */
  public DateReader(Locale locale, @Nullable String format, DateForm form) {
    this.locale = locale;
    this.format = format;
    this.form = form;
    unit = UnixTime.named(format);
    pattern = new DatePattern(format == null || unit != null ? COMPACT : format, locale);
  }

  public Draft read(String given) {
    ZoneId zone = form.zone();
    String text = zone == null ? tidy(given) : Zones.withoutNameOf(zone, tidy(given));
    if (format != null && format.contains("z") && !text.equals(tidy(given))) {
      return problem(given, "has a name that several time zones share; cut it off with regex");
    }
    try {
      TemporalAccessor date = parse(format == null ? text : tidy(given));
      return date == null ? problem(given, whyNot(text)) : written(date, given);
    } catch (AmbiguousDateException unsure) {
      return problem(given, String.valueOf(unsure.getMessage()));
    }
  }

  /**
   * Reads a {@code datetime} attribute, which is never in the page's own locale or format. Null if
   * it holds no date. A date that says too little for the form is a problem.
   */
  public @Nullable Draft readAttribute(String given) {
    DateReader standard = new DateReader(Locale.ENGLISH, null, form);
    try {
      TemporalAccessor date = standard.parse(tidy(given));
      return date == null ? null : written(date, given);
    } catch (AmbiguousDateException unsure) {
      return null;
    }
  }

  private static String tidy(String given) {
    return given.length() > MAX_LENGTH
        ? ""
        : OTHER_DIGIT
            .matcher(given.replaceAll("[\\s\\p{Zs}]+", " ").replace('−', '-').strip())
            .replaceAll(digit -> "" + Character.digit(digit.group().codePointAt(0), 10));
  }

  /** Null if it is no date. Throws {@link AmbiguousDateException}. */
  private @Nullable TemporalAccessor parse(String text) {
    try {
      return unit != null
          ? unit.read(text)
          : format != null ? pattern.read(text) : withoutFormat(text);
    } catch (DateTimeException impossible) {
      return null;
    }
  }

  private Draft written(TemporalAccessor date, String given) {
    try {
      return Drafts.text(form.write(date));
    } catch (AmbiguousDateException unsure) {
      return problem(given, String.valueOf(unsure.getMessage()));
    }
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
    } else if (form.kind() != DateForm.Kind.DATE && UnixTime.isCount(text)) {
      return UnixTime.of(text).read(text);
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

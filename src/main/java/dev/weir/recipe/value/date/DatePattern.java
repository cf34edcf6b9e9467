package dev.weir.recipe.value.date;

import static java.time.temporal.ChronoField.DAY_OF_MONTH;
import static java.time.temporal.ChronoField.ERA;
import static java.time.temporal.ChronoField.HOUR_OF_AMPM;
import static java.time.temporal.ChronoField.HOUR_OF_DAY;
import static java.time.temporal.ChronoField.MINUTE_OF_HOUR;
import static java.time.temporal.ChronoField.MONTH_OF_YEAR;
import static java.time.temporal.ChronoField.SECOND_OF_MINUTE;
import static java.time.temporal.ChronoField.YEAR;
import static java.time.temporal.ChronoField.YEAR_OF_ERA;

import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.chrono.Chronology;
import java.time.chrono.IsoChronology;
import java.time.chrono.JapaneseChronology;
import java.time.chrono.ThaiBuddhistChronology;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a date by a pattern of {@code java.time}. Where Java would guess, at the century of a short
 * year and at a zone's name, Weir's own rules apply. Thread-safe.
 */
final class DatePattern {
  /** Stands for the zone, in the text and in the formatter, since {@link Zones} reads that. */
  private static final String ZONE_MARK = "\uE000";

  private static final Pattern ZONE =
      Pattern.compile("(?i)(?<!\\p{L})(?:" + Zones.OFFSET + "|" + Zones.NAME + ")(?![\\p{L}\\d])");
  private static final Pattern RUN = Pattern.compile("'[^']*'|([a-zA-Z])\\1*");

  /** Two digits are a year from this one on. Those up to {@link #FIRST_SURE} may be 100 later. */
  private static final int SHORT_BASE = 1950;

  private static final int FIRST_SURE = 1969;

  private final String pattern;
  private final Locale locale;
  private final String letters;
  private final Map<Chronology, DateTimeFormatter> formatters = new ConcurrentHashMap<>();

  /** Throws an {@link IllegalArgumentException} if it is no pattern. */
  DatePattern(String pattern, Locale locale) {
    new DateTimeFormatterBuilder().appendPattern(pattern);
    this.pattern = pattern;
    this.locale = locale;
    letters = pattern.replaceAll("'[^']*'", " ");
  }

  private DateTimeFormatter formatter(Chronology calendar) {
    DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
    int from = 0;
    for (Matcher run = RUN.matcher(pattern); run.find(); ) {
      boolean zone = run.group().matches("z+|v+");
      if (zone || run.group().matches("yy|uu")) {
        builder.appendPattern(pattern.substring(from, run.start()).replaceFirst("p+$", ""));
        from = run.end();
        if (zone) {
          builder.appendLiteral(ZONE_MARK);
        } else {
          builder.appendValueReduced(YEAR_OF_ERA, 2, 2, shortBase(calendar));
        }
      }
    }
    builder.appendPattern(pattern.substring(from));
    // Strict reading has no year for the letter y without an era. Japan has no usual one.
    if (!calendar.equals(JapaneseChronology.INSTANCE)) {
      builder.parseDefaulting(ERA, 1);
    }
    return builder
        .toFormatter(locale)
        .withChronology(calendar)
        .withResolverStyle(ResolverStyle.STRICT);
  }

  private static int shortBase(Chronology calendar) {
    return calendar.equals(IsoChronology.INSTANCE)
        ? SHORT_BASE
        : calendar.equals(ThaiBuddhistChronology.INSTANCE)
            ? 2500
            : calendar.getId().startsWith("Hijrah") ? 1400 : 1;
  }

  /**
   * Null if the pattern leaves a part open, as {@code hh} does without AM or PM. Throws a {@link
   * DateTimeException} if the text does not fit, or {@link AmbiguousDateException}.
   */
  @Nullable TemporalAccessor read(String text) {
    Chronology calendar = Calendars.of(text, locale);
    DateTimeFormatter formatter = formatters.computeIfAbsent(calendar, this::formatter);
    if (letters.matches("(?s).*[zv].*")) {
      Matcher zone = ZONE.matcher(text);
      for (int at = 0; at < text.length() && zone.find(at); at = zone.start() + 1) {
        String marked = text.substring(0, zone.start()) + ZONE_MARK + text.substring(zone.end());
        if (fits(formatter, marked)) {
          return dateOf(formatter.parse(marked), calendar, zone.group());
        }
      }
    }
    return dateOf(formatter.parse(text), calendar, null);
  }

  private static boolean fits(DateTimeFormatter formatter, String text) {
    ParsePosition end = new ParsePosition(0);
    return formatter.parseUnresolved(text, end) != null && end.getIndex() == text.length();
  }

  private @Nullable TemporalAccessor dateOf(
      TemporalAccessor parts, Chronology calendar, @Nullable String zone) {
    LocalDate day = parts.query(TemporalQueries.localDate());
    LocalTime time = parts.query(TemporalQueries.localTime());
    if (time == null
        && Stream.of(HOUR_OF_DAY, HOUR_OF_AMPM, MINUTE_OF_HOUR, SECOND_OF_MINUTE)
            .anyMatch(parts::isSupported)) {
      return null;
    } else if (day == null) {
      YearMonth month =
          time != null || parts.isSupported(DAY_OF_MONTH) ? null : monthOf(parts, calendar);
      if (month != null) {
        checkYear(month.getYear(), calendar);
      }
      return month;
    }
    checkYear(day.getYear(), calendar);
    return time == null ? day : inZone(day.atTime(time), parts, zone);
  }

  /** Null in a calendar whose months are not the Gregorian ones. */
  private static @Nullable YearMonth monthOf(TemporalAccessor parts, Chronology calendar) {
    return calendar.getId().startsWith("Hijrah") || !parts.isSupported(YEAR)
        ? null
        : YearMonth.from(
            LocalDate.from(calendar.date(parts.get(YEAR), parts.get(MONTH_OF_YEAR), 1)));
  }

  private void checkYear(int year, Chronology calendar) {
    boolean iso = calendar.equals(IsoChronology.INSTANCE);
    if (letters.matches("(?s).*(?<![yu])(yy|uu)(?![yu]).*") && (year < 2050 || !iso)) {
      Calendars.checkShortYear(calendar, locale);
      if (iso && year >= SHORT_BASE && year < FIRST_SURE) {
        throw new AmbiguousDateException(
            "has a year of two digits that may be " + year + " or " + (year + 100));
      }
    }
    if (year < 1000 && !(iso && letters.contains("G"))) {
      throw Calendars.otherCalendar();
    }
    Calendars.checkYear(year, locale, iso && !letters.matches("(?s).*(MMM|LLL).*"));
  }

  /** An offset counts before a name beside it. */
  private TemporalAccessor inZone(
      LocalDateTime time, TemporalAccessor parts, @Nullable String name) {
    ZoneOffset offset = parts.query(TemporalQueries.offset());
    ZoneId region = parts.query(TemporalQueries.zoneId());
    if (offset != null) {
      return time.atOffset(offset);
    } else if (region == null) {
      return name == null ? time : time.atOffset(Zones.offsetOf(name, locale));
    }
    List<ZoneOffset> valid = region.getRules().getValidOffsets(time);
    if (valid.size() != 1) {
      throw new AmbiguousDateException(
          "lies in the hour in which the clocks of " + region + " change");
    }
    return time.atOffset(valid.get(0));
  }
}

package dev.weir.recipe.value.date;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.*;
import java.time.chrono.IsoChronology;
import java.time.chrono.ThaiBuddhistChronology;
import java.time.format.*;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.*;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a date whose month is a word, as one locale or RFC 822 writes it. The order of the parts
 * does not matter, since a year has four digits. Every word must be accounted for, so other text is
 * never taken for a date. Thread-safe.
 */
final class WrittenDate {
  private static final Cache<Locale, WrittenDate> BY_LOCALE =
      Caffeine.newBuilder().maximumSize(64).executor(Runnable::run).build();

  /**
   * A bare minus needs a space before it and no colon after it, since 10:00-11:00 is a span of
   * time.
   */
  private static final String ZONE = "(?!-)" + Zones.OFFSET + "|(?<= )-\\d{4}|" + Zones.NAME;

  private static final Pattern TIME =
      Pattern.compile(
          "(?i)(?<![\\d:])(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d))?(?![\\d:])(?: ?(?<half>[ap])\\.?m\\b\\.?)?"
              + "(?: Uhr)?(?: ?\\(?(?<zone>"
              + ZONE
              + ")\\b(?:\\)| \\([^()]*\\))?)?");
  private static final Pattern RFC_822 =
      Pattern.compile(
          "(?i)((?:[a-z]{3}, ?)?\\d\\d? [a-z]{3} )(\\d\\d|\\d{4})( \\d\\d?:\\d\\d(?::\\d\\d)? [-+a-z].*)");
  private static final Pattern TOKEN = Pattern.compile("\\p{Nd}+|[\\p{L}\\p{M}]+|[^ .,/'’|·-]");
  private static final int BUDDHIST_LEAD = 543;

  /** The names of the two eras, and the words for "day" and "time". */
  private static final Pattern THAI_MARKS =
      Pattern.compile("[พค]\\.ศ\\.?|(วัน)?ที่|เวลา|(?<= )น\\.");

  private static final String ORDINALS = "st nd rd th of er º at uhr";

  /**
   * Each language, and then the small words that its patterns have in Java 17 but not in Java 25.
   * Most mean "at".
   */
  private static final String MORE_FILLERS =
      """
      be у, br da, bs u, ca a de les, cy am, da kl, de um, eo a horo kaj, fi klo, fo kl, fr à, \
      fy om, gl do, ha da, hr u, ia a, ig na, is kl, mk во, nb kl, nl om, no kl, pt às, sq në, \
      su jam, uk о, wo ci""";

  private final Locale locale;
  private final Map<String, Month> months = new HashMap<>();
  private final Map<String, DayOfWeek> weekdays = new HashMap<>();

  /** The small words of the locale's own patterns, such as "de". */
  private final Set<String> fillers = new HashSet<>(List.of(ORDINALS.split(" ")));

  private WrittenDate(Locale locale) {
    this.locale = locale;
    for (TextStyle style :
        List.of(
            TextStyle.FULL,
            TextStyle.FULL_STANDALONE,
            TextStyle.SHORT,
            TextStyle.SHORT_STANDALONE)) {
      Stream.of(Month.values())
          .forEach(month -> months.put(word(month.getDisplayName(style, locale)), month));
      Stream.of(DayOfWeek.values())
          .forEach(day -> weekdays.put(word(day.getDisplayName(style, locale)), day));
    }
    String pattern =
        DateTimeFormatterBuilder.getLocalizedDateTimePattern(
            FormatStyle.LONG, FormatStyle.FULL, IsoChronology.INSTANCE, locale);
    Pattern.compile("'([^']+)'")
        .matcher(pattern)
        .results()
        .forEach(literal -> fillers.addAll(tokens(literal.group(1))));
    Stream.of(MORE_FILLERS.split(", "))
        .map(entry -> List.of(entry.split(" ")))
        .filter(words -> words.get(0).equals(locale.getLanguage()))
        .forEach(words -> fillers.addAll(words.subList(1, words.size())));
  }

  static WrittenDate in(Locale locale) {
    return BY_LOCALE.get(locale, WrittenDate::new);
  }

  /**
   * Null if it is no such date. Throws a {@link DateTimeException} if it is one that does not
   * exist.
   */
  @Nullable TemporalAccessor read(String text) {
    Matcher mail = RFC_822.matcher(text);
    if (mail.matches()) {
      int year = Integer.parseInt(mail.group(2));
      TemporalAccessor date =
          in(Locale.ENGLISH)
              .withTime(
                  mail.group(1)
                      + (year + (year < 50 ? 2000 : year < 100 ? 1900 : 0))
                      + mail.group(3));
      if (date != null) {
        return date;
      }
    }
    return withTime(text);
  }

  private @Nullable TemporalAccessor withTime(String text) {
    Matcher time = TIME.matcher(text);
    if (!time.find()) {
      return day(text);
    }
    String zone = time.group("zone");
    // As in 10:00 MAR 5 2024, the capitals may be a part of the date.
    boolean isWord =
        zone != null
            && Stream.of(months, weekdays).anyMatch(names -> names.containsKey(word(zone)));
    String rest = text.substring(isWord ? time.start("zone") : time.end());
    return day(text.substring(0, time.start()) + " " + rest) instanceof LocalDate day
        ? at(day, time, isWord ? null : zone)
        : null;
  }

  /** The time that is all of this text, on that day; null if it is none. */
  @Nullable TemporalAccessor timeOn(LocalDate day, String text) {
    Matcher time = TIME.matcher(text.replaceFirst("^,? (at )?", ""));
    return time.matches() ? at(day, time, time.group("zone")) : null;
  }

  private @Nullable TemporalAccessor at(LocalDate day, Matcher time, @Nullable String zone) {
    int hour = Integer.parseInt(time.group("hour"));
    String half = time.group("half");
    if (half != null && (hour < 1 || hour > 12)) {
      return null;
    }
    LocalDateTime local =
        day.atTime(
            half == null ? hour : hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0),
            Integer.parseInt(time.group("minute")),
            Integer.parseInt(Objects.requireNonNullElse(time.group("second"), "0")));
    return zone == null ? local : local.atOffset(Zones.offsetOf(zone, locale));
  }

  private @Nullable TemporalAccessor day(String text) {
    List<String> numbers = new ArrayList<>();
    List<String> words = new ArrayList<>();
    tokens(THAI_MARKS.matcher(text).replaceAll(" "))
        .forEach(token -> (Character.isDigit(token.charAt(0)) ? numbers : words).add(token));
    words.removeIf(word -> fillers.contains(word) && !months.containsKey(word));
    Month month =
        words.isEmpty() || words.size() > 2 ? null : named(months, words.get(words.size() - 1));
    DayOfWeek weekday = words.size() == 2 ? named(weekdays, words.get(0)) : null;
    List<Integer> years =
        numbers.stream().filter(number -> number.length() == 4).map(Integer::valueOf).toList();
    List<Integer> days =
        numbers.stream().filter(number -> number.length() <= 2).map(Integer::valueOf).toList();
    if (month == null
        || (words.size() == 2 && weekday == null)
        || years.size() != 1
        || numbers.size() != 1 + days.size()
        || days.size() > 1) {
      return byLocalPattern(text.strip());
    } else if (!days.isEmpty()
        && numbers.get(0).length() == 4
        && !text.strip().startsWith(numbers.get(0))) {
      return null; // A number after "March 2024" is an hour or a count, and not the day.
    }
    // Of the calendars that share the Gregorian months, only this one has years of four digits.
    boolean buddhist = Calendars.of(text, locale).equals(ThaiBuddhistChronology.INSTANCE);
    int year = buddhist ? years.get(0) - BUDDHIST_LEAD : years.get(0);
    Calendars.checkYear(year, locale, false);
    if (days.isEmpty()) {
      return weekday == null ? YearMonth.of(year, month) : null;
    }
    LocalDate date = LocalDate.of(year, month, days.get(0));
    return weekday == null || weekday == date.getDayOfWeek() ? date : null;
  }

  /** For languages that number their months and mark each part, as in 2024年3月5日. */
  private @Nullable TemporalAccessor byLocalPattern(String text) {
    for (FormatStyle style : List.of(FormatStyle.LONG, FormatStyle.FULL)) {
      String pattern =
          DateTimeFormatterBuilder.getLocalizedDateTimePattern(
              style, null, Calendars.of(text, locale), locale);
      try {
        return text.chars().anyMatch(Character::isLetter)
            ? new DatePattern(pattern, locale).read(text)
            : null;
      } catch (DateTimeException other) {
        // The next style may fit.
      }
    }
    return null;
  }

  /** Also by an abbreviation that fits only one, such as "Sept". */
  private static <T> @Nullable T named(Map<String, T> names, String word) {
    if (names.containsKey(word) || word.length() < 3) {
      return names.get(word);
    }
    List<T> fitting =
        names.entrySet().stream()
            .filter(name -> name.getKey().startsWith(word))
            .map(Map.Entry::getValue)
            .distinct()
            .toList();
    return fitting.size() == 1 ? fitting.get(0) : null;
  }

  private List<String> tokens(String text) {
    // Portuguese names a weekday with two words.
    return TOKEN
        .matcher(text.toLowerCase(locale).replace("-feira", ""))
        .results()
        .map(MatchResult::group)
        .toList();
  }

  /** Catalan has "de març" for a month, and many abbreviations end in a dot. */
  private String word(String name) {
    List<String> parts = tokens(name);
    return parts.stream().anyMatch(part -> Character.isDigit(part.charAt(0))) || parts.isEmpty()
        ? ""
        : parts.get(parts.size() - 1);
  }
}

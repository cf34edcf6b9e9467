package dev.weir.recipe.value.date;

import java.time.DateTimeException;
import java.time.chrono.Chronology;
import java.time.chrono.HijrahChronology;
import java.time.chrono.IsoChronology;
import java.time.chrono.JapaneseChronology;
import java.time.chrono.MinguoChronology;
import java.time.chrono.ThaiBuddhistChronology;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Tells in which calendar a date is written, and refuses a year that may be of another. */
final class Calendars {
  /** Later years are those of another calendar, such as the Buddhist or the Hebrew one. */
  private static final int LAST_YEAR = 2399;

  /** Databases use these years for "never". */
  private static final Set<Integer> ENDLESS = Set.of(2999, 3000, 3999, 4000, 4712, 9998, 9999);

  private static final Set<String> BUDDHIST = Set.of("th", "lo", "km");
  private static final Pattern BUDDHIST_YEAR =
      Pattern.compile("(?<!\\d)(?<!:\\d\\d[.,])2[4-6]\\d\\d(?=\\D|$|\\d{4}(?!\\d))");
  private static final Pattern JAPANESE_ERA = Pattern.compile("令和|平成|昭和|大正|明治");
  private static final Pattern MINGUO_ERA = Pattern.compile("民[國国]");
  private static final Pattern HIJRI_ERA = Pattern.compile("\\d ?(هـ|AH\\b)");

  /** Where the Hijri or the Persian calendar is common. Their years are now in the 1400s. */
  private static final Set<String> HIJRI = Set.of("ar", "fa", "ps", "ur", "ku", "ms", "dv");

  /** Where a year of two digits is as likely to be of the local calendar. */
  private static final Set<String> SHORT_YEARS = Set.of("th", "lo", "fa", "ps", "ne", "am");

  /** From this year on, a date in numbers may be of Nepal's or of Ethiopia's own calendar. */
  private static final Map<String, Integer> LOOKALIKES = Map.of("ne", 2050, "am", 1900);

  private Calendars() {}

  /** The one that the locale names, as {@code th-u-ca-buddhist} does, or that the text shows. */
  static Chronology of(String text, Locale locale) {
    String named = locale.getUnicodeLocaleType("ca");
    if (named != null) {
      try {
        return named.equals("gregory") ? IsoChronology.INSTANCE : Chronology.ofLocale(locale);
      } catch (DateTimeException unknown) {
        throw new AmbiguousDateException(
            "is in the calendar " + named + ", which Weir cannot read");
      }
    } else if (text.contains("พ.ศ")
        || (BUDDHIST.contains(locale.getLanguage()) && BUDDHIST_YEAR.matcher(text).find())) {
      return ThaiBuddhistChronology.INSTANCE;
    } else if (JAPANESE_ERA.matcher(text).find()) {
      return JapaneseChronology.INSTANCE;
    } else if (MINGUO_ERA.matcher(text).find()) {
      return MinguoChronology.INSTANCE;
    }
    return HIJRI_ERA.matcher(text).find() ? HijrahChronology.INSTANCE : IsoChronology.INSTANCE;
  }

  /**
   * Throws {@link AmbiguousDateException} unless a date that has been read is likely to be in this
   * Gregorian year.
   *
   * @param inNumbers its month is no word, which would have shown the calendar
   */
  static void checkYear(int year, Locale locale, boolean inNumbers) {
    String language = locale.getUnicodeLocaleType("ca") == null ? locale.getLanguage() : "";
    if ((year > LAST_YEAR && !ENDLESS.contains(year))
        || (inNumbers && HIJRI.contains(language) && year < 1600)
        || (inNumbers && year >= LOOKALIKES.getOrDefault(language, Integer.MAX_VALUE))) {
      throw otherCalendar();
    }
  }

  /** Throws {@link AmbiguousDateException} if a year of two digits does not show its calendar. */
  static void checkShortYear(Chronology calendar, Locale locale) {
    boolean named = locale.getUnicodeLocaleType("ca") != null;
    if (calendar.equals(IsoChronology.INSTANCE)
        && !named
        && SHORT_YEARS.contains(locale.getLanguage())) {
      throw otherCalendar();
    }
  }

  static AmbiguousDateException otherCalendar() {
    return new AmbiguousDateException(
        "has a year that may be of another calendar; name the calendar in locale, as in"
            + " th-u-ca-buddhist, zh-TW-u-ca-roc or th-u-ca-gregory");
  }
}

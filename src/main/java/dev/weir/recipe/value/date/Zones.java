package dev.weir.recipe.value.date;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reads the offset or the zone name after a time. Java's own table is no help: it differs between
 * releases, and picks one of the zones that share a name, as Bougainville's for BST.
 */
final class Zones {
  /** An offset from UTC, with or without that name before it. */
  static final String OFFSET = "(?:(?:GMT|UTC?) ?)?[-+]\\d\\d?(?::?\\d\\d)?";

  /**
   * What may be a zone's name. Only the commonest count in small letters, as most are words too.
   */
  static final String NAME = "GMT|UTC?|Z|[ECMP][SD]T|CES?T|MES?Z|(?-i:[A-Z]{3,4})";

  private static final Pattern PARTS =
      Pattern.compile("(?:GMT|UTC?)? ?([-+])(\\d\\d??):?(\\d\\d)?");

  /** The names of RFC 822. Other countries use some of them too: CST is also China's. */
  private static final Map<String, ZoneOffset> AMERICAN =
      table("EST -05, EDT -04, CST -06, CDT -05, MST -07, MDT -06, PST -08, PDT -07");

  private static final Set<String> SHARING_THOSE =
      Set.of("AU", "CN", "HK", "MO", "MY", "PH", "PK", "TW");

  /** Names that stand for one offset wherever they are used. IST, BST and AST do not. */
  private static final Map<String, ZoneOffset> UNIQUE =
      table(
          """
          Z Z, UT Z, UTC Z, GMT Z, WET Z, WEST +01, CET +01, CEST +02, MEZ +01, MESZ +02, \
          EET +02, EEST +03, MSK +03, WAT +01, CAT +02, SAST +02, EAT +03, PKT +05, NPT +05:45, \
          ICT +07, WIB +07, WITA +08, WIT +09, HKT +08, SGT +08, MYT +08, PHT +08, JST +09, \
          KST +09, AWST +08, ACST +09:30, ACDT +10:30, AEST +10, AEDT +11, NZST +12, NZDT +13, \
          HST -10, AKST -09, AKDT -08, BRT -03""");

  private Zones() {}

  /**
   * Throws {@link AmbiguousDateException} for a name that is unknown or stands for several zones,
   * and a {@link java.time.DateTimeException} for an offset that no zone has.
   */
  static ZoneOffset offsetOf(String written, Locale locale) {
    String zone = written.toUpperCase(Locale.ROOT);
    Matcher parts = PARTS.matcher(zone);
    if (parts.matches()) {
      int sign = parts.group(1).equals("-") ? -1 : 1;
      return ZoneOffset.ofHoursMinutes(
          sign * Integer.parseInt(parts.group(2)),
          parts.group(3) == null ? 0 : sign * Integer.parseInt(parts.group(3)));
    }
    boolean american =
        locale.getLanguage().equals("en") && !SHARING_THOSE.contains(locale.getCountry());
    ZoneOffset named = UNIQUE.getOrDefault(zone, american ? AMERICAN.get(zone) : null);
    if (named == null) {
      throw new AmbiguousDateException(
          "has " + written + ", which names no single time zone; cut it off with regex");
    }
    return named;
  }

  /**
   * Cuts off a last word that is the given zone's own name for its time, where that name would
   * otherwise be refused or be taken for another zone's, as CST in Shanghai.
   */
  static String withoutNameOf(ZoneId zone, String text) {
    String name = text.substring(text.lastIndexOf(' ') + 1);
    TimeZone local = TimeZone.getTimeZone(zone);
    for (boolean summer : List.of(false, true)) {
      if (name.equals(local.getDisplayName(summer, TimeZone.SHORT, Locale.ENGLISH))
          && name.matches("[A-Z]+")
          && !UNIQUE.containsKey(name)) {
        int seconds = (local.getRawOffset() + (summer ? 3_600_000 : 0)) / 1000;
        if (!ZoneOffset.ofTotalSeconds(seconds).equals(AMERICAN.get(name))) {
          return text.substring(0, text.length() - name.length()).strip();
        }
      }
    }
    return text;
  }

  private static Map<String, ZoneOffset> table(String entries) {
    return Stream.of(entries.split(", "))
        .map(entry -> entry.split(" ", -1))
        .collect(Collectors.toUnmodifiableMap(pair -> pair[0], pair -> ZoneOffset.of(pair[1])));
  }
}

package dev.weir.learn.example;

import dev.weir.document.Match;
import dev.weir.event.Json;
import dev.weir.learn.guess.FieldTypes;
import dev.weir.learn.page.Sample;
import dev.weir.learn.selector.Candidate;
import dev.weir.learn.spot.Spot;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Guesses how a page writes a wanted ISO date. */
final class DateReadings {
  private static final Pattern ISO =
      Pattern.compile("(\\d{4})-(\\d\\d)-(\\d\\d)(T\\d\\d:\\d\\d\\S*)?");
  private static final int LONGEST = 160;

  private static final Pattern NUMERIC = Pattern.compile("(\\d{1,4})([./-])\\d{1,2}\\2(\\d{1,4})");

  /** For a page that does not name its language. */
  private static final List<String> LANGUAGES =
      List.of("en", "de", "fr", "es", "it", "pt", "nl", "pl", "ru", "sv", "tr", "ja");

  private final Sample page;
  private final Pattern day;
  private final String year;
  private final boolean hasTime;

  private DateReadings(Matcher iso, Sample page) {
    this.page = page;
    year = iso.group(1);
    hasTime = iso.group(4) != null;
    day = Pattern.compile("(?<!\\d)0?" + Integer.parseInt(iso.group(3)) + "(?!\\d)");
  }

  /** Null if the text is no such date. */
  static @Nullable DateReadings of(String wanted, Sample page) {
    Matcher iso = ISO.matcher(wanted);
    return iso.matches() ? new DateReadings(iso, page) : null;
  }

  boolean mayRead(Spot spot) {
    String text =
        dated(spot)
            ? Objects.requireNonNull(spot.element()).attr("datetime")
            : spot.length() > LONGEST ? "" : spot.text();
    // An instant in UTC may fall on another day than the page names.
    return text.matches("\\d{10}|\\d{13}")
        || (hasTime
            ? text.contains(year)
            : text.contains(year.substring(2)) && day.matcher(text).find());
  }

  private static boolean dated(Spot spot) {
    return spot.match() instanceof Match.Markup markup && markup.node().hasAttr("datetime");
  }

  List<Candidate> of(Spot spot) {
    String text = spot.length() > LONGEST ? "" : spot.text();
    List<Candidate> guesses = new ArrayList<>();
    add(new Candidate(Json.object(), dated(spot) ? -0.1 : 0), text, guesses);
    for (String shape : FieldTypes.DAYS_IN_TEXT) {
      Matcher date = Pattern.compile(shape).matcher(text);
      if (date.find() && !date.group().equals(text)) {
        add(Candidate.of("regex", shape, 0.6), date.group(), guesses);
      }
    }
    return guesses;
  }

  private void add(Candidate part, String text, List<Candidate> guesses) {
    for (String as : hasTime ? List.of("timestamp", "date") : List.of("day")) {
      Candidate reading = part.with("as", as).plus(as.equals("date") ? 0.05 : 0);
      guesses.add(reading);
      Matcher numeric = NUMERIC.matcher(text);
      if (numeric.matches()) {
        formats(numeric)
            .forEach(
                format ->
                    guesses.add(reading.with("format", format).plus(0.1 + 0.001 * guesses.size())));
      } else if (text.matches(".*\\p{L}{3}.*|.*年.*") && text.length() <= 40) {
        String own = page.language();
        for (String tag : own == null ? LANGUAGES : List.of(own)) {
          boolean english = tag.startsWith("en");
          // "April" is English too, but the page's other months may not be.
          guesses.add(
              Readings.inLocale(reading, english ? "en" : tag).plus(own == null ? 0.1 : -0.01));
        }
      }
    }
  }

  /** Where the example fits both, as 3/3/2024 does, only the page's country can tell the order. */
  private List<String> formats(Matcher numeric) {
    String sign = numeric.group(2);
    if (numeric.group(1).length() == 4) {
      return List.of(String.join(sign, "yyyy", "M", "d"));
    }
    String years = numeric.group(3).length() == 2 ? "yy" : "yyyy";
    String dayFirst = String.join(sign, "d", "M", years);
    String monthFirst = String.join(sign, "M", "d", years);
    boolean american =
        sign.equals("/") && Objects.requireNonNullElse(page.language(), "en").matches("en|en-US");
    return american ? List.of(monthFirst, dayFirst) : List.of(dayFirst, monthFirst);
  }
}

package dev.weir.learn.example;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.document.Match;
import dev.weir.event.Json;
import dev.weir.learn.page.Scope;
import dev.weir.learn.selector.Candidate;
import dev.weir.learn.spot.Spot;
import dev.weir.learn.spot.Spots;
import java.math.BigDecimal;
import java.text.DecimalFormatSymbols;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** Finds the keys that turn what a spot holds into one wanted value. */
final class Readings {
  /** What a spot's text may have around the value, unless that text is all its own. */
  private static final int AROUND = 200;

  private static final int MOST = 5;
  private static final Pattern NUMBER = Pattern.compile("-?\\d(?:[.,'’\\p{Zs}]?\\d)*");
  private static final Set<String> BOOLEANS = Set.of("true", "false", "yes", "no");

  private final Scope scope;
  private final Wanted wanted;
  private final String text;
  private final String folded;
  private final boolean isLink;

  /** The digits of the wanted number without its zeros at either end, or null. */
  private final @Nullable String digits;

  private final @Nullable DateReadings dates;

  Readings(Example example) {
    scope = example.scope();
    wanted = example.wanted();
    text = wanted.text();
    folded = Wanted.fold(text);
    isLink = text.matches("(?:https?|file)://\\S+");
    BigDecimal number = wanted.number();
    digits = number == null ? null : digitsOf(number.unscaledValue().toString());
    dates = DateReadings.of(text, scope.page());
  }

  /** A quick test that most spots fail. */
  boolean mayRead(Spot spot) {
    if (isLink
        && spot.match() instanceof Match.Attr attribute
        && !attribute.value().contains(" ")) {
      String name = attribute.value().replaceFirst("^.*/(?=.)", "");
      if (text.endsWith(name) || !name.chars().allMatch(c -> c < 128)) {
        return true;
      }
    }
    Element element = spot.element();
    boolean isLeaf =
        !(spot.match() instanceof Match.Markup markup && markup.node() instanceof Element)
            || (element != null && element.firstElementChild() == null);
    if (spot.length() > text.length() * 3 / 2 + AROUND && !isLeaf) {
      return false;
    }
    String seen = spot.text();
    return (wanted.value().isTextual() && seen.contains(text))
        || (seen.length() <= text.length() * 3 / 2 + 4
            && seen.length() >= folded.length() / 2
            && !folded.isEmpty()
            && Wanted.fold(seen).equals(folded))
        || (digits != null && seen.length() < 100_000 && !numbersIn(seen).isEmpty())
        || (dates != null && dates.mayRead(spot))
        || (BOOLEANS.contains(folded) && BOOLEANS.contains(seen.toLowerCase(Locale.ROOT)));
  }

  /**
   * 1 if an item holds the value, a little less if only within a longer text or beside it, else 0.
   */
  double presence(Scope item) {
    double most = 0;
    for (Spot spot : Spots.in(item).stream().filter(this::mayRead).limit(20).toList()) {
      boolean beside = spot.element() != null && !spot.isIn(item.element());
      for (Candidate reading : of(spot)) {
        most =
            Math.max(
                most, beside ? 0.9 : reading.query().has("regex") && digits == null ? 0.95 : 1);
      }
    }
    return most;
  }

  /** Those that the engine has confirmed, cheapest first. */
  List<Candidate> of(Spot spot) {
    List<Candidate> guesses = new ArrayList<>();
    if (wanted.value().isTextual()) {
      // In JSON, only a conversion tells the column's type.
      Candidate asText =
          spot.element() == null ? Candidate.of("as", "text", 0) : new Candidate(Json.object(), 0);
      double untyped = digits != null || dates != null || BOOLEANS.contains(folded) ? 0.4 : 0;
      guesses.add(asText.plus(wanted.typed() ? 0 : untyped));
      Cuts.around(text, spot).forEach(cut -> guesses.add(cut.with(asText).plus(untyped)));
    }
    if (isLink) {
      guesses.add(Candidate.of("as", "link", -0.1));
    } else if (digits != null) {
      addNumbers(spot, guesses);
    } else if (dates != null) {
      guesses.addAll(dates.of(spot));
    } else if (BOOLEANS.contains(folded)) {
      guesses.add(Candidate.of("as", "boolean", 0));
    }
    guesses.sort(Candidate.CHEAPEST_FIRST);
    Scope at = scope.at(spot.match());
    List<Candidate> right = new ArrayList<>();
    Set<JsonNode> served = new HashSet<>();
    for (Candidate guess : guesses) {
      JsonNode apartFromLocale = guess.query().deepCopy().without("locale");
      JsonNode value =
          right.size() < MOST && !served.contains(apartFromLocale) ? at.value(guess.query()) : null;
      Wanted.Fit fit = value == null ? Wanted.Fit.NONE : wanted.fit(value);
      if (fit != Wanted.Fit.NONE) {
        served.add(apartFromLocale);
        right.add(guess);
      }
    }
    return right;
  }

  private void addNumbers(Spot spot, List<Candidate> guesses) {
    List<Candidate> parts = new ArrayList<>(List.of(new Candidate(Json.object(), 0)));
    for (String number : numbersIn(spot.text())) {
      parts.addAll(Cuts.around(number, spot));
    }
    // What is written for machines has a point, whatever the page's language.
    boolean forPeople =
        spot.match() instanceof Match.Markup
            && !Objects.requireNonNull(spot.element()).nameIs("script");
    List<String> locales = new ArrayList<>(scope.page().locales());
    if (!forPeople || writesAsEnglish(locales.get(0))) {
      locales.remove("en");
      locales.add(0, "en");
    }
    for (Candidate part : parts) {
      for (int i = 0; i < locales.size(); i++) {
        guesses.add(inLocale(part.with("as", "number"), locales.get(i)).plus(0.01 * i));
      }
    }
  }

  static Candidate inLocale(Candidate reading, String tag) {
    return tag.equals("en") ? reading : reading.with("locale", tag);
  }

  private static boolean writesAsEnglish(String tag) {
    DecimalFormatSymbols symbols = DecimalFormatSymbols.getInstance(Locale.forLanguageTag(tag));
    return symbols.getDecimalSeparator() == '.' && symbols.getGroupingSeparator() == ',';
  }

  /** The numbers in a text that have the wanted digits. */
  private List<String> numbersIn(String seen) {
    return NUMBER
        .matcher(seen.length() > 2000 ? "" : seen)
        .results()
        .map(MatchResult::group)
        .flatMap(number -> Stream.concat(Stream.of(number), Stream.of(number.split(" "))))
        .filter(number -> digitsOf(number).equals(digits))
        .distinct()
        .limit(2)
        .toList();
  }

  private static String digitsOf(String number) {
    return number.replaceAll("\\D", "").replaceAll("^0+|0+$", "");
  }
}

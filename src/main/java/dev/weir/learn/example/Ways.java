package dev.weir.learn.example;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.learn.selector.Candidate;
import dev.weir.learn.selector.Names;
import dev.weir.learn.spot.Spot;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;

/** The queries that may give an example's value. */
public final class Ways {
  /** A selector with the value's own words, such as {@code #emma}, is for this one record. */
  private static final double OWN_WORDS = 2.5;

  private static final int MOST_TRIED = 400;

  /** A query, and the spot that it was written for. */
  public record Way(Spot spot, Candidate query) {
    static final Comparator<Way> CHEAPEST_FIRST =
        Comparator.comparingDouble(way -> way.query.cost());
  }

  private Ways() {}

  /** Those that do give a value which is no list, cheapest first. Each is tried when it is read. */
  public static Stream<Way> of(Example example) {
    return guesses(example, Find.all(example), Set.of(), false)
        .sorted(Way.CHEAPEST_FIRST)
        .limit(MOST_TRIED)
        .filter(
            way -> {
              JsonNode value = example.scope().value(way.query().query());
              return value != null && example.wanted().fit(value) != Wanted.Fit.NONE;
            });
  }

  /**
   * Untried, and in no order.
   *
   * @param shared words that different examples all have, such as a unit
   * @param many for a member of a list
   */
  static Stream<Way> guesses(Example example, List<Find> finds, Set<String> shared, boolean many) {
    String text = example.wanted().text();
    List<String> own = Names.words(text);
    return finds.stream()
        .flatMap(
            find -> {
              Spot spot = find.spot();
              List<Candidate> selectors = new ArrayList<>();
              for (Candidate selector : many ? spot.listSelectors() : spot.selectors()) {
                selectors.add(selector.plus(repeats(selector, own) ? OWN_WORDS : 0));
              }
              Stream.concat(Cuts.constants(text, spot).stream(), shared.stream())
                  .forEach(part -> selectors.addAll(spot.selectorsBy(part)));
              return find.queries(selectors).map(query -> new Way(spot, shortest(query, spot)));
            });
  }

  private static boolean repeats(Candidate selector, List<String> own) {
    String text = selector.query().path(selector.query().has("css") ? "css" : "xpath").asText();
    return String.join("", own).length() > 2
        && text.toLowerCase(Locale.ROOT).contains(own.get(0))
        && Collections.indexOfSubList(Names.words(text), own) >= 0;
  }

  /** {@code as: link} reads {@code href} and {@code src} by itself. */
  private static Candidate shortest(Candidate query, Spot spot) {
    Element element = spot.element();
    String usual = element != null && element.hasAttr("href") ? "href" : "src";
    return query.query().path("as").asText().equals("link")
            && query.query().path("attr").asText().equals(usual)
        ? new Candidate(query.query().deepCopy().without("attr"), query.cost())
        : query;
  }
}

package dev.weir.learn.field;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.document.Match;
import dev.weir.learn.example.Example;
import dev.weir.learn.example.Wanted;
import dev.weir.learn.example.Ways;
import dev.weir.learn.history.Queries;
import dev.weir.learn.history.Reading;
import dev.weir.learn.likeness.OldValue;
import dev.weir.learn.likeness.Profile;
import dev.weir.learn.likeness.Words;
import dev.weir.learn.outline.Spread;
import dev.weir.learn.page.Scope;
import dev.weir.learn.selector.Candidate;
import dev.weir.learn.spot.Spot;
import dev.weir.learn.spot.Spots;
import dev.weir.limit.Deadline;
import dev.weir.recipe.value.MatchText;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;

/** The queries that may give a field's value now. There are a few dozen at the most. */
final class Proposals {
  private static final int PROBED_ROWS = 3;
  private static final int SPOTS = 10;
  private static final int SELECTORS_TRIED = 60;
  private static final int WAYS = 4;

  /** Learning looks for a value's own text, and longer ones seldom stay the same. */
  private static final int LONGEST_WAY = 1000;

  /** A value within a longer text is often a mention of it, and not the field itself. */
  private static final double NEW_CUT = 1.2;

  private static final double ALSO_MATCHES_OTHERS = 1.3;

  /** A selector with a word of the field's name is the one that a person would choose. */
  private static final double HAS_FIELD_NAME = 0.5;

  private static final Set<String> LINK_ATTRIBUTES = Set.of("href", "src");
  private static final Set<String> NAMING_ATTRIBUTES =
      Set.of("class", "id", "name", "property", "itemprop", "rel", "type", "role", "for");

  private record Guess(Spot spot, double score) {}

  private final FieldPast past;
  private final Judge judge;
  private final Conversions conversions;
  private final Map<ObjectNode, Candidate> found = new LinkedHashMap<>();

  private Proposals(FieldPast past, Judge judge) {
    this.past = past;
    this.judge = judge;
    this.conversions = new Conversions(past);
  }

  static Collection<Candidate> of(FieldPast past, Judge judge) {
    Proposals proposals = new Proposals(past, judge);
    int filled = past.filledRows();
    List<Integer> rows =
        IntStream.range(0, filled > 0 ? filled : past.rows.size()).boxed().toList();
    Spread.of(rows, past.fill < 1 && filled == 0 ? 3 * PROBED_ROWS : PROBED_ROWS)
        .forEach(proposals::probe);
    return proposals.found.values();
  }

  /** The queries that give the reading's value in a scope, cheapest first. */
  static Stream<Ways.Way> ways(Scope scope, Reading reading) {
    JsonNode value =
        reading.value().isNumber() ? reading.value() : TextNode.valueOf(reading.text());
    return reading.text().length() > LONGEST_WAY
        ? Stream.empty()
        : Ways.of(new Example(scope, new Wanted(value, true), ""));
  }

  private void probe(int index) {
    FieldPast.Row row = past.rows.get(index);
    // The old selector may be right, with only its conversion out of date.
    add(row, new Candidate(Queries.selector(past.query), 1));
    for (Spot spot : likeliest(index)) {
      selectors(row.now(), spot).forEach(selector -> add(row, selector.plus(spot.cost())));
    }
    if (conversions.takesText()) {
      judge.witnesses.queries().forEach(witness -> add(row, checked(row.now(), witness)));
      Reading old = row.old();
      if (old != null && old.isFilled()) {
        ways(row.now(), old)
            .map(Ways.Way::query)
            .limit(WAYS)
            .forEach(
                way ->
                    add(row, checked(row.now(), way).plus(way.query().has("regex") ? NEW_CUT : 0)));
      }
    }
  }

  private void add(FieldPast.Row row, Candidate selector) {
    Candidate whole = conversions.complete(row, plain(selector));
    if (whole != null) {
      found.putIfAbsent(whole.query(), whole);
    }
  }

  private List<Spot> likeliest(int index) {
    Scope scope = past.rows.get(index).now();
    int longest =
        past.examples.stream().mapToInt(one -> one.reading().source().length()).max().orElse(0);
    List<Guess> guesses = new ArrayList<>();
    for (Spot spot : Spots.in(scope)) {
      Deadline.current().tick();
      if (spot.length() > 0 && spot.length() <= 5L * longest + 200 && mayHold(spot)) {
        double score = judge.guess(index, Profile.of(scope.page(), spot), spot.text());
        guesses.add(new Guess(spot, score));
      }
    }
    // A place with no points to begin with cannot gain enough, and its selectors take time.
    return guesses.stream()
        .filter(guess -> guess.score() > 0)
        .sorted(Comparator.comparingDouble(Guess::score).reversed())
        .limit(SPOTS)
        .map(Guess::spot)
        .toList();
  }

  private boolean mayHold(Spot spot) {
    if (Queries.isLink(past.query) && !past.query.has("regex")) {
      return (spot.match() instanceof Match.Attr link && LINK_ATTRIBUTES.contains(link.name()))
          || OldValue.isAddress(spot.text());
    } else if (spot.match() instanceof Match.Attr attribute) {
      return conversions.takesText() && !NAMING_ATTRIBUTES.contains(attribute.name());
    }
    Element element = spot.element();
    if (element == null) {
      return conversions.takesText();
    }
    return !element.nameIs("script");
  }

  /** The best selectors whose first match is the spot. A list gets several, for its other items. */
  private List<Candidate> selectors(Scope scope, Spot spot) {
    List<Candidate> hits = new ArrayList<>();
    List<Candidate> all =
        spot.selectors().stream().map(this::byName).sorted(Candidate.CHEAPEST_FIRST).toList();
    int wanted = past.rows.size() > 1 ? 4 : 1;
    int sure = 0;
    for (int i = 0; i < Math.min(all.size(), SELECTORS_TRIED) && sure < wanted; i++) {
      List<Match> matches = scope.matches(all.get(i).query());
      if (!matches.isEmpty() && matches.get(0).equals(spot.match())) {
        boolean isSure = areAlike(matches);

        hits.add(all.get(i).plus(isSure ? 0 : ALSO_MATCHES_OTHERS));
        sure += isSure ? 1 : 0;
      }
    }
    return hits.stream().sorted(Candidate.CHEAPEST_FIRST).limit(wanted).toList();
  }

  private static Candidate checked(Scope scope, Candidate query) {
    return query.plus(
        areAlike(scope.matches(Queries.selector(query.query()))) ? 0 : ALSO_MATCHES_OTHERS);
  }

  /** Whether it does not matter which of them comes first. */
  private static boolean areAlike(List<Match> matches) {
    return matches.size() < 2
        || (matches.size() <= 3
            && matches.stream().map(MatchText::spelledOut).distinct().count() == 1);
  }

  private Candidate byName(Candidate selector) {
    Set<String> words = Words.of(selector.query().path("css").asText());
    double saving = HAS_FIELD_NAME * Words.share(Words.of(past.name), words);
    return selector.plus(-Math.min(saving, Math.max(0, selector.cost() - 1) / 2));
  }

  /** {@code as: link} finds an {@code href} or a {@code src} by itself. */
  private Candidate plain(Candidate selector) {
    boolean implied =
        Queries.isLink(past.query)
            && !past.query.has("attr")
            && !past.query.has("regex")
            && LINK_ATTRIBUTES.contains(selector.query().path("attr").asText());
    return implied
        ? new Candidate(Queries.keys(selector.query()).without("attr"), selector.cost())
        : selector;
  }
}

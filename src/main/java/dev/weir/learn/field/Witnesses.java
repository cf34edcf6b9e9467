package dev.weir.learn.field;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.learn.example.Ways;
import dev.weir.learn.history.Reading;
import dev.weir.learn.history.Trace;
import dev.weir.learn.likeness.OldValue;
import dev.weir.learn.likeness.Sameness;
import dev.weir.learn.selector.Candidate;
import dev.weir.learn.spot.Spot;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The other queries that gave a field's value on the old copy, such as a meta tag or a label. A
 * redesign seldom breaks them all, and those that still work tell the field's value as it is now.
 */
final class Witnesses {
  private static final int MOST = 8;

  /** A costlier query is too likely to have given the old value by chance. */
  private static final double HIGHEST_COST = 2.7;

  /** A bare tag, a position or a part of a link. After a redesign, these may match anything. */
  private static final Pattern VAGUE =
      Pattern.compile("(?!h1|title|time)\\w+|.*(?::(?:first|last|nth)-|\\[href).*");

  private static final double FIRST_VOTE = 2.5;

  /** More for a value that has changed, since the witness then does not repeat a fixed text. */
  private static final double NEW_VALUE = 3.3;

  private static final double FURTHER_VOTE = 1;
  private static final int MOST_VOTES = 3;

  /** A witness, with what it gives in each row now. */
  private record Witness(Candidate way, Spot spot, List<Optional<OldValue>> says) {}

  private final List<Witness> witnesses = new ArrayList<>();
  private final FieldPast past;
  private final double trust;

  Witnesses(FieldPast past) {
    this.past = past;
    FieldPast.Example first = past.examples.get(0);
    // A short value, such as 1, stands in many places by chance.
    trust =
        Math.min(
            1,
            past.examples.size()
                * 1.5
                * new OldValue(first.reading().text(), past.locales).rarity());
    if (first.trace() instanceof Trace.Seen seen) {
      Proposals.ways(seen.scope(), first.reading())
          .takeWhile(way -> way.query().cost() <= HIGHEST_COST && witnesses.size() < MOST)
          .filter(way -> !VAGUE.matcher(way.query().query().path("css").asText()).matches())
          .forEachOrdered(this::add);
    }
  }

  private void add(Ways.Way way) {
    ObjectNode query = way.query().query();
    List<Optional<OldValue>> says =
        past.rows.stream()
            .map(
                row ->
                    Optional.of(Reading.of(row.now(), query))
                        .filter(Reading::isFilled)
                        .map(reading -> new OldValue(reading.text(), past.locales)))
            .toList();
    if (says.stream().anyMatch(Optional::isPresent)
        && past.examples.stream()
            .allMatch(
                example -> example.trace().read(query).text().equals(example.reading().text()))) {
      witnesses.add(new Witness(way.query(), way.spot(), says));
    }
  }

  List<Candidate> queries() {
    return witnesses.stream().map(Witness::way).toList();
  }

  /** The points for giving this text in the row with this index. Each old place votes once. */
  double votes(int row, String text) {
    long votes =
        witnesses.stream()
            .filter(
                one -> one.says().get(row).filter(said -> said.compare(text).isSame()).isPresent())
            .map(one -> System.identityHashCode(one.spot()))
            .distinct()
            .limit(MOST_VOTES)
            .count();
    if (votes == 0) {
      return 0;
    }
    boolean isNew = past.rows.get(row).compare(text) == Sameness.OTHER;
    return trust * (FIRST_VOTE + FURTHER_VOTE * (votes - 1) + (isNew ? NEW_VALUE : 0));
  }
}

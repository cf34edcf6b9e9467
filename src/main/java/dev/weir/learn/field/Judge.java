package dev.weir.learn.field;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.document.Match;
import dev.weir.learn.history.Queries;
import dev.weir.learn.history.Reading;
import dev.weir.learn.likeness.Likeness;
import dev.weir.learn.likeness.OldValue;
import dev.weir.learn.likeness.Profile;
import dev.weir.learn.likeness.Sameness;
import dev.weir.learn.likeness.Survey;
import dev.weir.learn.likeness.TextShape;
import dev.weir.learn.selector.Candidate;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Scores a query as the successor of a field's old one. The points are a sum of three kinds of
 * evidence: the query gives the old value, the {@link Witnesses} agree with it, and its place and
 * the shape of its value are like the old ones.
 */
final class Judge {
  /** For giving an old value that is long enough to be no coincidence. */
  private static final double OLD_VALUE = 5;

  /** For giving nothing where there was a value, or a value where there was none. */
  private static final double WRONG_ROWS = 5;

  /** It makes up for what {@link Likeness} takes from a place with another label. */
  private static final double RELABELLED = 5;

  private static final double CONSTANT_COLUMN = 4;
  private static final double ONE_OF_MANY = 2;
  private static final double PER_COST = 0.8;

  /**
   * A query that has been tried.
   *
   * @param readings what it gives in each row
   * @param place where its first value stands
   * @param kept the share of the old values that it gives again
   */
  record Option(
      ObjectNode query, List<Reading> readings, Profile place, double kept, double score) {
    static final Comparator<Option> BEST_FIRST =
        Comparator.comparingDouble(Option::score).reversed();

    Option less(double points) {
      return new Option(query, readings, place, kept, score - points);
    }
  }

  private final FieldPast past;
  private final List<Likeness> likenesses;
  private final List<TextShape> shapes;
  private final int oldPeers;
  private final Profile.Label oldLabel;
  private final double rarity;
  final Witnesses witnesses;

  Judge(FieldPast past) {
    this.past = past;
    List<Profile> places = past.places();
    likenesses = places.stream().map(place -> new Likeness(past.name, place)).toList();
    oldPeers = places.get(0).peers();
    oldLabel = places.get(0).label();
    shapes =
        past.examples.stream()
            .flatMap(example -> Stream.of(example.reading().text(), shown(example.reading())))
            .map(TextShape::of)
            .distinct()
            .toList();
    rarity = Math.min(OldValue.RAREST, past.rows.stream().mapToDouble(FieldPast.Row::rarity).sum());
    witnesses = new Witnesses(past);
  }

  /** The text as the page shows it, whose shape says more than that of a converted value. */
  private String shown(Reading reading) {
    return Queries.isLink(past.query) || past.query.has("regex")
        ? reading.text()
        : reading.source();
  }

  /** A quick score for one place in the row with this index, before it has a query. */
  double guess(int index, Profile place, String text) {
    FieldPast.Row row = past.rows.get(index);
    return likeness(row, place)
        + relabelling(row, place, text)
        + shape(text)
        + OLD_VALUE * rarity * row.compare(text).weight()
        + witnesses.votes(index, text);
  }

  Likeness likeness() {
    return likenesses.get(0);
  }

  /** Null if the query gives nothing in any row. */
  @Nullable Option judge(Candidate candidate) {
    List<Reading> readings = past.read(candidate.query());
    DoubleSummaryStatistics looks = new DoubleSummaryStatistics();
    Profile first = null;
    for (int i = 0; i < readings.size(); i++) {
      Reading reading = readings.get(i);
      if (reading.isFilled()) {
        FieldPast.Row row = past.rows.get(i);
        Profile place = Profile.of(row.now().page(), reading.match(), candidate.query());
        first = first == null ? place : first;
        double shape =
            Math.max(shape(reading.text()), isFigure(reading) ? shape(reading.source()) : -3);
        looks.accept(
            likeness(row, place)
                + relabelling(row, place, reading.text())
                + shape
                + witnesses.votes(i, reading.text()));
      }
    }
    if (first == null) {
      return null;
    }
    double score =
        looks.getAverage()
            + OLD_VALUE * rarity * overOldValues(readings, Sameness::weight)
            - WRONG_ROWS * wrongRows(readings)
            - (isNowConstant(readings) ? CONSTANT_COLUMN : 0)
            - PER_COST * (candidate.cost() - 1);
    double kept = overOldValues(readings, sameness -> sameness.isSame() ? 1 : 0);
    return new Option(candidate.query(), readings, first, kept, score);
  }

  private static boolean isFigure(Reading reading) {
    return reading.value().isNumber();
  }

  private double overOldValues(List<Reading> readings, ToDoubleFunction<Sameness> worth) {
    return IntStream.range(0, readings.size())
        .filter(i -> past.rows.get(i).wasFilled())
        .mapToDouble(i -> worth.applyAsDouble(past.rows.get(i).compare(readings.get(i))))
        .average()
        .orElse(0);
  }

  /** From 0 to 1: how far the rows with a value are from those that should have one. */
  private double wrongRows(List<Reading> readings) {
    double filled = readings.stream().filter(Reading::isFilled).count();
    double expected = past.expected();
    return readings.size() == 1 ? 0 : Math.abs(filled - expected) / Math.max(filled, expected);
  }

  /** Whether it gives one text in every row, as a label does, where the values used to differ. */
  private boolean isNowConstant(List<Reading> readings) {
    List<String> texts = readings.stream().filter(Reading::isFilled).map(Reading::text).toList();
    return texts.size() > 2
        && Set.copyOf(texts).size() == 1
        && past.examples.stream().map(example -> example.reading().text()).distinct().count() > 1;
  }

  private double likeness(FieldPast.Row row, Profile place) {
    // The page's own title is not one of a row of like teasers.
    boolean oneOfMany =
        row.now().match() instanceof Match.Whole
            && place.peers() > 2 * oldPeers
            && !place.label().marked();
    return likenesses.stream().mapToDouble(likeness -> likeness.of(place)).max().orElse(0)
        - (oneOfMany ? ONE_OF_MANY : 0);
  }

  /** The points for the old value under a new label, where the old label has left the page. */
  private double relabelling(FieldPast.Row row, Profile place, String text) {
    boolean isRelabelled =
        oldLabel.marked()
            && place.label().marked()
            && !likeness().hasOldLabel(place)
            && !Survey.of(row.now().page()).hasLabel(oldLabel)
            && (past.copy == null || !Survey.of(past.copy).hasLabel(place.label()))
            && row.compare(text).isSame();
    return isRelabelled ? RELABELLED * Math.min(1, 2 * rarity) : 0;
  }

  private double shape(String text) {
    TextShape shape = TextShape.of(text);
    double points = shapes.stream().mapToDouble(old -> old.likeness(shape)).max().orElse(0);
    // Beside follow, earlier results hold the other page's values, which tell nothing of the link.
    return Queries.isLink(past.query) ? Math.max(0, points) : points;
  }
}

package dev.weir.learn.field;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.learn.history.History;
import dev.weir.learn.history.Queries;
import dev.weir.learn.history.Reading;
import dev.weir.learn.history.Trace;
import dev.weir.learn.likeness.OldValue;
import dev.weir.learn.likeness.Profile;
import dev.weir.learn.likeness.Sameness;
import dev.weir.learn.outline.Spread;
import dev.weir.learn.page.Sample;
import dev.weir.learn.page.Scope;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a query for one value gave before: in each row that is still there, and in general. */
final class FieldPast {
  private static final int FILLED_ROWS = 16;
  private static final int EMPTY_ROWS = 6;
  private static final int EXAMPLES = 12;
  private static final int PLACES = 3;

  /**
   * A page or an item as it is now.
   *
   * @param old null if the record is new
   * @param texts the old value and the text that it was made from; empty if there was no value
   */
  record Row(Scope now, @Nullable Trace then, @Nullable Reading old, List<OldValue> texts) {
    Sameness compare(String text) {
      return texts.stream()
          .map(one -> one.compare(text))
          .max(Comparator.naturalOrder())
          .orElse(Sameness.OTHER);
    }

    /** A reading that is like the text from which the old value was cut is only near to it. */
    Sameness compare(Reading reading) {
      Sameness same = texts.isEmpty() ? Sameness.OTHER : texts.get(0).compare(reading.text());
      return same == Sameness.OTHER
              && reading.isFilled()
              && compare(reading.text()) != Sameness.OTHER
          ? Sameness.NEAR
          : same;
    }

    boolean wasFilled() {
      return !texts.isEmpty();
    }

    double rarity() {
      return texts.isEmpty() ? 0 : texts.get(0).rarity();
    }
  }

  /** An old record in which the query gave a value. */
  record Example(Trace trace, Reading reading) {}

  final String name;
  final ObjectNode query;

  /** Those in which to read numbers and dates. */
  final List<String> locales;

  /** Enough of the rows to judge a query by, those that had a value first. */
  final List<Row> rows;

  final List<Example> examples;

  /** The share of the old records in which the query gave a value. */
  final double fill;

  /** The old copy, if there is one. */
  final @Nullable Sample copy;

  FieldPast(String name, ObjectNode query, History history) {
    this.name = name;
    this.query = query;
    locales = history.rows().get(0).now().page().locales();
    List<Row> all = history.rows().stream().map(this::row).toList();
    Map<Boolean, List<Row>> byValue =
        all.stream().collect(Collectors.partitioningBy(Row::wasFilled));
    List<Row> filled = Spread.of(byValue.getOrDefault(true, List.of()), FILLED_ROWS);
    List<Row> others =
        Spread.of(byValue.getOrDefault(false, List.of()), FILLED_ROWS + EMPTY_ROWS - filled.size());
    rows = Stream.concat(filled.stream(), others.stream()).toList();
    List<Example> found =
        history.traces().stream()
            .map(trace -> new Example(trace, trace.read(query)))
            .filter(example -> example.reading().isFilled())
            .toList();
    examples = Spread.of(found, EXAMPLES);
    fill = (double) found.size() / Math.max(1, history.traces().size());
    copy = history.copy();
  }

  private Row row(History.Row row) {
    Trace then = row.then();
    Reading old = then == null ? null : then.read(query);

    Stream<String> texts =
        old == null || !old.isFilled()
            ? Stream.empty()
            : Stream.of(old.text(), Queries.isLink(query) ? old.text() : old.source());
    return new Row(
        row.now(), then, old, texts.distinct().map(text -> new OldValue(text, locales)).toList());
  }

  /** The number of rows that had a value. */
  int filledRows() {
    return (int) rows.stream().filter(Row::wasFilled).count();
  }

  /** The old values to show: those of the rows, or else those of other records. */
  List<Reading> values() {
    return filledRows() > 0 || expected() == 0
        ? rows.stream().flatMap(row -> Stream.ofNullable(row.old())).toList()
        : examples.stream().map(Example::reading).toList();
  }

  /** The number of rows in which the query should give a value. */
  double expected() {
    return rows.stream()
        .mapToDouble(row -> row.old() == null ? fill : row.wasFilled() ? 1 : 0)
        .sum();
  }

  /** The places that the value came from, or the one that the selector describes. */
  List<Profile> places() {
    Sample page = copy;
    return page == null
        ? List.of(Profile.of(query))
        : Spread.of(examples, PLACES).stream()
            .map(example -> Profile.of(page, example.reading().match(), query))
            .toList();
  }

  List<Reading> read(ObjectNode other) {
    return rows.stream().map(row -> Reading.of(row.now(), other)).toList();
  }
}

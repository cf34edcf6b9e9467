package dev.weir.learn.repair;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.weir.event.Json;
import dev.weir.learn.field.Verdict;
import dev.weir.learn.history.History;
import dev.weir.learn.history.Queries;
import dev.weir.learn.history.Reading;
import dev.weir.learn.history.Trace;
import dev.weir.learn.page.Scope;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Mends a list of fallbacks, by mending the choices that used to give the answer. */
final class ChoiceMender {
  private static final Trace NO_TRACE = new Trace.Stored(MissingNode.getInstance(), true);

  private final RecipePlace at;
  private final JsonNode choices;
  private final History history;

  private ChoiceMender(RecipePlace at, JsonNode choices, History history) {
    this.at = at;
    this.choices = choices;
    this.history = history;
  }

  static Outcome mend(RecipePlace at, JsonNode choices, History history) {
    ChoiceMender mender = new ChoiceMender(at, choices, history);
    return choices.valueStream().allMatch(Mender::isValue) ? mender.values() : mender.each();
  }

  private Outcome values() {
    List<Reading> now =
        history.rows().stream().map(row -> read(new Trace.Seen(row.now()))).toList();
    List<Reading> before =
        history.rows().stream().allMatch(row -> row.then() != null)
            ? history.rows().stream().map(row -> read(Objects.requireNonNull(row.then()))).toList()
            : history.traces().stream().map(this::read).toList();
    Verdict.Kind kind = fill(before) == 0 ? Verdict.Kind.EMPTY_BEFORE : Verdict.Kind.WORKS;
    Outcome unchanged = Outcome.of(at, choices, Verdict.of(kind, Json.object(), before, now));
    boolean isFilled = fill(now) >= 0.8 * fill(before);
    if (kind == Verdict.Kind.EMPTY_BEFORE
        || (isFilled && (!hasCopy() || texts(before).equals(texts(now))))) {
      return unchanged;
    }
    // A choice that gives nothing is no fault while another stands in, as when a sale has ended.
    Outcome outcome = each();
    if (!isFilled) {
      return outcome;
    }
    List<Finding> mended =
        outcome.findings().stream().filter(one -> one.is(Verdict.Kind.MENDED)).toList();
    return mended.isEmpty() ? unchanged : new Outcome(outcome.query(), mended);
  }

  /** Judges each choice by the old records for which it gave the answer. */
  private Outcome each() {
    Set<Integer> used = new TreeSet<>();
    history.traces().forEach(trace -> used.add(winner(trace)));
    Outcome outcome = new Outcome(choices, List.of());
    for (int index : used.isEmpty() ? Set.of(0) : used) {
      History own = history.map(trace -> winner(trace) == index ? trace : NO_TRACE);
      outcome =
          outcome.with(
              JsonPointer.empty().appendIndex(index),
              Mender.mend(at.choice(index), choices.get(index), own));
    }
    return outcome;
  }

  /** An earlier result does not tell its choice, so that is taken to be the one that wins now. */
  private int winner(Trace trace) {
    Scope scope = trace instanceof Trace.Seen seen ? seen.scope() : history.rows().get(0).now();
    return IntStream.range(0, choices.size())
        .filter(index -> PartChoice.fit(choices.get(index), scope) > 0)
        .findFirst()
        .orElse(0);
  }

  private boolean hasCopy() {
    return history.copy() != null;
  }

  private Reading read(Trace trace) {
    return choices
        .valueStream()
        .map(choice -> trace.read(Queries.value(choice)))
        .filter(Reading::isFilled)
        .findFirst()
        .orElse(Reading.NOTHING);
  }

  private static List<String> texts(List<Reading> readings) {
    return readings.stream().map(Reading::text).toList();
  }

  private static double fill(List<Reading> readings) {
    return readings.stream().mapToDouble(reading -> reading.isFilled() ? 1 : 0).average().orElse(0);
  }
}

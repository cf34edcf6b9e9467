package dev.weir.learn.repair;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.learn.field.Verdict;
import dev.weir.learn.group.GroupSearch;
import dev.weir.learn.history.History;
import dev.weir.learn.history.Queries;
import dev.weir.learn.history.Reading;
import dev.weir.learn.selector.Candidate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Mends a query whose matches are the items of a list, or the box around some fields. It tries the
 * likeliest new groups of matches, mends the fields within each, and takes the one that serves
 * best.
 */
final class GroupMender {
  private static final int TRIALS = 6;

  /** The points for fields that all give their values, to which a group adds its own. */
  private static final double ALL_FIELDS = 6;

  private static final double ENOUGH = 7.5;
  private static final double LEAST_SERVED = 0.4;

  /** A box matters only for its fields, so its own points count for this much. */
  private static final double BOX = 0.15;

  private static final double OVER_CURRENT = 3;
  private static final double PER_COST = 0.5;

  /**
   * The query with one selector, and with its fields mended for that.
   *
   * @param served from 0 to 1, how well the fields or the values came out
   */
  private record Trial(
      ObjectNode selected, History items, Outcome outcome, double served, double score) {}

  private final RecipePlace at;
  private final JsonNode query;
  private final History history;

  GroupMender(RecipePlace at, JsonNode query, History history) {
    this.at = at;
    this.query = query;
    this.history = history;
  }

  Outcome mend() {
    History items = history.items(query, query);
    if (items.traces().isEmpty() || hadNone()) {
      return Outcome.of(at, query, verdict(Verdict.Kind.EMPTY_BEFORE, Queries.keys(query), items));
    }
    Trial current = items.rows().isEmpty() ? null : trial(Queries.keys(query), items, 0);
    if (current != null && isSound(current)) {
      return finish(Verdict.Kind.WORKS, current);
    }
    GroupSearch search = new GroupSearch(at.name(), query, history);
    Trial best = best(search);
    if (best != null && (current == null || beats(best, current, search))) {
      return finish(Verdict.Kind.MENDED, best);
    } else if (current != null && (current.served() > 0 || !Queries.parts(query).isEmpty())) {
      return finish(Verdict.Kind.WORKS, current);
    }
    Verdict broken = verdict(Verdict.Kind.BROKEN, Queries.keys(query), items);
    return Outcome.of(at, query, broken.because("nothing on the page is enough like it"));
  }

  /** Whether it needs no rival: it has most of the old records, or as many new ones that work. */
  private boolean isSound(Trial current) {
    History items = current.items();
    long working =
        current.outcome().findings().stream().filter(one -> one.is(Verdict.Kind.WORKS)).count();
    return current.served() >= 0.75
        && (survivors(items) >= 0.5
            || (working >= 2 && 2 * items.rows().size() >= items.traces().size()));
  }

  /** Whether these very records had no match before, whatever other records had. */
  private boolean hadNone() {
    return history.rows().stream()
        .allMatch(row -> row.then() != null && row.then().items(query).isEmpty());
  }

  private boolean beats(Trial best, Trial current, GroupSearch search) {
    // A box that is still there keeps its selector, unless another one serves its fields better.
    return Queries.isList(query)
        ? best.score()
            >= current.score() + search.scoreOfCurrent() + OVER_CURRENT * current.served()
        : best.served() >= current.served() + 0.3;
  }

  private @Nullable Trial best(GroupSearch search) {
    boolean isList = Queries.isList(query);
    Set<JsonNode> tried = new HashSet<>();
    Trial best = null;
    for (GroupSearch.Choice choice : search.best(TRIALS)) {
      double points = isList ? choice.score() : BOX * choice.score();
      double needed = best != null ? best.score() : isList ? ENOUGH : 0;
      Candidate selector = points + weight() > needed ? choice.selector().get() : null;
      if (selector != null && tried.add(selector.query())) {
        ObjectNode selected = Queries.withSelector(query, selector.query());
        double cost = (isList ? PER_COST : BOX * PER_COST) * Math.max(0, selector.cost() - 1);
        Trial trial = trial(selected, history.items(query, selected), points - cost);
        best = trial.served() >= LEAST_SERVED && trial.score() > needed ? trial : best;
      }
    }
    return best;
  }

  /** Almost any element gives some value, so that says less than fields that give theirs. */
  private double weight() {
    return Queries.takesValue(query) ? ALL_FIELDS / 2 : ALL_FIELDS;
  }

  private Trial trial(ObjectNode selected, History items, double points) {
    Outcome outcome =
        items.rows().isEmpty()
            ? new Outcome(selected, List.of())
            : Mender.parts(at, selected, items);
    double served =
        Queries.takesValue(query)
            ? values(items)
            : outcome.findings().stream()
                .filter(
                    finding -> finding.verdict().givesValue() || finding.is(Verdict.Kind.BROKEN))
                .mapToDouble(GroupMender::worth)
                .average()
                .orElse(items.rows().isEmpty() ? 0 : 1);

    return new Trial(selected, items, outcome, served, weight() * served + points);
  }

  /** A field counts the more the less it has to change. */
  private static double worth(Finding finding) {
    Verdict verdict = finding.verdict();
    return !verdict.givesValue()
        ? 0
        : 0.75
            + (verdict.before().equals(verdict.now()) ? 0.15 : 0)
            + (finding.is(Verdict.Kind.WORKS) ? 0.1 : 0);
  }

  /** The share of the items that give a value. */
  private double values(History items) {
    return read(items).stream()
        .mapToDouble(reading -> reading.isFilled() ? 1 : 0)
        .average()
        .orElse(0);
  }

  private List<Reading> read(History items) {
    return items.rows().stream()
        .map(row -> Reading.of(row.now(), Queries.valueOfItem(query)))
        .toList();
  }

  /** The share of the old items that are still there, as far as the sample tells. */
  private static double survivors(History items) {
    long paired = items.rows().stream().filter(row -> row.then() != null).count();
    return (double) paired / Math.max(items.rows().size(), items.traces().size());
  }

  private Outcome finish(Verdict.Kind kind, Trial trial) {
    List<Finding> findings = new ArrayList<>(trial.outcome().findings());
    if (kind == Verdict.Kind.MENDED || Queries.isList(query) || findings.isEmpty()) {
      findings.add(0, new Finding(at, query, verdict(kind, trial.selected(), trial.items())));
    }
    return new Outcome(trial.outcome().query(), findings);
  }

  private Verdict verdict(Verdict.Kind kind, ObjectNode selected, History items) {
    long before = history.traces().stream().mapToLong(trace -> trace.items(query).size()).sum();
    long now =
        history.rows().stream().mapToLong(row -> History.matches(row.now(), selected).size()).sum();
    if (!Queries.takesValue(query)) {
      return new Verdict(kind, selected, count(before), count(now), null, "");
    }
    List<Reading> old =
        items.traces().stream().map(trace -> trace.read(Queries.valueOfItem(query))).toList();
    Verdict values = Verdict.of(kind, selected, old, read(items));
    return new Verdict(
        kind,
        selected,
        count(before, values.before()),
        count(now, values.now()),
        values.sample(),
        "");
  }

  private static String count(long matches) {
    return matches == 0 ? "nothing" : matches == 1 ? "1 match" : matches + " matches";
  }

  private static String count(long matches, String values) {
    return matches < 2 ? values : count(matches) + " (" + values + ")";
  }
}

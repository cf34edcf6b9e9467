package dev.weir.learn.repair;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.document.Match;
import dev.weir.learn.field.Verdict;
import dev.weir.learn.history.History;
import dev.weir.learn.history.Queries;
import dev.weir.learn.history.Reading;
import dev.weir.learn.history.Trace;
import dev.weir.learn.page.Sample;
import dev.weir.learn.page.Scope;
import java.util.Collection;
import java.util.List;

/**
 * The part of a recipe that is meant for the given page, with its history.
 *
 * @param fit how well it fits; this compares only the parts of one recipe
 */
record PartChoice(RecipePart part, History history, double fit) {
  /** The best of the recipe's parts. Of two that fit equally, that is the outer one. */
  static PartChoice of(JsonNode recipe, Sample page, Before before) {
    List<PartChoice> choices =
        RecipePart.of(recipe, before).stream()
            .map(
                part ->
                    before instanceof Before.Copy copy
                        ? onCopy(part, page, copy.page())
                        : EarlierResults.choice(part, page))
            .toList();
    boolean isClear =
        before instanceof Before.Copy
            || choices.size() == 1
            || choices.stream().anyMatch(choice -> choice.fit >= EarlierResults.SAME_URL);
    return choices.stream()
        .map(choice -> isClear ? choice : choice.tried())
        .reduce((best, other) -> other.fit > best.fit ? other : best)
        .orElseThrow();
  }

  Outcome mend() {
    return Mender.mend(RecipePlace.top(part.path(), part.query()), part.query(), history);
  }

  /** With points for how many of its queries can be made to work on the page. */
  private PartChoice tried() {
    List<Verdict> verdicts = mend().findings().stream().map(Finding::verdict).toList();
    double good = verdicts.stream().filter(Verdict::givesValue).count();
    double bad = verdicts.stream().filter(one -> one.kind() == Verdict.Kind.BROKEN).count();
    return new PartChoice(
        part, history, fit + 2 * good / Math.max(1, good + bad) + Math.min(good, 4) / 2);
  }

  private static PartChoice onCopy(RecipePart part, Sample page, Sample copy) {
    Trace trace = new Trace.Seen(copy.whole());
    History history = new History(List.of(new History.Row(page.whole(), trace)), List.of(trace));
    return new PartChoice(part, history, fit(part.query(), copy.whole()));
  }

  /** A point for each query that finds something in the scope, less half for each that does not. */
  static double fit(JsonNode query, Scope scope) {
    if (query.isArray()) {
      return query.valueStream().mapToDouble(choice -> fit(choice, scope)).max().orElse(0);
    } else if (Mender.isValue(query)) {
      boolean selects =
          !Queries.selector(query).isEmpty() || !(scope.match() instanceof Match.Whole);
      return !selects ? 0 : Reading.of(scope, Queries.value(query)).isFilled() ? 1 : -0.5;
    }
    List<Scope> matches = History.matches(scope, query);
    Collection<JsonNode> parts = Queries.parts(query).values();
    if (matches.isEmpty()) {
      return -0.5 * (1 + parts.size());
    }
    return (Queries.selector(query).isEmpty() ? 0 : Math.min(2, matches.size()))
        + (query.has("next") && NextMender.read(scope.page(), query.get("next")).isFilled() ? 1 : 0)
        + parts.stream().mapToDouble(part -> fit(part, matches.get(0))).sum();
  }
}

package dev.weir.learn.repair;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.learn.field.Shown;
import dev.weir.learn.field.Verdict;
import dev.weir.learn.history.Queries;
import dev.weir.learn.page.Sample;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Mends a recipe for a page that has changed.
 *
 * <p>It picks the {@link PartChoice part of the recipe} that is meant for the page, and sets what
 * each query gave before beside what it gives now. A query that gives nothing, or evidently another
 * thing, gets a new selector if one is clearly right. Otherwise it is left alone and named, since a
 * wrong value does more harm than a missing one.
 */
public final class Repairer {
  private Repairer() {}

  /**
   * Runs under the caller's {@link Deadline}, and changes none of its arguments.
   *
   * @param recipe a valid recipe
   */
  public static Repair repair(JsonNode recipe, Sample page, Before before) {
    PartChoice choice = PartChoice.of(recipe, page, before);
    RecipePart part = choice.part();
    Outcome outcome = choice.mend();
    List<Finding> findings = confirmed(recipe, part.path(), outcome.findings(), page);
    JsonNode mended = apply(recipe, findings);
    Map<JsonPointer, JsonNode> changes = new LinkedHashMap<>();
    List<String> notes = new ArrayList<>();
    if (!part.path().matches()) {
      notes.add(
          "This page is read by the query at "
              + Shown.line(part.path().toString().substring(1).replace('/', '.'))
              + ".");
    }
    for (Finding finding : findings) {
      notes.add(finding.note());
      if (finding.is(Verdict.Kind.MENDED)) {
        changes.put(finding.at().path(), mended.at(finding.at().path()));
      }
    }
    boolean gaveNothing =
        outcome.has(Verdict.Kind.EMPTY_BEFORE)
            && findings.stream()
                .allMatch(
                    one -> one.is(Verdict.Kind.EMPTY_BEFORE) || one.is(Verdict.Kind.UNCHECKED));
    boolean complete =
        !gaveNothing && findings.stream().noneMatch(one -> one.is(Verdict.Kind.BROKEN));
    if (gaveNothing) {
      notes.add(
          before instanceof Before.Copy
              ? "The recipe gives nothing on the old copy either. Give a copy on which it still worked."
              : "The earlier results hold no value of this recipe. Give results from when it still worked.");
    } else if (complete && changes.isEmpty()) {
      List<String> unjudged =
          findings.stream().filter(Finding::hasNoEvidence).map(one -> one.at().title()).toList();
      notes.add(
          unjudged.isEmpty()
              ? "Nothing is broken on this page, so nothing is changed."
              : "Nothing is changed. If %s should have a value here, give a copy or results from when it had one."
                  .formatted(Shown.line(String.join(" or ", unjudged))));
    }
    return new Repair(Collections.unmodifiableMap(changes), List.copyOf(notes), complete);
  }

  /** The findings, of which a change that the engine does not bear out has become a fault. */
  private static List<Finding> confirmed(
      JsonNode recipe, JsonPointer part, List<Finding> findings, Sample page) {
    List<Finding> confirmed = new ArrayList<>();
    JsonNode mended = recipe;
    for (Finding finding : findings) {
      JsonNode changed = apply(mended, List.of(finding));
      if (!finding.is(Verdict.Kind.MENDED)
          || (EngineCheck.isValid(changed) && EngineCheck.confirms(changed, part, finding, page))) {
        mended = changed;
        confirmed.add(finding);
      } else {
        String why = Shown.query(finding.verdict().query()) + " does not work in its place";
        Verdict broken =
            new Verdict(
                Verdict.Kind.BROKEN,
                Queries.keys(finding.old()),
                finding.verdict().before(),
                "something else",
                null,
                why);
        confirmed.add(new Finding(finding.at(), finding.old(), broken));
      }
    }
    return confirmed;
  }

  /** A list's own finding has its fields as they were, and comes before those that change them. */
  private static JsonNode apply(JsonNode recipe, List<Finding> findings) {
    JsonNode mended = recipe;
    for (Finding finding : findings) {
      if (finding.is(Verdict.Kind.MENDED)) {
        mended = Queries.replace(mended, finding.at().path(), finding.verdict().query());
      }
    }
    return mended;
  }
}

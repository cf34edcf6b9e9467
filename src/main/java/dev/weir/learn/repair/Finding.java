package dev.weir.learn.repair;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.learn.field.Shown;
import dev.weir.learn.field.Verdict;

/**
 * The verdict on one query of the recipe.
 *
 * @param old the query as the recipe has it
 */
record Finding(RecipePlace at, JsonNode old, Verdict verdict) {
  boolean is(Verdict.Kind kind) {
    return verdict.kind() == kind;
  }

  /** Whether it gives nothing, as it did before, so that it may have broken earlier. */
  boolean hasNoEvidence() {
    return is(Verdict.Kind.EMPTY_BEFORE)
        && verdict.sample() == null
        && old.path("required").asBoolean(true);
  }

  /** The line for the user. */
  String note() {
    String change = "gave %s, and now gives %s".formatted(verdict.before(), verdict.now());
    String text =
        switch (verdict.kind()) {
          case WORKS ->
              verdict.before().equals(verdict.now())
                  ? "gives " + verdict.now() + ", as before"
                  : change;
          case EMPTY_BEFORE -> "had no value before, and now gives " + verdict.now();
          case OFTEN_EMPTY -> change + ". It was mostly empty before too";
          case UNCHECKED -> "is not checked, because " + verdict.why();
          case MENDED ->
              "%s. Mended from %s to %s"
                  .formatted(change, Shown.query(old), Shown.query(verdict.query()));
          case BROKEN -> change + ". Left alone, because " + verdict.why();
        };
    return Shown.line(at.title()) + ": " + text;
  }
}

package dev.weir.learn.field;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.learn.history.History;
import dev.weir.learn.history.Reading;
import dev.weir.learn.likeness.Sameness;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Decides whether a query for one value is broken, and what should take its place. */
public final class FieldRepair {
  private final FieldPast past;
  private final List<Reading> now;

  /** Null if the query needs none: it gives the old values, or there were none. */
  private final @Nullable Successors successors;

  /** For the field with this name, whose query has only a selector and a conversion. */
  public FieldRepair(String name, ObjectNode query, History history) {
    past = new FieldPast(name, query, history);
    now = past.read(query);
    successors = past.expected() == 0 || isUnchanged() ? null : new Successors(past, isLost());
  }

  /** The score of the best query for it. Fields with clearer evidence should choose first. */
  public double confidence() {
    return successors == null ? Double.MAX_VALUE : successors.highestScore();
  }

  /** The verdict, given those on the fields beside it that have chosen already. */
  public Verdict decide(List<Verdict> others) {
    if (successors == null) {
      return asItIs(past.expected() == 0 ? Verdict.Kind.EMPTY_BEFORE : Verdict.Kind.WORKS);
    }
    Successors.Choice choice = successors.choose(others);
    Judge.Option best = choice.option();
    if (best != null && (isLost() || successors.beatsCurrent(best))) {
      return Verdict.of(Verdict.Kind.MENDED, best.query(), past.values(), best.readings());
    } else if (!isLost() && !successors.currentIsAstray()) {
      return asItIs(Verdict.Kind.WORKS);
    }
    boolean isOptional = past.fill < 0.5 && past.filledRows() == 0;
    return asItIs(isOptional ? Verdict.Kind.OFTEN_EMPTY : Verdict.Kind.BROKEN)
        .because(choice.doubt());
  }

  private boolean isUnchanged() {
    return past.filledRows() > 0
        && IntStream.range(0, past.filledRows())
            .allMatch(i -> past.rows.get(i).compare(now.get(i)) == Sameness.EXACT);
  }

  /** Whether it gives nothing, or nothing in most rows of a column that used to be full. */
  private boolean isLost() {
    long filled = now.stream().filter(Reading::isFilled).count();
    return filled == 0 || (past.fill >= 0.8 && filled < past.expected() / 2);
  }

  private Verdict asItIs(Verdict.Kind kind) {
    return Verdict.of(kind, past.query, past.values(), now);
  }
}

package dev.weir.learn.field;

import dev.weir.document.Match;
import dev.weir.learn.history.Reading;
import dev.weir.learn.likeness.OldValue;
import dev.weir.learn.likeness.Sameness;
import dev.weir.learn.likeness.TextShape;
import dev.weir.learn.selector.Candidate;
import java.util.List;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** The queries that may take the place of a field's old one, and the rules for choosing one. */
final class Successors {
  /** The {@link Judge}'s points that a query needs if it gives the old value. */
  private static final double ENOUGH_WITH_VALUE = 5;

  /** Those that it needs if it gives another. */
  private static final double ENOUGH = 6;

  /**
   * Less will do where there are fewer points to win, as earlier results show nothing of a place's
   * surroundings; and where a chance likeness is rare, as in all the small items of a list.
   */
  private static final double LESS = 4.5;

  /** A field that is gone from an unchanged template is more likely absent than moved. */
  private static final double SAME_TEMPLATE = 1.5;

  /** The lead that a query needs over one with another value. */
  private static final double MARGIN = 1.5;

  /** The lead that it needs over the old query, if that still gives something. */
  private static final double OVER_CURRENT = 2.5;

  /** A query that gives something, but has fewer points than these, may have hit anything. */
  private static final double UNLIKE = 2.5;

  /** For giving what another field gives, if the two used to differ. */
  private static final double TAKEN = 4;

  /** The query to take, or else null and the reason. */
  record Choice(Judge.@Nullable Option option, String doubt) {}

  private final FieldPast past;
  private final Judge judge;
  private final OldTemplate template;

  /** The old query, if it still gives something. */
  private final Judge.@Nullable Option current;

  /** Best first. */
  private final List<Judge.Option> options;

  Successors(FieldPast past, boolean isLost) {
    this.past = past;
    judge = new Judge(past);
    template = new OldTemplate(past, judge.likeness());
    current = judge.judge(new Candidate(past.query, 1));
    // In a list of new rows, a column that looks as it did has no rival worth the search.
    boolean isSound =
        !isLost && current != null && past.filledRows() == 0 && current.score() >= enough();
    options =
        isSound
            ? List.of()
            : Proposals.of(past, judge).stream()
                .flatMap(candidate -> Stream.ofNullable(judge.judge(candidate)))
                .sorted(Judge.Option.BEST_FIRST)
                .toList();
  }

  double highestScore() {
    Judge.Option best = options.isEmpty() ? current : options.get(0);
    return best == null ? 0 : best.score();
  }

  /** The best query, if it is clearly right, given the verdicts on the fields beside this one. */
  Choice choose(List<Verdict> others) {
    List<Judge.Option> ranked = withTaken(others);
    Judge.Option best = best(ranked);
    boolean keepsValue = best != null && best.kept() >= 0.5;

    if (best == null
        || best.score() < (keepsValue ? ENOUGH_WITH_VALUE : neededForNewValue(best, others))
        || (!keepsValue && judge.likeness().lacksSale(best.place()))) {
      return new Choice(
          null,
          template.isUnchanged()
              ? "the rest of the page is as it was, so this page may just not have it"
              : "nothing on the page is enough like it");
    }
    Judge.Option rival = keepsValue ? null : rival(best, ranked);
    return rival == null
        ? new Choice(best, "it could as well be " + Shown.first(best.readings()))
        : new Choice(
            null,
            Shown.first(best.readings())
                + " and "
                + Shown.first(rival.readings())
                + " are equally likely");
  }

  /** Whether the old query, which still gives something, evidently gives another thing now. */
  boolean beatsCurrent(Judge.Option best) {
    if (current == null || agree(current.readings(), best.readings(), Sameness.EXACT)) {
      return false;
    }
    // With no copy to compare it with, an element that fits its selector is taken at its word.
    boolean mayYield = past.copy != null || best.kept() >= 0.5 || current.score() < UNLIKE;
    // If the text that an element has gained has a figure, that may be the new price.
    boolean hasGainedText =
        best.kept() == 1
            && current.kept() < 1
            && isInside(best, current)
            && digits(best) == digits(current);
    return (mayYield && best.score() >= current.score() + OVER_CURRENT)
        || (restoresColumn(best) && current.kept() <= 0.2)
        || (best.kept() >= 0.5 && currentIsUnderOtherLabel())
        || hasGainedText;
  }

  /** Whether a redesign has left the old query on an element that is nothing like its old one. */
  boolean currentIsAstray() {
    return currentIsUnderOtherLabel()
        || (current != null
            && past.copy != null
            && current.score() < UNLIKE
            && !template.isUnchanged());
  }

  private double neededForNewValue(Judge.Option option, List<Verdict> others) {
    // One box of a page may be rebuilt by itself, and its label then shows that the field is there.
    // After a label whose value is missing comes the next row, with a label of its own.
    return judge.likeness().hasOldLabel(option.place())
            && !TextShape.of(option.readings().get(0).text()).hasLabel()
        ? LESS
        : enough() + (isRestUnchanged(others) ? SAME_TEMPLATE : 0);
  }

  private double enough() {
    return past.copy == null || (past.rows.size() >= 3 && !template.isUnchanged()) ? LESS : ENOUGH;
  }

  private boolean isRestUnchanged(List<Verdict> others) {
    return past.copy != null
        ? template.isUnchanged()
        : !others.isEmpty()
            && others.stream().allMatch(other -> other.kind() == Verdict.Kind.WORKS);
  }

  /** The options, of which those that give another field's values have lost points. */
  private List<Judge.Option> withTaken(List<Verdict> others) {
    String before = Shown.all(past.values());
    List<List<Reading>> taken =
        others.stream()
            .filter(other -> !options.isEmpty() && !other.before().equals(before))
            .map(other -> past.read(other.query()))
            .toList();
    return options.stream()
        .map(
            option ->
                taken.stream().anyMatch(theirs -> agree(option.readings(), theirs, Sameness.EXACT))
                    ? option.less(TAKEN)
                    : option)
        .sorted(Judge.Option.BEST_FIRST)
        .toList();
  }

  /** The whole old value, if it is still there, goes before a text that is only near to it. */
  private Judge.@Nullable Option best(List<Judge.Option> ranked) {
    List<Judge.Option> free =
        ranked.stream().filter(option -> !template.usesOtherwise(option)).toList();
    if (free.isEmpty()) {
      return null;
    }
    Judge.Option top = free.get(0);
    return free.stream()
        .filter(option -> option.kept() > top.kept() && option.score() >= ENOUGH_WITH_VALUE)
        .filter(
            option ->
                restoresColumn(option) || agree(option.readings(), top.readings(), Sameness.NEAR))
        .findFirst()
        .orElse(top);
  }

  /** An option with another value and nearly as many points. A box around the best is none. */
  private Judge.@Nullable Option rival(Judge.Option best, List<Judge.Option> ranked) {
    return ranked.stream()
        .filter(other -> other.score() > best.score() - MARGIN && !isInside(best, other))
        .filter(other -> !agree(best.readings(), other.readings(), Sameness.NEAR))
        .findFirst()
        .orElse(null);
  }

  /** Prices may all change at once, but the names in the surviving rows of a list do not. */
  private boolean restoresColumn(Judge.Option option) {
    return option.kept() >= 0.8
        && past.filledRows() >= 3
        && past.examples.stream().noneMatch(one -> TextShape.of(one.reading().text()).isFigure());
  }

  /** Whether the old query gives other values under another label, as after a column was added. */
  private boolean currentIsUnderOtherLabel() {
    return current != null
        && current.kept() <= 0.2
        && past.filledRows() > 0
        && judge.likeness().hasOtherLabel(current.place());
  }

  /** Whether the two give much the same in most of the rows where the first gives anything. */
  private boolean agree(List<Reading> one, List<Reading> other, Sameness least) {
    int balance = 0;
    for (int i = 0; i < one.size(); i++) {
      String text = one.get(i).text();
      if (!text.isEmpty()) {
        boolean agrees =
            text.equals(other.get(i).text())
                || (least != Sameness.EXACT
                    && new OldValue(text, past.locales)
                            .compare(other.get(i).text())
                            .compareTo(least)
                        >= 0);
        balance += agrees ? 1 : -1;
      }
    }
    return balance > 0;
  }

  private static boolean isInside(Judge.Option inner, Judge.Option outer) {
    Match whole = outer.readings().get(0).match();
    return inner.readings().get(0).match() instanceof Match.Markup markup
        && markup.node() instanceof Element element
        && whole != null
        && element.parents().contains(whole.holder());
  }

  private static long digits(Judge.Option option) {
    return option.readings().get(0).text().chars().filter(Character::isDigit).count();
  }
}

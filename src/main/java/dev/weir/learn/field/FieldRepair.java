package dev.weir.learn.field;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.document.Match;
import dev.weir.learn.history.History;
import dev.weir.learn.history.Reading;
import dev.weir.learn.likeness.OldValue;
import dev.weir.learn.likeness.Profile;
import dev.weir.learn.likeness.Sameness;
import dev.weir.learn.likeness.Survey;
import dev.weir.learn.likeness.TextShape;
import dev.weir.learn.page.Sample;
import dev.weir.learn.selector.Candidate;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** Decides whether a query for one value is broken, and what should take its place. */
public final class FieldRepair {
  /** The points that a query needs if it gives the old value, and if it gives another. */
  private static final double ENOUGH_WITH_VALUE = 5;

  private static final double ENOUGH = 6;

  /** Earlier results show nothing of a place's surroundings, so there are fewer points to win. */
  private static final double WITHOUT_COPY = 1.5;

  /** A field that is gone from an unchanged template is more likely absent than moved. */
  private static final double SAME_TEMPLATE = 1.5;

  /** The lead that a query needs over one with another value, and over one that still works. */
  private static final double MARGIN = 1.5;

  private static final double OVER_CURRENT = 2.5;

  /** A query that gives something, but has fewer points than these, may have hit anything. */
  private static final double UNLIKE = 2.5;

  /** For giving what another field gives, if the two used to differ. */
  private static final double TAKEN = 4;

  private final FieldPast past;
  private final List<Reading> now;
  private @Nullable Search search;

  /** The options, best first, and the query as it is if that still gives something. */
  private record Search(Judge judge, List<Judge.Option> options, Judge.@Nullable Option current) {}

  /** For the field with this name, whose query has only a selector and a conversion. */
  public FieldRepair(String name, ObjectNode query, History history) {
    past = new FieldPast(name, query, history);
    now = past.read(query);
  }

  /** The score of the best query for it. Fields with clearer evidence should choose first. */
  public double confidence() {
    if (past.expected() == 0 || isUnchanged()) {
      return Double.MAX_VALUE;
    }
    return search().options().stream().mapToDouble(Judge.Option::score).findFirst().orElse(0);
  }

  /** The verdict, given those on the fields beside it that have chosen already. */
  public Verdict decide(List<Verdict> others) {
    if (past.expected() == 0) {
      return verdict(Verdict.Kind.EMPTY_BEFORE, past.query, now, "");
    } else if (isUnchanged()) {
      return verdict(Verdict.Kind.WORKS, past.query, now, "");
    }
    List<Judge.Option> options =
        search().options().stream()
            .map(option -> isTaken(option, others) ? option.less(TAKEN) : option)
            .sorted(Judge.Option.BEST_FIRST)
            .toList();
    Judge.Option best = best(options);
    String doubt = best == null ? absence() : doubt(best, options, others);
    if (best != null && doubt == null && (isLost() || beatsCurrent(best))) {
      return verdict(Verdict.Kind.MENDED, best.query(), best.readings(), "");
    } else if (!isLost()) {
      return verdict(Verdict.Kind.WORKS, past.query, now, "");
    }
    boolean isOptional = past.fill < 0.5 && past.rows.stream().noneMatch(FieldPast.Row::wasFilled);
    return verdict(
        isOptional ? Verdict.Kind.OFTEN_EMPTY : Verdict.Kind.BROKEN,
        past.query,
        now,
        String.valueOf(doubt));
  }

  /** The whole old value, if it is still there, goes before a text that is only near to it. */
  private Judge.@Nullable Option best(List<Judge.Option> options) {
    List<Judge.Option> free = options.stream().filter(option -> !belongsElsewhere(option)).toList();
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

  private boolean isUnchanged() {
    return past.rows.stream().anyMatch(FieldPast.Row::wasFilled)
        && IntStream.range(0, now.size())
            .filter(i -> past.rows.get(i).wasFilled())
            .allMatch(i -> past.rows.get(i).compare(now.get(i)) == Sameness.EXACT);
  }

  /** Whether it gives nothing, or nothing in most rows of a column that used to be full. */
  private boolean isLost() {
    long filled = now.stream().filter(Reading::isFilled).count();
    return filled == 0 || (past.fill >= 0.8 && filled < past.expected() / 2);
  }

  private Search search() {
    if (search == null) {
      Judge judge = new Judge(past);
      List<Judge.Option> options =
          Proposals.of(past, judge).stream()
              .flatMap(candidate -> Stream.ofNullable(judge.judge(candidate)))
              .sorted(Judge.Option.BEST_FIRST)
              .toList();
      search = new Search(judge, options, judge.judge(new Candidate(past.query, 1)));
    }
    return search;
  }

  /** Why the best option is not good enough, or null if it is. */
  private @Nullable String doubt(
      Judge.Option best, List<Judge.Option> options, List<Verdict> others) {
    boolean isRestUnchanged =
        past.copy != null
            ? isOnSameTemplate()
            : !others.isEmpty()
                && others.stream().allMatch(other -> other.kind() == Verdict.Kind.WORKS);
    boolean keepsValue = best.kept() >= 0.5;
    double needed =
        keepsValue ? ENOUGH_WITH_VALUE : ENOUGH - (past.copy == null ? WITHOUT_COPY : 0);
    boolean saleEnded = !keepsValue && search().judge().likeness().lacksSale(best.place());
    if (saleEnded || best.score() < needed + (!keepsValue && isRestUnchanged ? SAME_TEMPLATE : 0)) {
      return absence();
    }
    return options.stream()
        .filter(rival -> !keepsValue && rival.score() > best.score() - MARGIN)
        .filter(
            rival ->
                !agree(best.readings(), rival.readings(), Sameness.NEAR) && !isInside(best, rival))
        .findFirst()
        .map(
            rival ->
                "%s and %s are equally likely"
                    .formatted(Shown.first(best.readings()), Shown.first(rival.readings())))
        .orElse(null);
  }

  private String absence() {
    return isOnSameTemplate()
        ? "the rest of the page is as it was, so this page may just not have it"
        : "nothing on the page is enough like it";
  }

  /** Whether the query, which still gives something, evidently gives another thing than before. */
  private boolean beatsCurrent(Judge.Option best) {
    Judge.Option current = search().current();
    if (current == null || agree(current.readings(), best.readings(), Sameness.EXACT)) {
      return false;
    }
    // With no copy to compare it with, an element that fits its selector is taken at its word.
    boolean mayYield = past.copy != null || best.kept() >= 0.5 || current.score() < UNLIKE;
    return (restoresColumn(best) && current.kept() <= 0.2)
        || (mayYield && best.score() >= current.score() + OVER_CURRENT)
        || (best.kept() == 1
            && current.kept() < 1
            && isInside(best, current)
            // Another figure beside the old value may be the new price.
            && digits(best) == digits(current));
  }

  /** Prices may all change at once, but the names in the surviving rows of a list do not. */
  private boolean restoresColumn(Judge.Option option) {
    return option.kept() >= 0.8
        && past.rows.stream().filter(FieldPast.Row::wasFilled).count() >= 3
        && past.examples.stream().noneMatch(one -> TextShape.of(one.reading().text()).isFigure());
  }

  /** Whether one option's element lies within the other's. */
  private static boolean isInside(Judge.Option inner, Judge.Option outer) {
    Match part = inner.readings().get(0).match();
    Match whole = outer.readings().get(0).match();
    return part instanceof Match.Markup markup
        && markup.node() instanceof Element element
        && whole != null
        && element.parents().contains(whole.holder());
  }

  private static long digits(Judge.Option option) {
    return option.readings().get(0).text().chars().filter(Character::isDigit).count();
  }

  /**
   * Whether the old copy had the option's place too, beside the field's own. It is then another
   * field if it gave another value. If it gave the same, it can stand in after a redesign; on an
   * unchanged template, it would only fill the gap where a page has no such value.
   */
  private boolean belongsElsewhere(Judge.Option option) {
    if (past.copy == null || !stoodBeside(option.place(), past.copy)) {
      return false;
    }
    FieldPast.Example example = past.examples.get(0);
    Reading then = example.trace().read(option.query());
    if (!then.isFilled()) {
      return option.kept() < 0.5 && option.place().setting() != null && isOnSameTemplate();
    }
    OldValue value = new OldValue(example.reading().text(), past.copy.locales());
    if (value.compare(then.text()) == Sameness.OTHER) {
      return option.kept() < 0.5 || isOnSameTemplate();
    }
    boolean isClear =
        search().judge().likeness().isNamed(option.place())
            || example.reading().text().length() >= 20;
    return isOnSameTemplate() && !(option.kept() >= 0.5 && isClear);
  }

  private boolean stoodBeside(Profile place, Sample copy) {
    return place.setting() == null
        || (past.places().stream().noneMatch(place::isCounterpartOf)
            && Survey.of(copy).hasCounterpart(place));
  }

  private boolean isOnSameTemplate() {
    return past.copy != null
        && Survey.of(past.copy).sharesTemplate(Survey.of(past.rows.get(0).now().page()));
  }

  private boolean isTaken(Judge.Option option, List<Verdict> others) {
    for (Verdict other : others) {
      List<Reading> theirs = past.read(other.query());
      if (agree(option.readings(), theirs, Sameness.EXACT)
          && !other.before().equals(Shown.all(before()))) {
        return true;
      }
    }
    return false;
  }

  /** Whether the two give much the same in most of the rows where the first gives anything. */
  private boolean agree(List<Reading> one, List<Reading> other, Sameness least) {
    int balance = 0;
    for (int i = 0; i < one.size(); i++) {
      if (one.get(i).isFilled()) {
        List<String> locales = past.rows.get(i).now().page().locales();
        Sameness sameness = new OldValue(one.get(i).text(), locales).compare(other.get(i).text());
        balance += sameness.compareTo(least) >= 0 ? 1 : -1;
      }
    }
    return balance > 0;
  }

  private List<Reading> before() {
    List<Reading> own = past.rows.stream().flatMap(row -> Stream.ofNullable(row.old())).toList();
    return own.stream().anyMatch(Reading::isFilled) || past.expected() == 0
        ? own
        : past.examples.stream().map(FieldPast.Example::reading).toList();
  }

  private Verdict verdict(Verdict.Kind kind, ObjectNode query, List<Reading> readings, String why) {
    return Verdict.of(kind, query, before(), readings).because(why);
  }
}

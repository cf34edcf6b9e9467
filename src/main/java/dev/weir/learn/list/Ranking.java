package dev.weir.learn.list;

import dev.weir.learn.outline.Outline;
import dev.weir.learn.outline.Part;
import dev.weir.learn.page.Sample;
import dev.weir.limit.Deadline;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** The runs of a page, ordered by how much each looks like its main list. */
final class Ranking {
  /** More text or more values than this make an item no more of a record. */
  private static final int AMPLE_TEXT = 300;

  private static final int AMPLE_VALUES = 8;

  /** What is left of the score of a run that is more likely something other than a list. */
  private static final double UNLIKELY = 0.1;

  /** Items with this share of their text in inner records only group those. */
  private static final double GROUPING = 0.7;

  /** A run with its score. It is {@code doubtful} if it looks like something other than a list. */
  record Ranked(SiblingRun run, double score, boolean doubtful) {
    ItemList list() {
      return new ItemList(run.items.stream().map(Part::element).toList(), score);
    }
  }

  final Outline outline;
  final Prominence prominence;

  /** The best first. */
  final List<Ranked> ranked;

  /** By a part's order, how much of its text is in the items of a list within it. */
  private final int[] listedText;

  Ranking(Outline outline) {
    this.outline = outline;
    prominence = new Prominence(outline);
    List<SiblingRun> runs =
        withoutFollowers(
            LikeParts.runs(outline).stream()
                .map(SiblingRun::new)
                .filter(run -> run.size() > (run.followers > 0 ? 2 : 1) && !run.isCells())
                .toList());
    listedText = listedText(runs);
    ranked =
        runs.stream()
            .map(this::rank)
            .sorted(Comparator.comparingDouble(Ranked::score).reversed())
            .toList();
  }

  static Ranking of(Sample page) {
    return page.once(Ranking.class, sample -> new Ranking(new Outline(sample.tree())));
  }

  private Ranked rank(SiblingRun run) {
    double score = 0;
    for (Part item : run.items) {
      Deadline.current().tick();
      int text = Math.min(run.measure(item, Part::text), AMPLE_TEXT);
      int values = Math.min(run.measure(item, Part::values), AMPLE_VALUES);
      score += Math.sqrt(text + 1) * values * prominence.ofItem(item);
    }
    boolean groups = run.total(part -> listedText[part.order()]) > GROUPING * run.total(Part::text);
    boolean doubtful = groups || run.isProse() || run.isProperties();
    double enough = 1 - 1.5 / run.size();
    return new Ranked(
        run, score * enough * run.likeness * run.likeness * (doubtful ? UNLIKELY : 1), doubtful);
  }

  /** Drops the runs whose items are only the later siblings in the records of another. */
  private static List<SiblingRun> withoutFollowers(List<SiblingRun> runs) {
    Set<Part> following = new HashSet<>();
    List<SiblingRun> kept = new ArrayList<>();
    List<SiblingRun> inOrder = new ArrayList<>(runs);
    inOrder.sort(Comparator.comparingInt(run -> run.items.get(0).order()));
    for (SiblingRun run : inOrder) {
      if (run.share(following::contains) < 0.8) {
        kept.add(run);
        run.items.forEach(item -> run.recordOf(item).stream().skip(1).forEach(following::add));
      }
    }
    return kept;
  }

  private int[] listedText(List<SiblingRun> runs) {
    List<Part> parts = outline.parts();
    int[] asItem = new int[parts.size()];
    for (SiblingRun run : runs) {
      if (isSurelyList(run)) {
        run.items.forEach(item -> asItem[item.order()] = run.measure(item, Part::text));
      }
    }
    int[] within = new int[parts.size()];
    for (int at = parts.size() - 1; at > 0; at--) {
      Part part = parts.get(at);
      if (!part.isHidden()) {
        within[Objects.requireNonNull(part.parent()).order()] += Math.max(asItem[at], within[at]);
      }
    }
    return within;
  }

  /** Whether the items are records or links in their own right, and not the fields of a record. */
  private static boolean isSurelyList(SiblingRun run) {
    double perParent = (double) run.size() / run.parents;
    boolean linked = run.median(Part::links) > 0;
    int values = run.median(Part::values);
    if (run.tag().equals("tr")) {
      return perParent >= 2
          && run.likeness >= 0.8
          && !run.isProperties()
          && (values >= 3 || linked || run.hasHeaderRow());
    }
    return run.likeness >= (perParent < 3 ? 0.9 : 0.8)
        && perParent >= 1.5
        && (linked ? values >= 2 || run.tag().equals("li") : values >= 4);
  }
}

package dev.weir.learn.list;

import dev.weir.document.content.PageHints;
import dev.weir.document.content.PageHints.Subject;
import dev.weir.learn.outline.Part;
import dev.weir.limit.Deadline;
import java.util.List;

/**
 * Judges whether a list is what its page is about, or only stands beside an article or a product.
 * The items must look like records, and must hold enough text against the prose around them.
 */
final class MainList {
  private static final int FEWEST_ITEMS = 3;

  /** A list with this many items is seldom an extra. */
  private static final int LONG_LIST = 8;

  /** An element with more characters than this directly in it is a paragraph. */
  private static final int PARAGRAPH = 80;

  /** An item without a link that has more characters than this is a section of a text. */
  private static final int LONGEST_RECORD = 300;

  /** An item with this many values is more than a paragraph with its heading. */
  private static final int RICH = 6;

  private static final double ALIKE = 0.9;

  private final SiblingRun run;
  private final Prominence prominence;
  private final double listed;

  /** The page's content outside the list, in characters. */
  private double outside;

  /** How much of that is in paragraphs. */
  private double prose;

  /** How much of the prose stands between the page's heading and the list. */
  private double introduction;

  private int headingsInside;

  private MainList(SiblingRun run, Ranking ranking) {
    this.run = run;
    prominence = ranking.prominence;
    listed = run.total(Part::text);
    measureAround(ranking.outline.parts());
  }

  static boolean isMain(Ranking.Ranked list, Ranking ranking) {
    return !list.doubtful()
        && list.run().size() >= FEWEST_ITEMS
        && new MainList(list.run(), ranking)
            .isMainOf(PageHints.subjectOf(ranking.outline.root().element()));
  }

  private void measureAround(List<Part> parts) {
    boolean[] inside = new boolean[parts.size()];
    run.items.forEach(item -> run.recordOf(item).forEach(part -> inside[part.order()] = true));
    int start = run.items.get(0).order();
    for (Part part : parts) {
      Deadline.current().tick();
      Part parent = part.parent();
      inside[part.order()] |= parent != null && inside[parent.order()];
      boolean isHeading = part.tag().equals("h1") && part.text() > 0;
      if (inside[part.order()]) {
        headingsInside += isHeading ? 1 : 0;
      } else if (isHeading && part.order() < start) {
        introduction = 0;
      } else if (prominence.of(part) == 1) {
        int paragraph =
            part.ownText() > PARAGRAPH && !part.isLink() && !part.tag().equals("pre")
                ? part.ownText()
                : 0;
        outside += part.ownText();
        prose += paragraph;
        introduction += part.order() < start ? paragraph : 0;
      }
    }
  }

  private boolean isMainOf(Subject subject) {
    // Where one item holds the page's heading, the items are the page's own sections.
    if ((headingsInside == 1 && run.size() < LONG_LIST) || isAside(subject)) {
      return false;
    }
    int values = run.median(Part::values);
    boolean isLong = run.size() >= LONG_LIST;
    boolean isAmple = isLong && values > 3;
    boolean linked = run.share(item -> run.measure(item, Part::links) > 0) >= 0.8;
    boolean areTeasers = linked && run.total(Part::linkText) >= 0.07 * listed;
    boolean arePosts = linked && run.likeness >= ALIKE && values >= RICH;
    // Related items come after a page's own text, and a listing's items before it.
    boolean comesFirst = listed > 8 * introduction;
    if (subject == Subject.ARTICLE || subject == Subject.PRODUCT) {
      // Many sites declare this on all of their pages, so a list may still outweigh it.
      return (areTeasers || run.hasHeaderRow())
          && values > 1
          && comesFirst
          && listed > prose / (isAmple && areTeasers ? 1.5 : 1)
          && (isLong || listed > 2 * outside);
    } else if (values >= RICH
        && run.likeness >= 0.85
        && (isLong || values >= 2 * RICH || subject == Subject.LIST)) {
      // The page claims to be no article, so any amount of text may stand beside such records.
      return true;
    } else if (areTeasers || arePosts || run.hasHeaderRow() || run.isGlossary()) {
      // Shops set a long text for search engines below their lists.
      boolean likely = subject == Subject.LIST || isAmple;
      return likely
          ? listed > introduction / 2 && listed > prose / (comesFirst ? 8 : 4)
          : listed > prose;
    }
    return run.likeness >= ALIKE
        && values > 1
        && run.median(Part::text) <= LONGEST_RECORD
        && listed > Math.max(2 * introduction, isAmple ? prose / 1.5 : outside);
  }

  /** Many records count even in what is named like a sidebar, if little else stands beside them. */
  private boolean isAside(Subject subject) {
    return run.share(item -> prominence.ofItem(item) < 1) > 0.5
        && (run.median(Part::values) < 4
            || listed < (run.size() >= LONG_LIST ? 0.5 : 2) * outside
            || subject == Subject.ARTICLE
            || subject == Subject.PRODUCT);
  }
}

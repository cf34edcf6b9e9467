package dev.weir.learn.next;

import dev.weir.learn.next.LinkCues.Cue;
import dev.weir.url.Url;
import java.util.List;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jspecify.annotations.Nullable;

/**
 * A link that may lead to the next page.
 *
 * @param current shows the current page's number, if the link has the number after it
 * @param points the sum of what its markup, its URL and its place say for it
 */
record Lead(
    Element link, Url target, UrlStep step, List<Cue> cues, @Nullable Node current, int points) {
  /**
   * The points that a link needs. The word "Next" has 4, so it is enough inside a pager or with a
   * URL that could name a page. The word "More" has 2, so it needs much from its URL.
   */
  static final int ENOUGH = 5;

  /** An arrow to a numbered page needs a point less, so "»" is taken where nothing better is. */
  int needed() {
    boolean arrow =
        !cues.isEmpty() && cues.get(0).text().codePoints().noneMatch(Character::isLetter);
    return arrow && step.isNumbered() ? ENOUGH - 1 : ENOUGH;
  }

  Lead plus(int more) {
    return new Lead(link, target, step, cues, current, points + more);
  }
}

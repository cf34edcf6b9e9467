package dev.weir.learn.next;

import org.jsoup.nodes.Element;

/**
 * One sign that a link leads to the next page. Each can also serve to select the link.
 *
 * @param holder the link, or the element in or around it that bears the sign
 * @param attribute where the sign stands; empty for a name or a text
 * @param points how strongly it speaks for the link; see {@link Lead#ENOUGH}
 */
record Cue(Source source, Element holder, String attribute, String text, int points) {
  /** The kinds of signs. */
  enum Source {
    REL,
    NAME,
    /** An {@code aria-label}, a {@code title} or an image's {@code alt}. */
    LABEL,
    TEXT,
    IMAGE_FILE
  }

  /** Whether it would still mean the next page on another page, which "»" may not. */
  boolean isClear() {
    return points >= Wording.ARROW.points();
  }
}

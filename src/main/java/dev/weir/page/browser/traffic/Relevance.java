package dev.weir.page.browser.traffic;

/** How likely a request is to change the answer of its page's query, from least to most. */
public enum Relevance {
  /** No script gets anything from it, as with a font or a beacon. */
  NONE,

  /**
   * The page goes on without it, as with another site's {@code async} script and all that this asks
   * for. It can only explain a gap in the answer.
   */
  SLIGHT,

  /**
   * It may be a tracker or the page's whole content, as with another site's plain script. It counts
   * unless the page has visibly got its content without it.
   */
  UNKNOWN,

  /** A script of the page waits for it, so it counts whatever the answer looks like. */
  AWAITED;

  boolean isAtLeast(Relevance other) {
    return compareTo(other) >= 0;
  }
}

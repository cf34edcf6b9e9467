package dev.weir.recipe.select;

/**
 * What a key of a query, or a {@link Finder}, reads of a page beyond the matches of the selectors.
 * Weir builds only the nodes that a query can see, stops parsing once the answer is settled, and
 * streams XML item by item. A key that declares too little would silently miss nodes, so one that
 * declares nothing counts as {@link #ANYTHING}.
 */
public enum Reads {
  /** Any node. The whole page is built, parsing never stops early, and XML does not stream. */
  ANYTHING,

  /** Any node of an HTML page, such as its style sheets. In XML, only what the match holds. */
  HTML_PAGE,

  /** The style sheets, and the classes and ids of ancestors, which decide what a match shows. */
  STYLES,

  /** The {@code <base>}, against which links are resolved. */
  BASE_URL,

  /** All that the current node holds, and all that each match holds. */
  CURRENT_NODE,

  /** All that each match holds. */
  MATCH,

  /** No further nodes, but it may pass over the selector's first match for a later one. */
  LATER_MATCHES,

  /** No further nodes. */
  NOTHING
}

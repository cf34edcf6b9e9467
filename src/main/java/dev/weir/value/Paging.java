package dev.weir.value;

/**
 * What a further page of a {@code next} must know of the pages before it.
 *
 * @param host the host of the first page's final URL
 * @param previousMatches a hash of the page before's matches, for {@link Kind#COUNT}
 */
public record Paging(Kind kind, String host, long previousMatches) {
  /** How the page was named. */
  public enum Kind {
    LINK,
    COUNT,
    CURSOR
  }
}

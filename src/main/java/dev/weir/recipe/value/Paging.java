package dev.weir.recipe.value;

import dev.weir.url.CanonicalUrl;
import dev.weir.url.Url;

/**
 * What a further page of a {@code next} must know of the pages before it.
 *
 * @param host the host of the first page's final URL
 * @param previousMatches a hash of the page before's matches or, for {@link Kind#LINK}, of its
 *     bytes
 * @param firstMatches the same for the first page; read only for {@link Kind#FORM}
 * @param required the page must have a match
 * @param growth the score of the chain of links that led here; see {@link CrawlerTrap}
 * @param depth how many links away from the first page it is; 0 unless its {@code next} has a
 *     {@code depth}
 * @param theme a hash of the page before's first stylesheet, or 0; set only if it is {@link
 *     #byParameter}
 */
public record Paging(
    Kind kind,
    String host,
    long previousMatches,
    long firstMatches,
    boolean required,
    int growth,
    int depth,
    int theme) {
  /** How the page was named. */
  public enum Kind {
    LINK,
    COUNT,
    CURSOR,
    FORM
  }

  /** Whether a page with no match is the usual end of the list. */
  public boolean byParameter() {
    return kind == Kind.COUNT || kind == Kind.CURSOR;
  }

  public Paging withTheme(int hash) {
    return new Paging(kind, host, previousMatches, firstMatches, required, growth, depth, hash);
  }

  /** Whether a URL is on the first page's host, with or without {@code www}. */
  public boolean isOnSite(Url url) {
    return CanonicalUrl.site(url.host()).equals(CanonicalUrl.site(host));
  }

  public Paging requiring(boolean match) {
    return new Paging(kind, host, previousMatches, firstMatches, match, growth, depth, theme);
  }

  /** Whether this status is no failure, but the end of a list whose pages are counted up. */
  public boolean endsAt(int status) {
    return status == 404 && kind == Kind.COUNT && !required;
  }

  public Paging grownTo(int score) {
    return new Paging(kind, host, previousMatches, firstMatches, required, score, depth, theme);
  }
}

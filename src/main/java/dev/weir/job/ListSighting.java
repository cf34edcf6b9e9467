package dev.weir.job;

import dev.weir.query.Query;
import dev.weir.query.QueryNode;
import dev.weir.query.Take;
import dev.weir.url.Canonical;
import dev.weir.url.Url;
import dev.weir.value.Link;

/**
 * What a watched job found on a page that leads to records: a list, or a page of a crawl.
 *
 * @param page see {@link #key}
 * @param url where the page was found, after redirects
 * @param matches its items; 0 for a page that is a record itself
 * @param links its {@code next} links
 * @param first no {@code next} has led to it
 * @param why says what is wrong with it, after its URL; empty if nothing is
 */
public record ListSighting(
    byte[] page, Url url, Kind kind, long matches, long links, boolean first, String why) {
  /** Stored by name. */
  public enum Kind {
    /** It gave what it has. */
    READ,
    /** It is part of the list for certain, and did not give all that it has. */
    UNREAD,
    /** It gave nothing, which hides records only if it had some before. */
    EMPTY,
    /** A page of a crawl does not exist, so the pages that only it linked to were not reached. */
    DELETED
  }

  /** Names a page from one round to the next. An edit of the query makes it another. */
  public static byte[] key(Link link) {
    return JobKeys.digest(
        link.query(),
        Canonical.withinSite(link.url()) + Canonical.route(link.url()),
        link.request().toJson().without("timeout").toString());
  }

  /** Whether each page of this query is one record, as in a crawl with no selector. */
  public static boolean isOneRecord(Query query) {
    return query.root().alternatives().stream()
        .allMatch(
            node ->
                node.count() == QueryNode.Count.EACH
                    && node.selection().isSelf()
                    && !(node.take() instanceof Take.Follow));
  }
}

package dev.weir.stage.job.watched;

import dev.weir.recipe.query.NodeOutput;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.query.QueryNode;
import dev.weir.recipe.value.Link;
import dev.weir.recipe.value.Paging;
import dev.weir.stage.store.JobKeys;
import dev.weir.url.CanonicalUrl;
import dev.weir.url.Url;

/**
 * What a watched job found on a page that leads to records: a list, or a page of a crawl.
 *
 * @param page see {@link #key}
 * @param url where the page was found, after redirects
 * @param matches its items; 0 for a page that is a record itself
 * @param links its {@code next} links
 * @param optional its query has {@code required: false}, so it may be empty or end anywhere
 * @param why says what is wrong with it, after its URL; empty if nothing is
 */
public record ListObservation(
    byte[] page, Url url, Kind kind, long matches, long links, boolean optional, String why) {
  /** Stored by name. */
  public enum Kind {
    /** It gave what it has. */
    READ,
    /** It is part of the list for certain, and did not give all that it has. */
    UNREAD,
    /** It gave nothing, which hides records only if it had some before. */
    EMPTY,
    /** It gave nothing, which is how a list with a {@code param}, a cursor or a form ends. */
    END,
    /** A page of a crawl does not exist, so the pages that only it linked to were not reached. */
    DELETED
  }

  /**
   * Names a page from one round to the next, also through an edit of the query. A cursor or a form
   * names its pages anew each time, so all those of a list count as one.
   */
  public static byte[] key(Link link) {
    Paging paging = link.paging();
    String levelsBelow = Integer.toString(link.query().split("\"follow\":", -1).length);
    return paging != null
            && (paging.kind() == Paging.Kind.CURSOR || paging.kind() == Paging.Kind.FORM)
        ? JobKeys.digest(levelsBelow, link.url().endpoint())
        : JobKeys.digest(
            levelsBelow,
            CanonicalUrl.withinSite(link.url()) + CanonicalUrl.route(link.url()),
            link.request().toJson().without("timeout").toString());
  }

  /** Whether each page of this query is one record, as in a crawl with no selector. */
  public static boolean isOneRecord(Query query) {
    return query.root().alternatives().stream()
        .allMatch(
            node ->
                node.count() == QueryNode.Count.EACH
                    && node.selection().isSelf()
                    && !(node.output() instanceof NodeOutput.Follow));
  }
}

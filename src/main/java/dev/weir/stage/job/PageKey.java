package dev.weir.stage.job;

import dev.weir.event.Request;
import dev.weir.event.SecretSources;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.value.Link;
import dev.weir.recipe.value.Paging;
import dev.weir.stage.job.draft.Placement;
import dev.weir.stage.store.JobKeys;
import dev.weir.url.CanonicalUrl;
import dev.weir.url.Url;
import org.jspecify.annotations.Nullable;

/** Says when two pages of a job are the same page. The keys are stored. */
public final class PageKey {
  private PageKey() {}

  /**
   * The pages of a list are compared within that list. Pages that give results of their own are
   * compared across the file of the job that they belong to, if their query and keep are equal.
   */
  public static byte[] of(Job job, Link link, @Nullable Placement list, Url url, Request request) {
    String scope =
        list == null ? job.lineage().file() + " " + link.keep() : Long.toString(list.hole());
    String sent = request.hasBody() ? request.toJson().without("timeout").toString() : "";
    Paging paging = link.paging();
    if (paging != null && paging.kind() == Paging.Kind.FORM) {
      // A site that keeps its place in the session gives a new page for the very same form.
      sent += paging.previousMatches();
    }
    return JobKeys.digest(
        scope,
        list == null ? link.query() : "",
        name(job, link, list, url)
            // URLs that differ only in their secrets have the same text.
            + String.join(" ", SecretSources.neededBy(url.template()))
            + (Query.of(link.query()).renders() ? CanonicalUrl.route(url) : ""),
        request.method(),
        sent);
  }

  public static byte[] of(Job job, Link link, @Nullable Placement list) {
    return of(job, link, list, link.url(), link.request());
  }

  /** The page where a task now stands, after its redirects so far. */
  public static byte[] of(PageTask task) {
    return of(task.job(), task.link(), task.placement(), task.url(), task.request());
  }

  /**
   * Whether the page belongs to a crawl by {@code next} links, which loads each page of its site
   * once.
   */
  public static boolean isCrawled(Link link, @Nullable Placement list) {
    Paging paging = link.paging();
    return paging != null
        ? paging.kind() == Paging.Kind.LINK
        : list == null && Query.of(link.query()).pagesByLink();
  }

  private static String name(Job job, Link link, @Nullable Placement list, Url url) {
    if (!job.canonicalUrls()) {
      return url.withoutFragment().toString();
    }
    return isCrawled(link, list) ? CanonicalUrl.withinSite(url) : CanonicalUrl.of(url);
  }
}

package dev.weir.job;

import dev.weir.event.Request;
import dev.weir.url.Url;
import dev.weir.value.Link;
import org.jspecify.annotations.Nullable;

/** Says when two pages of a job are the same page. The keys are stored. */
public final class PageKey {
  private PageKey() {}

  /**
   * The pages of a list are compared within that list. Pages that give results of their own are
   * compared across the file of the job that they belong to, if their query and keep are equal.
   */
  public static byte[] of(int file, Link link, @Nullable Placement list, Url url, Request request) {
    String scope = list == null ? file + " " + link.keep() : Long.toString(list.hole());
    String sent = request.hasBody() ? request.toJson().without("timeout").toString() : "";
    return JobKeys.digest(
        scope,
        list == null ? link.query() : "",
        url.withoutFragment().toString(),
        request.method(),
        sent);
  }

  public static byte[] of(int file, Link link, @Nullable Placement list) {
    return of(file, link, list, link.url(), link.request());
  }

  /** The page where a task now stands, after its redirects so far. */
  public static byte[] of(PageTask task) {
    return of(
        task.job().lineage().file(), task.link(), task.placement(), task.url(), task.request());
  }
}

package dev.weir.crawl;

import dev.weir.event.Request;
import dev.weir.extract.Link;
import dev.weir.job.Shelf;
import dev.weir.job.Slot;
import dev.weir.job.Visit;
import dev.weir.url.Url;
import org.jspecify.annotations.Nullable;

/** Says when two pages of a job are the same page. The keys are stored. */
final class PageKey {
  private PageKey() {}

  /**
   * The pages of a list are compared within that list. Pages that give results of their own are
   * compared across the file of the job that they belong to, if their query and keep are equal.
   */
  static byte[] of(int file, Link link, @Nullable Slot list, Url url, Request request) {
    String scope = list == null ? file + " " + link.keep() : Long.toString(list.hole());
    String sent = request.hasBody() ? request.toJson().without("timeout").toString() : "";
    return Shelf.digest(
        scope,
        list == null ? link.query() : "",
        url.withoutFragment().toString(),
        request.method(),
        sent);
  }

  static byte[] of(int file, Link link, @Nullable Slot list) {
    return of(file, link, list, link.url(), link.request());
  }

  /** The page where a visit now stands, after its redirects so far. */
  static byte[] of(Visit visit) {
    return of(
        visit.job().lineage().file(), visit.link(), visit.slot(), visit.url(), visit.request());
  }
}

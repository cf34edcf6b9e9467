package dev.weir.page;

import dev.weir.event.Reason;
import dev.weir.fetch.FetchException;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.http.FetchRequest;
import dev.weir.fetch.http.Response;
import dev.weir.job.PageTask;
import dev.weir.job.RecordLimits;
import dev.weir.job.TaskOutput;
import dev.weir.job.TaskRecords;
import dev.weir.query.Query;
import dev.weir.value.Paging;
import java.util.concurrent.CompletableFuture;

/**
 * Follows redirects within the page's host. Any other redirect is passed up, and the page then
 * {@link #leave}s: another host has its own queue, perhaps on another instance, and a crawl must
 * first check that the target is new to it.
 */
final class Redirects implements Interceptor {
  private static final int MOST = 20;

  @Override
  public CompletableFuture<Response> intercept(FetchRequest request, Chain chain) {
    return chain.proceed(request).thenCompose(response -> follow(response, chain));
  }

  private CompletableFuture<Response> follow(Response response, Chain chain) {
    PageLoad page = chain.page();
    PageTask task = page.task();
    Response.Redirect redirect = response.redirect();
    if (redirect != null && task.redirects() >= MOST) {
      String message = "the page was redirected more than the limit of " + MOST + " times";
      return CompletableFuture.failedFuture(
          new FetchException(
              new FetchFailure(
                  Reason.TOO_MANY_REDIRECTS,
                  message,
                  response.status(),
                  FetchFailure.Blame.PAGE,
                  true,
                  null)));
    }
    if (redirect == null || isCrawled(task) || !redirect.target().host().equals(task.queue())) {
      return CompletableFuture.completedFuture(response);
    }
    response.close();
    page.goOnAs(next(task, redirect));
    return intercept(page.request(), chain);
  }

  /**
   * The records with which a page leaves this queue, after a redirect that was not followed here.
   */
  static TaskRecords leave(PageTask task, Response.Redirect redirect, RecordLimits limits) {
    PageTask next = next(task, redirect);
    Paging paging = task.link().paging();
    if (paging != null
        && paging.kind() == Paging.Kind.LINK
        && !paging.host().equals(next.queue())) {
      return new PageOutput(task, limits).end();
    }
    TaskOutput output = new TaskOutput(task, task.cookies(), limits);
    return isCrawled(task) ? output.moved(next) : output.handOn(next);
  }

  /** Whether the page belongs to a crawl by {@code next} links, which loads each URL once. */
  private static boolean isCrawled(PageTask task) {
    return task.pagedBy(Paging.Kind.LINK)
        || (task.placement() == null && Query.of(task.link().query()).pagesByLink());
  }

  /** The headers that were sent include {@code --header}, which must not be stored. */
  private static PageTask next(PageTask task, Response.Redirect redirect) {
    return task.redirected(
        redirect.target(),
        redirect.request().withHeaders(task.request().headers()),
        redirect.cookies());
  }
}

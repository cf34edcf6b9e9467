package dev.weir.page;

import dev.weir.event.Reason;
import dev.weir.fetch.FetchException;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.http.FetchRequest;
import dev.weir.fetch.http.Response;
import dev.weir.recipe.query.LinkFilter;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.query.Render;
import dev.weir.recipe.value.Paging;
import dev.weir.stage.job.PageKey;
import dev.weir.stage.job.PageTask;
import dev.weir.stage.job.outgoing.RecordLimits;
import dev.weir.stage.job.outgoing.TaskOutput;
import dev.weir.stage.job.outgoing.TaskRecords;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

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
    if (redirect != null) {
      checkLimit(task.redirects(), response);
    }
    if (redirect == null
        || isCrawled(task)
        || !redirect.target().host().equals(task.queue())
        || LinkFilter.excepts(task.link(), redirect.target())) {
      return CompletableFuture.completedFuture(response);
    }
    response.close();
    page.follow(redirect);
    return intercept(page.request(), chain);
  }

  /** Fails a page that this response would send on once too often. */
  static void checkLimit(int soFar, Response last) {
    if (soFar < MOST) {
      return;
    }
    String message = "the page was redirected more than the limit of " + MOST + " times";
    throw new CompletionException(
        new FetchException(
            new FetchFailure(
                Reason.TOO_MANY_REDIRECTS,
                message,
                last.status(),
                FetchFailure.Blame.PAGE,
                true,
                null)));
  }

  /**
   * The records with which a page leaves this queue as {@code next}, after a redirect that was not
   * followed here.
   */
  static TaskRecords leave(PageTask task, PageTask next, RecordLimits limits) {
    Paging paging = task.link().paging();
    if (paging != null
        && paging.kind() == Paging.Kind.LINK
        && !next.queue().equals(task.link().url().host())
        && !Query.of(task.link().query()).mayVisit(next.url(), paging)) {
      return new PageOutput(task, limits).skip("redirects to another site, " + next.queue());
    }
    TaskOutput output = new TaskOutput(task, task.cookies(), limits);
    return isCrawled(task) ? output.moved(next) : output.handOn(next);
  }

  /**
   * Whether a rendered page of a crawl has gone on to another page by itself. One that has only
   * changed its parameters has not, since some do so anew on every visit.
   */
  static boolean isByScript(PageTask task, PageTask moved, Render render) {
    return isCrawled(task)
        && render.actions().isEmpty()
        && !task.url().isFile()
        && !task.url().withQuery(null).equals(moved.url().withQuery(null))
        && !Arrays.equals(PageKey.of(task), PageKey.of(moved));
  }

  static boolean isCrawled(PageTask task) {
    return PageKey.isCrawled(task.link(), task.placement());
  }

  /** The headers that were sent include {@code --header}, which must not be stored. */
  static PageTask next(PageTask task, Response.Redirect redirect) {
    return task.redirected(
        redirect.target(),
        redirect.request().withHeaders(task.request().headers()),
        redirect.cookies(),
        redirect.temporary());
  }
}

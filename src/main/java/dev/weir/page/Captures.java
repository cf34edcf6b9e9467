package dev.weir.page;

import dev.weir.fetch.http.Response;
import dev.weir.page.cache.Capture;
import dev.weir.stage.job.PageTask;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The responses on the way to one page, or to one robots.txt, that enter the cache if it is
 * accepted: its redirects, and the last response. Only the thread that works on the page uses it.
 */
final class Captures {
  /**
   * A stored temporary redirect has led to a page that must be asked for. The site has not seen the
   * first request, so it might now show something else there.
   */
  static final class DeadEnd extends RuntimeException {
    DeadEnd() {
      super(null, null, false, false);
    }
  }

  final boolean robots;

  /** The latest response came from the cache, with or without a 304. */
  boolean replayed;

  /** When the site last gave the latest response, if it has not been asked now. */
  @Nullable Instant unaskedSince;

  /** The latest response has set cookies that only the login or the site's settings got to see. */
  boolean hidCookies;

  /** A stored response has failed the page, so from now on it is loaded in full. */
  boolean distrusts;

  /** A temporary redirect is among the responses so far, whether or not the task knows it yet. */
  boolean temporary;

  /** One of those has come from the cache. */
  boolean storedTemporary;

  /** The task as it stood before the first redirect that came from the cache. */
  private @Nullable PageTask beforeStored;

  private boolean accepted;
  private final Executor threads;
  private final List<Capture> redirects = new ArrayList<>();
  private @Nullable Capture last;

  Captures(boolean robots, Executor threads) {
    this.robots = robots;
    this.threads = threads;
  }

  /** An attempt begins. Gives the task to go on with, which lacks stored redirects in doubt. */
  PageTask begin(PageTask task) {
    PageTask start = beforeStored;
    accepted = false;
    if (!distrusts || start == null) {
      return task;
    }
    discard();
    return start;
  }

  /** The task's next redirect has come from the cache. */
  void replayedRedirect(PageTask task, Response.Redirect redirect) {
    beforeStored = beforeStored == null ? task : beforeStored;
    temporary |= redirect.temporary();
    storedTemporary |= redirect.temporary();
  }

  /**
   * Whether the attempt that has just ended must be made again without the cache: the query has
   * refused what was stored, or a stored redirect has led to a {@link DeadEnd}.
   */
  boolean hasMisled(PageLoad page, @Nullable Throwable thrown) {
    if (thrown != null) {
      return thrown.getCause() instanceof DeadEnd;
    }
    boolean mayRepeat = page.task().checkpoint() == null && page.task().request().isRepeatable();
    return !accepted
        && !distrusts
        && mayRepeat
        && (replayed || page.usedCache || beforeStored != null);
  }

  /** A further request begins, so the last response was not the page. */
  void next() {
    replayed = false;
    hidCookies = false;
    unaskedSince = null;
    if (last != null) {
      last.close();
      last = null;
    }
  }

  void add(Capture capture) {
    if (capture.response().redirect() != null) {
      redirects.add(capture);
    } else {
      last = capture;
    }
  }

  /** Call it before the last response's body is read. It blocks. */
  void copyBody() {
    if (last != null) {
      last.copyBody();
    }
  }

  /** Stores all that led to this response, which has been accepted. It blocks. */
  void keep(Response end) {
    keep(end, false);
  }

  /** The same for a page that may send its reader on by a meta refresh. */
  void keep(Response end, boolean refreshes) {
    boolean arrived = end.redirect() == null && !refreshes;
    if (last != null && end.redirect() == null) {
      last.keep(refreshes);
    }
    // A temporary redirect whose end is unknown may lead to a challenge or to a login form.
    redirects.forEach(
        hop -> hop.keep(!arrived && Objects.requireNonNull(hop.response().redirect()).temporary()));
    accepted = true;
    discard();
  }

  /** As {@link #keep}, for a thread that must not block. */
  <T> CompletableFuture<T> keepThen(Response end, T value) {
    return CompletableFuture.runAsync(() -> keep(end), threads).thenApply(kept -> value);
  }

  void discard() {
    redirects.clear();
    temporary = false;
    storedTemporary = false;
    beforeStored = null;
    next();
  }
}

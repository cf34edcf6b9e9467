package dev.weir.page;

import dev.weir.cache.Capture;
import dev.weir.fetch.http.Response;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The responses on the way to one page, or to one robots.txt, that enter the cache if it is
 * accepted: its redirects, and the last response. Only the thread that works on the page uses it.
 */
final class Captures {
  private static final Set<Integer> PERMANENT = Set.of(301, 308);

  final boolean robots;

  /** The latest response came from the cache, with or without a 304. */
  boolean replayed;

  /** When the site last gave the latest response, if it has not been asked now. */
  @Nullable Instant unaskedSince;

  /** The latest response has set cookies that only the login or the site's settings got to see. */
  boolean hidCookies;

  /** A stored response has failed the page, so from now on it is loaded in full. */
  boolean distrusts;

  private final Executor threads;
  private final List<Capture> redirects = new ArrayList<>();
  private @Nullable Capture last;

  Captures(boolean robots, Executor threads) {
    this.robots = robots;
    this.threads = threads;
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
    redirects.forEach(hop -> hop.keep(!arrived && !PERMANENT.contains(hop.response().status())));
    discard();
  }

  /** As {@link #keep}, for a thread that must not block. */
  <T> CompletableFuture<T> keepThen(Response end, T value) {
    return CompletableFuture.runAsync(() -> keep(end), threads).thenApply(kept -> value);
  }

  void discard() {
    redirects.clear();
    next();
  }
}

package dev.weir.page.call;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.weir.fetch.http.Response;
import dev.weir.page.cache.PendingEntry;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A response on its way back up a {@link Chain}. It carries its pending cache entry, which the
 * receiver either {@link #keep}s or drops by closing.
 *
 * @param redirects the responses that led to this one, whose bodies are closed
 * @param session the login that it was loaded in
 * @param hidCookies it has set cookies that only the login or the site's settings got to see
 */
public record Fetched(
    Response response,
    List<Fetched> redirects,
    @Nullable Session session,
    boolean hidCookies,
    Cached cached)
    implements AutoCloseable {

  /**
   * What the cache has to do with a response.
   *
   * @param replayed it came from the cache, with or without a 304
   * @param unaskedSince when the site last sent it, if the site has not been asked now
   * @param entry waits to enter the cache
   */
  public record Cached(
      boolean replayed, @Nullable Instant unaskedSince, @Nullable PendingEntry entry) {
    public static final Cached NO = new Cached(false, null, null);
  }

  /** The answer to a call. */
  public static Fetched of(Call call, Response response, Cached cached) {
    return new Fetched(response, call.redirects(), call.session(), false, cached);
  }

  public Fetched with(Response other, boolean hidesCookies) {
    return new Fetched(other, redirects, session, hidesCookies, cached);
  }

  public Fetched with(PendingEntry entry) {
    Cached pending = new Cached(cached.replayed(), cached.unaskedSince(), entry);
    return new Fetched(response, redirects, session, hidCookies, pending);
  }

  /** Whether the site has been asked for it now, if only whether it has changed. */
  public boolean wasAsked() {
    return cached.unaskedSince() == null;
  }

  public boolean isTemporaryRedirect() {
    Response.Redirect redirect = response.redirect();
    return redirect != null && redirect.temporary();
  }

  /** Its redirects, and then itself. */
  public List<Fetched> withRedirects() {
    return Stream.concat(redirects.stream(), Stream.of(this)).toList();
  }

  /** Lets the cache copy the body. Call it before the body is read. It blocks. */
  public void copyBody() {
    if (cached.entry() != null) {
      cached.entry().copyBody();
    }
  }

  /**
   * Stores it in the cache with its redirects, now that it has been accepted. It blocks.
   *
   * @param offlineOnly whenever the site can be asked for it, it should be
   */
  public void keep(boolean offlineOnly) {
    // A temporary redirect whose end is unknown may lead to a challenge or to a login form.
    boolean endIsOpen = offlineOnly || response.redirect() != null;
    keepAlone(response.redirect() == null ? offlineOnly : isTemporaryRedirect());
    redirects.forEach(hop -> hop.keepAlone(endIsOpen && hop.isTemporaryRedirect()));
  }

  /** As {@link #keep}, for a thread that must not block. */
  public CompletableFuture<Void> keepOn(Executor threads) {
    return withRedirects().stream().allMatch(each -> each.cached.entry() == null)
        ? completedFuture(null)
        : CompletableFuture.runAsync(() -> keep(false), threads);
  }

  private void keepAlone(boolean offlineOnly) {
    if (cached.entry() != null) {
      cached.entry().keep(offlineOnly);
    }
  }

  @Override
  public void close() {
    response.close();
    if (cached.entry() != null) {
      cached.entry().close();
    }
  }
}

package dev.weir.page.render;

import dev.weir.event.Reason;
import dev.weir.page.browser.Rendering;
import dev.weir.page.browser.devtools.Network;
import dev.weir.page.call.Fetched;
import dev.weir.page.call.PermanentFailure;
import dev.weir.page.call.Session;
import dev.weir.page.call.SessionLapse;
import dev.weir.page.read.LoadedPage;
import dev.weir.recipe.extract.Extractor;
import dev.weir.url.Url;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Sees whether a rendered page keeps its session. An app's server sends the same HTML to everyone,
 * so only the page's own requests and its DOM can tell. Thread-safe.
 */
final class SessionWatch {
  private final LoadedPage page;
  private final @Nullable Session session;
  private volatile boolean lapsed;

  SessionWatch(LoadedPage page) {
    this.page = page;
    Session own = Session.at(page.site(), page.fetched().session());
    // A login that is under way has its own tests.
    boolean isWatched =
        own != null && own.isOpen() && (own.login().givesToken() || own.login().loggedIn() == null);
    session = isWatched ? own : null;
  }

  /** Whether the page would begin with a token that is about to run out. */
  boolean isTooLate() {
    return session != null && session.isOver();
  }

  /**
   * Notes the answer to one of the page's requests. Returns false if it may be one for a stranger.
   */
  boolean answered(Network.Ask ask, Fetched fetched) {
    if (session == null
        || !fetched.wasAsked()
        || Session.at(page.caller().site(ask.url()), session) == null) {
      return true;
    }
    boolean isData =
        ask.purpose() == Network.Purpose.DATA || ask.purpose() == Network.Purpose.FRAME;
    int status = fetched.response().status();
    if (isData && (session.hasExpired() || (status == 401 && session.deniedAt(ask.url(), false)))) {
      lapsed = true;
    } else if (isData && status < 300) {
      session.allowedAt(ask.url());
    }
    return !lapsed;
  }

  /** Throws if the page has failed and a new session may help. */
  void afterFailure() {
    if (lapsed || isTooLate()) {
      throw new SessionLapse();
    }
  }

  /** Throws unless the page was logged in to its end. */
  void check(Rendering rendering, Extractor extractor) {
    if (lapsed) {
      throw new SessionLapse();
    } else if (session == null || !session.login().givesToken() || !session.login().testsHtml()) {
      return;
    }
    Url url = page.task().url();
    if (extractor.matches(
        Objects.requireNonNull(session.login().loggedIn()), rendering.page(), rendering.dom())) {
      session.allowedAt(url);
    } else if (session.deniedAt(url, false)) {
      throw new SessionLapse();
    } else {
      throw new PermanentFailure(
          Reason.LOGIN_FAILED,
          "loggedIn does not match this page, although the login works; choose a loggedIn that all pages of the site have",
          rendering.page().status(),
          true);
    }
  }
}

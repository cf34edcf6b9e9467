package dev.weir.page.login;

import dev.weir.page.call.Denials;
import dev.weir.page.call.Session;
import dev.weir.page.call.Turns;
import dev.weir.page.site.Login;
import dev.weir.url.Url;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One login's state on this instance: its session, who waits for one, and the refusals that keep
 * Weir from trying so often that the site locks the account. Times are in nanoseconds. Thread-safe.
 */
final class Account {
  private static final Logger LOG = LoggerFactory.getLogger(Account.class);

  /** Weir stops trying after two refusals, or after six tries whose outcome it could not tell. */
  private static final int MOST_STRIKES = 6;

  private static final int STRIKES_OF_A_REFUSAL = 3;
  private static final int MOST_UNUSED_SESSIONS = 6;
  private static final Duration FIRST_PAUSE = Duration.ofMinutes(30);
  private static final Duration SHORT_PAUSE = Duration.ofSeconds(10);
  private static final long WARY_NANOS = Duration.ofMinutes(10).toNanos();

  final Login login;

  /**
   * A page that loads or matches only while logged in, and so can show whether a session has
   * lapsed.
   */
  private volatile @Nullable Url witness;

  /** The witness that the latest login has found, which is safer to load again than any page. */
  private volatile @Nullable Url home;

  /** Where its form was last sent. */
  private volatile @Nullable Url action;

  private final LongSupplier clock;
  private final Denials denials;
  private @Nullable Session session;

  /** Null unless a page is logging in. */
  private @Nullable List<CompletableFuture<Void>> waiting;

  private int strikes;
  private int pauses;
  private int unusedSessions;
  private String trouble = "";
  private long pausedUntil = Long.MIN_VALUE;
  private long waryUntil = Long.MIN_VALUE;

  Account(Login login, LongSupplier clock) {
    this.login = login;
    this.clock = clock;
    denials =
        new Denials(
            login.loggedIn() != null || !login.headers().isEmpty() ? Duration.ZERO : FIRST_PAUSE,
            clock);
  }

  /**
   * Whether the URL is that of its form's page or of its form's action, whatever its further
   * parameters.
   */
  boolean isItsForm(Url url) {
    return isAt(login.url(), url) || (action != null && isAt(action, url));
  }

  /** Whether a URL is that of a page, whatever its further parameters. */
  static boolean isAt(Url page, Url url) {
    HttpUrl known = page.http();
    return known.host().equals(url.http().host())
        && known.encodedPath().equals(url.http().encodedPath())
        && known.queryParameterNames().stream()
            .allMatch(
                name ->
                    Objects.equals(known.queryParameter(name), url.http().queryParameter(name)));
  }

  /**
   * Whether {@code loggedIn} can tell a session by what the server sends. If not, only the site's
   * refusals can.
   */
  boolean hasTests() {
    return login.testsJson() || (login.testsHtml() && !login.givesToken());
  }

  @Nullable Url witness() {
    return witness;
  }

  /** This page has just shown that it is one. */
  void witnessed(Url page) {
    witness = page;
  }

  @Nullable Url home() {
    return home;
  }

  void formSentTo(Url url) {
    action = url;
  }

  Session newSession() {
    return new Session(login, clock, denials);
  }

  synchronized @Nullable Session session() {
    if (session != null && session.isOver()) {
      lapsed(session);
    }
    return session;
  }

  /** Why no login may be tried now, or null. */
  synchronized @Nullable String trouble() {
    return clock.getAsLong() < pausedUntil ? trouble : null;
  }

  /**
   * Returns null if this page is to log in, and must then call {@link #tried}. Else it asks again
   * after the wait.
   */
  synchronized @Nullable CompletableFuture<Void> await(Turns turns) {
    if (session != null || trouble() != null) {
      return CompletableFuture.completedFuture(null);
    }
    if (waiting == null) {
      waiting = new ArrayList<>();
      return null;
    }
    waiting.removeIf(CompletableFuture::isDone);
    CompletableFuture<Void> turn = turns.idle();
    waiting.add(turn);
    return turn;
  }

  /** Ends a try, which may have given no session, and wakes the pages that wait. */
  void tried(@Nullable Session made) {
    List<CompletableFuture<Void>> pages;
    synchronized (this) {
      session = made;
      if (made != null) {
        made.markOpen();
        home = witness;
      }
      strikes = made == null ? strikes : 0;
      pauses = made == null ? pauses : 0;
      pages = Objects.requireNonNull(waiting);
      waiting = null;
    }
    pages.forEach(page -> page.complete(null));
  }

  /** The password has been sent in vain. With {@code surely}, the site has refused its values. */
  synchronized void refused(String why, boolean surely) {
    strikes += surely ? STRIKES_OF_A_REFUSAL : 1;
    if (strikes >= MOST_STRIKES) {
      strikes = MOST_STRIKES;
      Duration pause = FIRST_PAUSE.multipliedBy(1L << Math.min(pauses++, 10));
      pause(
          pause,
          "%s. So that the account is not locked, Weir tries again only after %s minutes, or when the login's settings change"
              .formatted(why, pause.toMinutes()));
    }
  }

  /** The login cannot be made, and no password has been sent. */
  synchronized void broken(String why) {
    pause(SHORT_PAUSE, why);
  }

  /** Ends a session, unless another page has done so. */
  synchronized void lapsed(Session ended) {
    ended.end();
    if (ended.equals(session)) {
      session = null;
      unusedSessions = ended.wasUsed() ? 0 : unusedSessions + 1;
      if (unusedSessions >= MOST_UNUSED_SESSIONS) {
        broken(
            "each session ends before a page has loaded in it; check loggedIn, and that no crawl follows the link to log out");
      }
    }
  }

  /**
   * A new login has not helped some page, so for a while a page without the mark is no proof of a
   * lapse.
   */
  synchronized void beWary() {
    waryUntil = clock.getAsLong() + WARY_NANOS;
  }

  synchronized boolean isWary() {
    return clock.getAsLong() < waryUntil;
  }

  private void pause(Duration pause, String why) {
    String message = "cannot log in to " + login.key() + ": " + why;
    if (!message.equals(trouble)) {
      LOG.warn("{}", message);
    }
    trouble = message;
    pausedUntil = clock.getAsLong() + pause.toNanos();
  }
}

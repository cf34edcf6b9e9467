package dev.weir.page;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.weir.event.Reason;
import dev.weir.fetch.FetchException;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.http.FetchRequest;
import dev.weir.fetch.http.Response;
import dev.weir.page.runtime.Meters;
import dev.weir.page.runtime.WorkSettings;
import dev.weir.page.site.Login;
import dev.weir.url.Url;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * Gives each page of a site with a login a session, and passes up only what was loaded while logged
 * in. The first page that needs a session logs in, and the others wait for that.
 */
final class Logins implements Interceptor {
  /** A page can be unlucky more than once where sessions are short. */
  private static final int MOST_SESSIONS = 5;

  private final WorkSettings settings;
  private final List<Interceptor> loginChain;
  private final ProxyRotation proxies;
  private final LoginPages pages;
  private final Meters meters;

  /** A login whose settings or secrets change is a new account, with no session and no refusal. */
  private final LoadingCache<Login, Account> accounts;

  /**
   * A page's request in one session. The page has found itself logged out {@code lapses} times
   * before.
   *
   * @param confirmed the session has been checked just before this request
   */
  private record Visit(
      FetchRequest request,
      Chain chain,
      Account account,
      Session session,
      int lapses,
      boolean confirmed) {
    PageLoad page() {
      return chain.page();
    }
  }

  /** The requests of a login itself go down {@code loginChain}. */
  Logins(
      WorkSettings settings,
      List<Interceptor> loginChain,
      Retries retries,
      Executor background,
      Meters meters) {
    this.settings = settings;
    this.loginChain = loginChain;
    this.proxies = retries.proxies;
    this.meters = meters;
    pages = new LoginPages(settings.extractTimeout(), background);
    accounts =
        Caffeine.newBuilder()
            .maximumSize(10_000)
            .executor(Runnable::run)
            .build(login -> new Account(login, retries.clock));
  }

  @Override
  public CompletableFuture<Response> intercept(FetchRequest request, Chain chain) {
    return load(request, chain, 0);
  }

  /** The page has found itself logged out {@code lapses} times so far. */
  private CompletableFuture<Response> load(FetchRequest request, Chain chain, int lapses) {
    PageLoad page = chain.page();
    Login login = page.site().login();
    // The cache knows a page by its login's settings, and holds none that was logged out.
    if (login == null || settings.offline()) {
      page.session = null;
      return chain.proceed(request);
    }
    if (page.captures != null) {
      page.captures.discard(); // Earlier redirects may have led to the login form.
    }
    Account account = accounts.get(login);
    Session session = account.session();
    if (session != null && proxies.mustMove(session, login, request.url().host())) {
      account.lapsed(session);
    } else if (session != null) {
      page.session = session;
      return !request.request().isRepeatable() && account.isItsForm(request.url())
          ? CompletableFuture.failedFuture(
              new PageLoad.Refusal(
                  Reason.INVALID_EVENT,
                  "all events share the login of "
                      + login.key()
                      + ", so none may send its form; ask for the page behind it",
                  0))
          : begin(new Visit(request, chain, account, session, lapses, false));
    }
    String trouble = account.trouble();
    if (trouble != null) {
      return page.refuseInTurn(new PageLoad.Refusal(Reason.LOGIN_FAILED, trouble, 0));
    }
    CompletableFuture<?> wait = account.await(page);
    return (wait != null ? wait : logIn(account, page))
        .thenCompose(over -> load(request, chain, lapses));
  }

  private CompletableFuture<Boolean> logIn(Account account, PageLoad page) {
    Session session = new Session(account.login);
    page.session = session;
    page.stays = true;
    return CompletableFuture.completedFuture(loginTry(account, page))
        .thenCompose(LoginTry::run)
        .whenComplete(
            (in, thrown) -> {
              if (in != null) {
                proxies.worked(page);
              }
              account.tried(Boolean.TRUE.equals(in) ? session : null);
            })
        .exceptionallyCompose(thrown -> CompletableFuture.failedFuture(duringLogin(thrown)));
  }

  /** The page's own request has not been sent, so the page may try again even if it is a POST. */
  private static Throwable duringLogin(Throwable thrown) {
    FetchFailure failure = FetchException.failureOf(thrown);
    if (failure != null) {
      return new FetchException(
          failure.with("at the login, " + failure.message(), failure.blame(), true));
    }
    return thrown.getCause() instanceof PageLoad.Refusal refusal
        ? new PageLoad.Refusal(refusal.reason, "at the login, " + refusal.getMessage(), 0)
        : thrown;
  }

  /**
   * A large answer to a POST for a file can neither wait for a check of its session, nor be asked
   * for again. So the check comes first.
   */
  private CompletableFuture<Response> begin(Visit visit) {
    FetchRequest request = visit.request();
    Account account = visit.account();
    if (request.request().isRepeatable()
        || request.delivery() != FetchRequest.Delivery.DOWNLOAD
        || visit.lapses() > 0
        || account.witness == null) {
      return inSession(visit);
    }
    return visit
        .session()
        .confirm(loginTry(account, visit.page())::isStillLoggedIn)
        .exceptionallyCompose(thrown -> CompletableFuture.failedFuture(duringLogin(thrown)))
        .thenCompose(
            in -> {
              if (in) {
                return inSession(visit);
              }
              account.lapsed(visit.session());
              return load(request, visit.chain(), 1);
            });
  }

  private CompletableFuture<Response> inSession(Visit visit) {
    FetchRequest request = visit.request();
    FetchRequest sent =
        request.request().isRepeatable() || request.delivery() == FetchRequest.Delivery.DOWNLOAD
            ? request
            : request.with(FetchRequest.Delivery.WHOLE);
    return Trail.follow(sent, visit.chain(), url -> url.host().equals(request.url().host()))
        .thenCompose(
            trail ->
                Trail.afterAnswer(
                    request,
                    pages
                        .judge(visit.page(), visit.account().login, trail.last())
                        .thenCompose(standing -> decide(visit, trail, standing))));
  }

  private CompletableFuture<Response> decide(
      Visit visit, Trail trail, LoginPages.Standing standing) {
    Response last = trail.last();
    Account account = visit.account();
    if (standing == LoginPages.Standing.IN && last.request().request().method().equals("GET")) {
      account.witness = visit.page().secrets.redactor().of(last.url());
    }
    if (standing == LoginPages.Standing.IN
        || standing == LoginPages.Standing.UNKNOWN
        || (standing == LoginPages.Standing.AWAY && account.witness == null)) {
      return accept(visit, trail);
    }
    visit.page().stays = true;
    if (standing == LoginPages.Standing.UNTESTED) {
      return confirm(visit, trail);
    }
    last.close();
    if (standing == LoginPages.Standing.TOO_LARGE) {
      return visit.request().request().isRepeatable()
          ? load(visit.request().with(FetchRequest.Delivery.WHOLE), visit.chain(), visit.lapses())
          : CompletableFuture.failedFuture(loggedOut(visit.page(), last, true, false));
    }
    boolean repeatable = visit.request().request().isRepeatable();
    return hasLapsed(
            visit, standing == LoginPages.Standing.OUT && repeatable && last.status() < 400)
        .thenCompose(lapsed -> afterDoubt(visit, trail, standing, lapsed));
  }

  private static CompletableFuture<Response> accept(Visit visit, Trail trail) {
    visit.session().used = true;
    return CompletableFuture.completedFuture(adopt(trail, visit.page()));
  }

  /**
   * An answer that cannot be tested counts if its session still holds after it. Where no page can
   * show that, it counts if a new login has come just before it.
   */
  private CompletableFuture<Response> confirm(Visit visit, Trail trail) {
    PageLoad page = visit.page();
    Response last = trail.last();
    Account account = visit.account();
    boolean stored = page.captures != null && page.captures.unaskedSince != null;
    if (stored || visit.confirmed() || (account.witness == null && visit.lapses() > 0)) {
      return accept(visit, trail);
    }
    // A body that is still arriving holds the slot that the check needs, so it is asked for again.
    boolean arriving = !last.body().complete();
    if (arriving && !visit.request().request().isRepeatable()) {
      return accept(visit, trail);
    } else if (arriving) {
      last.close();
    }
    return visit
        .session()
        .confirm(loginTry(account, page)::isStillLoggedIn)
        .whenComplete(
            (in, thrown) -> {
              page.hold(last);
              if (!Boolean.TRUE.equals(in)) {
                last.close();
              }
            })
        .thenCompose(
            in ->
                !in
                    ? afterDoubt(visit, trail, LoginPages.Standing.UNTESTED, true)
                    : arriving
                        ? inSession(
                            new Visit(
                                visit.request(),
                                visit.chain(),
                                account,
                                visit.session(),
                                visit.lapses(),
                                true))
                        : accept(visit, trail));
  }

  /** Goes on once it is known whether the session behind a doubtful answer has lapsed. */
  private CompletableFuture<Response> afterDoubt(
      Visit visit, Trail trail, LoginPages.Standing standing, boolean lapsed) {
    Account account = visit.account();
    boolean repeatable = visit.request().request().isRepeatable();
    if (lapsed) {
      account.lapsed(visit.session());
    } else {
      visit.session().used = true;
    }
    if (!lapsed && standing == LoginPages.Standing.AWAY) {
      return CompletableFuture.completedFuture(adopt(trail, visit.page()));
    } else if (lapsed && repeatable && visit.lapses() + 1 < MOST_SESSIONS) {
      return load(visit.request(), visit.chain(), visit.lapses() + 1);
    } else if (visit.lapses() > 0 || account.witness == null) {
      account.beWary();
    }
    return CompletableFuture.failedFuture(
        loggedOut(visit.page(), trail.last(), lapsed, repeatable));
  }

  /**
   * Some pages never match, such as an error page. So that each of those does not cost a login, a
   * witness decides in doubt.
   *
   * @param plain the response is of the kind that a lapse usually gives
   */
  private CompletableFuture<Boolean> hasLapsed(Visit visit, boolean plain) {
    Account account = visit.account();
    Url witness = account.witness;
    boolean firstSign = visit.lapses() == 0 && !account.isWary();
    if (!visit.session().equals(account.session())) {
      return CompletableFuture.completedFuture(true);
    } else if (witness == null || (firstSign && plain)) {
      return CompletableFuture.completedFuture(firstSign);
    }
    return loginTry(account, visit.page()).isLoggedInAt(witness).thenApply(in -> !in);
  }

  private static Exception loggedOut(
      PageLoad page, Response response, boolean lapsed, boolean repeatable) {
    FetchFailure failure = response.failure();
    if (failure != null && !lapsed) {
      return new FetchException(failure);
    }
    page.attempts++;
    String why =
        !lapsed
            ? "loggedIn does not match this page, although the login works; choose a loggedIn that all HTML pages of the site have, and with a jsonpath all its JSON"
            : repeatable
                ? "the site ends each session at this page; if it is the link to log out, do not follow it"
                : "the answer is not a logged-in page, and a POST or PATCH is not sent twice; check whether the site has acted on it";
    return new PageLoad.Refusal(Reason.LOGIN_FAILED, why, response.status());
  }

  /**
   * Makes the redirects the page's own. A crawl must first check that their end is new to it, and
   * then loads that again.
   */
  private static Response adopt(Trail trail, PageLoad page) {
    List<Response> redirects = trail.redirects();
    if (!redirects.isEmpty() && Redirects.isCrawled(page.task())) {
      trail.last().close();
      return redirects.get(redirects.size() - 1);
    }
    redirects.forEach(hop -> page.follow(Objects.requireNonNull(hop.redirect())));
    return trail.last();
  }

  private LoginTry loginTry(Account account, PageLoad page) {
    return new LoginTry(settings, account, pages, new Chain(loginChain, page, null), meters);
  }
}

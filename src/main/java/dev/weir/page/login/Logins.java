package dev.weir.page.login;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.weir.event.Reason;
import dev.weir.event.Request;
import dev.weir.fetch.FetchException;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.http.FetchRequest;
import dev.weir.fetch.http.Response;
import dev.weir.fetch.net.Proxy;
import dev.weir.page.call.Call;
import dev.weir.page.call.Chain;
import dev.weir.page.call.Fetched;
import dev.weir.page.call.Interceptor;
import dev.weir.page.call.PermanentFailure;
import dev.weir.page.call.Session;
import dev.weir.page.call.SessionLapse;
import dev.weir.page.call.Turns;
import dev.weir.page.login.LoginPages.Standing;
import dev.weir.page.proxy.ProxyRotation;
import dev.weir.page.read.PageReader;
import dev.weir.page.runtime.WorkContext;
import dev.weir.page.site.Login;
import dev.weir.url.Url;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Gives each page of a site with a login a session, and passes up only what was loaded while logged
 * in. The first page that needs a session logs in, and the others wait for that.
 */
public final class Logins implements Interceptor {
  private final WorkContext work;
  private final LoginParts parts;
  private final ProxyRotation proxies;
  private final LoginPages pages;

  /** A login whose settings or secrets change is a new account, with no session and no refusal. */
  private final LoadingCache<Login, Account> accounts;

  /**
   * A page's request in one session. The page has found itself logged out {@code lapses} times
   * before.
   *
   * @param confirmed the session has been checked just before this request
   */
  private record Visit(
      Call call, Chain next, Account account, Session session, int lapses, boolean confirmed) {
    FetchRequest request() {
      return call.request();
    }

    boolean isRepeatable() {
      return request().request().isRepeatable();
    }

    Visit afterCheck() {
      return new Visit(call, next, account, session, lapses, true);
    }
  }

  /**
   * The requests of a login itself go down {@code loginChain}, and those of its scripts down {@code
   * network}.
   */
  public Logins(
      WorkContext work, Chain loginChain, Chain network, PageReader reader, ProxyRotation proxies) {
    this.work = work;
    this.proxies = proxies;
    pages = new LoginPages(work.settings().extractTimeout(), work.background());
    parts = new LoginParts(work, pages, loginChain, network, reader);
    accounts =
        Caffeine.newBuilder()
            .maximumSize(10_000)
            .executor(Runnable::run)
            .build(login -> new Account(login, work.dispatcher().clock()));
  }

  @Override
  public CompletableFuture<Fetched> intercept(Call call, Chain next) {
    return load(call, next, 0);
  }

  /** An interceptor that uses the site's session if it has one, and neither logs in nor checks. */
  public CompletableFuture<Fetched> inOpenSession(Call call, Chain next) {
    Login login = call.site().login();
    return next.proceed(login == null ? call : call.in(accounts.get(login).session()));
  }

  /** The page has found itself logged out {@code lapses} times so far. */
  private CompletableFuture<Fetched> load(Call call, Chain next, int lapses) {
    Login login = call.site().login();
    // The cache knows a page by its login's settings, and holds none that was logged out.
    if (login == null || work.settings().offline()) {
      return next.proceed(call.in(null));
    }
    Account account = accounts.get(login);
    Session session = account.session();
    List<Proxy> pool = call.caller().site(login.url()).proxies().of(login.url());
    if (session != null && proxies.mustLeave(session.proxy(), pool, call.url().host())) {
      account.lapsed(session);
    } else if (session != null) {
      Visit visit = new Visit(call.in(session), next, account, session, lapses, false);
      if (!visit.isRepeatable() && account.isItsForm(call.url())) {
        String message =
            "all events share the login of %s, so none may send its form; ask for the page behind it"
                .formatted(login.key());
        return failedFuture(new PermanentFailure(Reason.INVALID_EVENT, message));
      }
      return begin(visit);
    }
    if (call.purpose() == Call.Purpose.NAVIGATION && login.renders()) {
      // The login needs a tab too, and every tab may hold a page that waits for it.
      return failedFuture(
          new PermanentFailure(Reason.LOGIN_FAILED, "the login's session has ended"));
    }
    Turns turns = call.caller().turns();
    String trouble = account.trouble();
    if (trouble != null) {
      return turns.refuseInTurn(new PermanentFailure(Reason.LOGIN_FAILED, trouble));
    }
    CompletableFuture<?> wait = account.await(turns);
    return (wait != null ? wait : logIn(account, call))
        .thenCompose(over -> load(call, next, lapses));
  }

  private CompletableFuture<Boolean> logIn(Account account, Call call) {
    Session session = account.newSession();
    call.caller().turns().pin();
    return completedFuture(new LoginTry(parts, account, call.in(session)))
        .thenCompose(LoginTry::run)
        .whenComplete(
            (in, thrown) -> {
              if (in != null) {
                call.caller().proxies().worked();
              }
              account.tried(Boolean.TRUE.equals(in) ? session : null);
            })
        .exceptionallyCompose(thrown -> failedFuture(duringLogin(thrown)));
  }

  /** The page's own request has not been sent, so the page may try again even if it is a POST. */
  private static Throwable duringLogin(Throwable thrown) {
    FetchFailure failure = FetchException.failureOf(thrown);
    if (failure != null) {
      return new FetchException(
          failure.with("at the login, " + failure.message(), failure.blame(), true));
    }
    PermanentFailure refusal = PermanentFailure.of(thrown);
    return refusal == null
        ? thrown
        : new PermanentFailure(refusal.reason(), "at the login, " + refusal.getMessage());
  }

  /**
   * A large answer to a POST for a file can neither wait for a check of its session, nor be asked
   * for again. So the check comes first.
   */
  private CompletableFuture<Fetched> begin(Visit visit) {
    if (visit.isRepeatable()
        || visit.request().delivery() != FetchRequest.Delivery.DOWNLOAD
        || visit.lapses() > 0
        || visit.account().witness() == null) {
      return inSession(visit);
    }
    return checkSession(visit)
        .exceptionallyCompose(thrown -> failedFuture(duringLogin(thrown)))
        .thenCompose(
            in -> {
              if (in) {
                return inSession(visit);
              }
              visit.account().lapsed(visit.session());
              return load(visit.call(), visit.next(), 1);
            });
  }

  private CompletableFuture<Fetched> inSession(Visit visit) {
    Call call = visit.call();
    Call sent =
        visit.isRepeatable() || visit.request().delivery() == FetchRequest.Delivery.DOWNLOAD
            ? call
            : whole(call);
    return LoginRedirects.follow(sent, visit.next(), url -> url.host().equals(call.url().host()))
        .thenCompose(
            last ->
                LoginRedirects.afterAnswer(
                    call,
                    pages
                        .judge(call, visit.account().login, last.response())
                        .thenCompose(
                            standing -> decide(visit, last, byItsWay(visit, last, standing)))));
  }

  private static Call whole(Call call) {
    return call.with(call.request().with(FetchRequest.Delivery.WHOLE));
  }

  /**
   * Where no test can tell, a redirect to the login's first page is the sign, and a 403 is only
   * that page's.
   */
  private static Standing byItsWay(Visit visit, Fetched last, Standing standing) {
    Login login = visit.account().login;
    if (visit.account().hasTests()) {
      return standing;
    } else if (!login.renders()
        && Account.isAt(login.url(), last.response().url())
        && !Account.isAt(login.url(), visit.call().url())) {
      return Standing.OUT;
    }
    return last.response().status() == 403 ? Standing.UNKNOWN : standing;
  }

  /** With no test, a refusal ends the session, unless a witness shows that it holds. */
  private CompletableFuture<Boolean> isDenied(Visit visit) {
    Url witness = visit.account().witness();
    Url url = visit.call().url();
    return witness == null || visit.session().isOver()
        ? completedFuture(visit.session().deniedAt(url, false))
        : parts
            .check(visit.account(), visit.call())
            .isLoggedInAt(witness)
            .thenApply(in -> !in && visit.session().deniedAt(url, true));
  }

  private CompletableFuture<Fetched> decide(Visit visit, Fetched last, Standing standing) {
    Response response = last.response();
    Account account = visit.account();
    if (standing == Standing.IN && response.request().request().method().equals("GET")) {
      account.witnessed(visit.call().secrets().redactor().of(response.url()));
    }
    if (standing != Standing.IN && last.wasAsked() && visit.session().hasExpired()) {
      last.close();
      return afterDoubt(visit, last, standing, true);
    } else if (standing == Standing.UNTESTED && !account.hasTests()) {
      noteIfPrivate(visit, last);
      return accept(visit, last);
    } else if (standing == Standing.IN
        || standing == Standing.UNKNOWN
        || (standing == Standing.AWAY && account.witness() == null)) {
      return accept(visit, last);
    }
    visit.call().caller().turns().pin();
    if (standing == Standing.UNTESTED) {
      return confirm(visit, last);
    }
    last.close();
    if (standing == Standing.TOO_LARGE) {
      return visit.isRepeatable()
          ? load(whole(visit.call()), visit.next(), visit.lapses())
          : failedFuture(loggedOut(visit, response, true));
    }
    if (standing == Standing.OUT && !account.hasTests()) {
      return isDenied(visit).thenCompose(lapsed -> afterDoubt(visit, last, standing, lapsed));
    }
    return hasLapsed(
            visit, standing == Standing.OUT && visit.isRepeatable() && response.status() < 400)
        .thenCompose(lapsed -> afterDoubt(visit, last, standing, lapsed));
  }

  /** A page that was refused and now loads can show whether later sessions hold. */
  private static void noteIfPrivate(Visit visit, Fetched last) {
    Url url = visit.call().url();
    boolean isPlain =
        visit.request().request().equals(Request.GET) && last.response().failure() == null;
    if (last.wasAsked()
        && isPlain
        && visit.session().allowedAt(url)
        && visit.lapses() > 0
        && visit.account().witness() == null) {
      visit.account().witnessed(visit.call().secrets().redactor().of(url));
    }
  }

  private static CompletableFuture<Fetched> accept(Visit visit, Fetched last) {
    visit.session().markUsed();
    return completedFuture(last);
  }

  /**
   * An answer that cannot be tested counts if its session still holds after it. Where no page can
   * show that, it counts if a new login has come just before it.
   */
  private CompletableFuture<Fetched> confirm(Visit visit, Fetched last) {
    // A body that is still arriving holds the slot that the check needs, so it is asked for again.
    boolean arriving = !last.response().body().complete();
    if (!last.wasAsked()
        || visit.confirmed()
        || (visit.account().witness() == null && visit.lapses() > 0)
        || (arriving && !visit.isRepeatable())) {
      return accept(visit, last);
    } else if (arriving) {
      last.close();
    }
    return checkSession(visit)
        .whenComplete(
            (in, thrown) -> {
              visit.call().caller().turns().hold(last.response());
              if (!Boolean.TRUE.equals(in)) {
                last.close();
              }
            })
        .thenCompose(
            in -> {
              if (!in) {
                return afterDoubt(visit, last, Standing.UNTESTED, true);
              }
              return arriving ? inSession(visit.afterCheck()) : accept(visit, last);
            });
  }

  private CompletableFuture<Boolean> checkSession(Visit visit) {
    return visit.session().confirm(parts.check(visit.account(), visit.call())::isStillLoggedIn);
  }

  /** Goes on once it is known whether the session behind a doubtful answer has lapsed. */
  private CompletableFuture<Fetched> afterDoubt(
      Visit visit, Fetched last, Standing standing, boolean lapsed) {
    Account account = visit.account();
    if (lapsed) {
      account.lapsed(visit.session());
    } else {
      visit.session().markUsed();
    }
    if (!lapsed && standing == Standing.AWAY) {
      return completedFuture(last);
    } else if (lapsed && visit.isRepeatable() && visit.lapses() + 1 < SessionLapse.MOST_SESSIONS) {
      return load(visit.call(), visit.next(), visit.lapses() + 1);
    } else if (visit.lapses() > 0 || account.witness() == null) {
      account.beWary();
    }
    return failedFuture(loggedOut(visit, last.response(), lapsed));
  }

  /**
   * Some pages never match, such as an error page. So that each of those does not cost a login, a
   * witness decides in doubt.
   *
   * @param plain the response is of the kind that a lapse usually gives
   */
  private CompletableFuture<Boolean> hasLapsed(Visit visit, boolean plain) {
    Account account = visit.account();
    Url witness = account.witness();
    boolean firstSign = visit.lapses() == 0 && !account.isWary();
    if (!visit.session().equals(account.session())) {
      return completedFuture(true);
    } else if (witness == null || (firstSign && plain)) {
      return completedFuture(firstSign);
    }
    return parts.check(account, visit.call()).isLoggedInAt(witness).thenApply(in -> !in);
  }

  private static Exception loggedOut(Visit visit, Response response, boolean lapsed) {
    FetchFailure failure = response.failure();
    if (failure != null && (!lapsed || (!visit.account().hasTests() && visit.isRepeatable()))) {
      return new FetchException(failure);
    }
    boolean hasTest = visit.account().login.loggedIn() != null;
    String why =
        !lapsed
            ? !hasTest
                ? "the site asks for a login at this page, and a new one has not helped; check the password, or give loggedIn"
                : "loggedIn does not match this page, although the login works; choose a loggedIn that all HTML pages of the site have, and with a jsonpath all its JSON"
            : visit.isRepeatable()
                ? "the site ends each session at this page; if it is the link to log out, do not follow it"
                : "the answer is not a logged-in page, and a POST or PATCH is not sent twice; check whether the site has acted on it";
    return new PermanentFailure(Reason.LOGIN_FAILED, why, response.status(), true);
  }
}

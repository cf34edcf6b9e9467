package dev.weir.page.login;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.weir.event.Fault;
import dev.weir.event.Reason;
import dev.weir.event.Request;
import dev.weir.fetch.FetchException;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.FetchFailures;
import dev.weir.fetch.http.Cookies;
import dev.weir.fetch.http.Response;
import dev.weir.page.browser.Rendering;
import dev.weir.page.call.Call;
import dev.weir.page.call.Caller;
import dev.weir.page.call.Fetched;
import dev.weir.page.call.PageSecrets;
import dev.weir.page.call.SessionTokens;
import dev.weir.page.read.LoadedPage;
import dev.weir.page.site.Login;
import dev.weir.recipe.extract.Found;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.value.Link;
import dev.weir.recipe.value.Page;
import dev.weir.stage.job.PageTask;
import dev.weir.url.Url;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One try at a login. It runs the login's recipe from page to page, and then sees whether the site
 * has accepted it. One step runs at a time.
 */
final class LoginTry {
  private static final int LANDING_RETRIES = 5;
  private static final int MOST_STEPS = 30;

  private final LoginParts parts;
  private final Account account;
  private final Login login;
  private final LoginRequests requests;
  private final SessionCheck check;
  private int steps;
  private SessionTokens.OfApp app = SessionTokens.OfApp.NONE;

  /** When the latest request left that may have held the password; null if none has. */
  private volatile @Nullable Long submittedAt;

  /** The step that has led to the present one. */
  private @Nullable Link previous;

  LoginTry(LoginParts parts, Account account, Call call) {
    this.parts = parts;
    this.account = account;
    login = account.login;
    check = parts.check(account, call);
    requests = check.requests();
  }

  /**
   * Whether the page's session is now logged in. It fails if the cause may pass, or is the whole
   * host's.
   */
  CompletableFuture<Boolean> run() {
    return load(login.firstStep(), null)
        .thenApply(done -> true)
        .exceptionallyCompose(this::afterTrouble);
  }

  /** Tells the account, which limits how often a password is tried. */
  private CompletableFuture<Boolean> afterTrouble(Throwable thrown) {
    FetchFailure failure = FetchException.failureOf(thrown);
    if (thrown.getCause() instanceof LoginFailed failed) {
      String why = requests.redacted(String.valueOf(failed.getMessage()));
      if (submittedAt == null) {
        account.broken(why);
      } else {
        account.refused(why, true);
      }
      return completedFuture(false);
    } else if (submittedAt == null) {
      return failedFuture(thrown);
    } else if (failure != null
        && !failure.byProxy()
        && failure.blame() != FetchFailure.Blame.WEIR) {
      account.refused(
          LoginLanding.sent(login) + ", but " + requests.redacted(failure.message()),
          failure.blame() == FetchFailure.Blame.PAGE);
    } else if (failure == null && !requests.call().caller().turns().isCancelled()) {
      account.refused(LoginLanding.sent(login) + ", but Weir failed on the answer", false);
    }
    return failedFuture(thrown);
  }

  private void submitting() {
    if (submittedAt == null) {
      parts.work().meters().loginSent();
    }
    submittedAt = parts.work().dispatcher().clock().getAsLong();
  }

  private CompletableFuture<Void> load(Link step, @Nullable Url from) {
    Query query = Query.of(step.query());
    boolean isLast = !query.leadsOn() && !query.renders();
    if (++steps > MOST_STEPS) {
      return failedFuture(new LoginFailed("its pages lead on without end"));
    } else if (!requests.mayGoTo(step.url())) {
      return failedFuture(new LoginFailed("its form " + requests.leadsAway(step.url())));
    }
    List<String> passwords = from == null ? List.of() : passwords(step);
    requests.session().sentPasswords(passwords);
    // In the short form, the URL may hold a key that only opens the page with the form.
    boolean holdsPassword =
        !passwords.isEmpty()
            || (login.fields().isEmpty() && requests.holdsPassword(step.url(), step.request()));
    if (isLast || holdsPassword || !step.request().method().equals("GET")) {
      account.formSentTo(requests.redacted(step.url()));
      submitting();
    }
    LoginLanding landing = new LoginLanding(check, step, previous, this::takeTokens);
    CompletableFuture<Fetched> answer =
        requests
            .send(
                step.url(), step.request(), from, !isLast || !landing.needsAnswer(), query.accept())
            .thenCompose(last -> pastRateLimit(last, submittedAt == null ? 0 : LANDING_RETRIES));
    return isLast ? landing.judge(answer) : answer.thenCompose(last -> read(step, last));
  }

  /** Where a form has no password input, any value after the user's name may be one. */
  private List<String> passwords(Link form) {
    List<String> marked = PageSecrets.passwords(form);
    Collection<String> given = login.fields().values();
    return marked.isEmpty() ? given.stream().skip(given.size() > 1 ? 1 : 0).toList() : marked;
  }

  /**
   * A rate limit often meets the page after the form. Asking for that again, once the host's pause
   * is over, spares the account another login.
   */
  private CompletableFuture<Fetched> pastRateLimit(Fetched last, int retries) {
    Response landing = last.response();
    boolean limited = landing.status() == 429 || landing.status() == 503;
    if (!limited || retries == 0 || !landing.request().request().method().equals("GET")) {
      return completedFuture(last);
    }
    last.close();
    return requests.get(landing.url()).thenCompose(again -> pastRateLimit(again, retries - 1));
  }

  /** Reads a page that has a form or a link to the next, or that is to be rendered. */
  private CompletableFuture<Void> read(Link step, Fetched last) {
    Response page = last.response();
    Response.Redirect away = page.redirect();
    FetchFailure failure = page.failure();
    String name = steps == 1 ? "its url " : "its step " + steps + " ";
    if (away != null) {
      page.close();
      return failedFuture(new LoginFailed(name + requests.leadsAway(away.target())));
    } else if (failure != null && (failure.retry() || failure.byProxy())) {
      page.close();
      return failedFuture(new FetchException(failure));
    }
    // Some sites show their form with a 401 or a 403.
    LoginFailed unloaded =
        failure == null ? null : new LoginFailed(name + "does not load, as " + failure.message());
    if (unloaded != null && page.status() != 401 && page.status() != 403) {
      page.close();
      return failedFuture(unloaded);
    } else if (Query.of(step.query()).renders()) {
      return render(step, last);
    }
    return check
        .find(step, page)
        .thenCompose(
            found ->
                unloaded == null || found instanceof Found.Onward
                    ? goOn(step, page.url(), found)
                    : failedFuture(unloaded));
  }

  private CompletableFuture<Void> goOn(Link step, Url page, Found found) {
    if (found instanceof Found.Onward onward) {
      previous = step;
      return load(onward.link(), page);
    } else if (found instanceof Found.Redirect refresh) {
      return load(new Link(refresh.target(), Request.GET, step.query(), step.keep(), null), page);
    } else if (found instanceof Found.Miss) {
      return failedFuture(
          new LoginFailed(
              login.fields().isEmpty()
                  ? "its step %d cannot go on; check that it selects a form or a link, and that each {name} has a value"
                      .formatted(steps)
                  : "its form cannot be sent; check that form selects a form or its button, with an HTTP or HTTPS action"));
    }
    return failedFuture(
        new LoginFailed(
            login.fields().isEmpty()
                ? "the page of its step %d has nothing for '%s' to follow; check the selector, and what was sent before"
                    .formatted(
                        steps, Query.of(step.query()).root().alternatives().get(0).selection())
                : "the page at its url has no such form; check url and form. A form that a script builds needs an extract with render"));
  }

  private CompletableFuture<Void> render(Link step, Fetched document) {
    Caller caller = requests.call().caller();
    PageTask task = PageTask.of(caller.job(), 0, step, null, null, List.of(), Cookies.NONE);
    BrowserTraffic traffic = new BrowserTraffic(requests, parts.network(), this::submitting);
    return parts
        .reader()
        .renderLogin(new LoadedPage(task, caller, document, traffic, (items, reached) -> {}))
        .exceptionallyCompose(thrown -> failedFuture(inBrowser(thrown, traffic.lastStatus())))
        .thenComposeAsync(
            rendering -> rendered(step, rendering, traffic), parts.work().background());
  }

  /**
   * A page that waits in vain after the site has answered the password shows a refusal, however it
   * ends.
   */
  private Throwable inBrowser(Throwable thrown, int status) {
    FetchFailure failure = FetchException.failureOf(thrown);
    return failure != null
            && !isOutage(status)
            && (status != 0 || failure.blame() == FetchFailure.Blame.PAGE)
        ? new LoginFailed(
            status >= 400 ? refusedWith(status) : "in the browser, " + failure.message())
        : thrown;
  }

  private CompletableFuture<Void> rendered(Link step, Rendering rendering, BrowserTraffic traffic) {
    int status = traffic.lastStatus();
    Page page = rendering.page();
    requests.session().adopt(page.finalUrl(), rendering.cookies());
    app = new SessionTokens.OfApp(rendering.storage(), traffic.authorizations());
    Found found;
    try {
      found = parts.pages().run(requests.site(page.finalUrl()), page, rendering.dom());
    } catch (Fault fault) {
      throw new LoginFailed("in the browser, " + fault.getMessage());
    }
    if (Query.of(step.query()).leadsOn()) {
      return goOn(step, page.finalUrl(), found);
    } else if (isOutage(status)) {
      return failedFuture(
          new FetchException(
              FetchFailures.temporary(
                  Reason.HTTP_STATUS, "the site answered it with status " + status)));
    } else if (submittedAt == null) {
      throw new LoginFailed(
          "its page has sent nothing; check that its actions fill in the form and send it");
    }
    takeTokens(found);
    if ((login.testsHtml() || status < 400)
        && parts.pages().showsLoggedIn(login, page, rendering.dom())) {
      return completedFuture(null);
    }
    throw new LoginFailed(
        login.testsHtml()
            ? "loggedIn does not match its page after the actions; check the password, the actions and loggedIn"
            : status >= 400 ? refusedWith(status) : LoginLanding.STILL_ASKS);
  }

  private static String refusedWith(int status) {
    return "the site answered it with status " + status + "; check the password";
  }

  private static boolean isOutage(int status) {
    return status == 429 || status >= 500;
  }

  private void takeTokens(@Nullable Found answer) {
    requests
        .session()
        .got(LoginAnswer.tokens(login, answer, app, Objects.requireNonNull(submittedAt)));
  }
}

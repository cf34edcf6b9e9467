package dev.weir.page.login;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.weir.event.Request;
import dev.weir.fetch.FetchException;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.http.Cookies;
import dev.weir.fetch.http.FetchRequest;
import dev.weir.fetch.http.Response;
import dev.weir.page.call.Call;
import dev.weir.page.call.Chain;
import dev.weir.page.call.Fetched;
import dev.weir.page.call.PageSecrets;
import dev.weir.page.call.PermanentFailure;
import dev.weir.page.chain.OriginHeaders;
import dev.weir.page.runtime.WorkContext;
import dev.weir.page.site.Login;
import dev.weir.page.site.Site;
import dev.weir.recipe.extract.Found;
import dev.weir.recipe.value.Link;
import dev.weir.url.Url;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One try at a login, as a browser would make it: load the form, send it, and see whether the site
 * now shows a logged-in page. Its requests take the turns of the page that needs the login, but
 * nothing from that page's event.
 */
record LoginTry(WorkContext work, Account account, LoginPages pages, Call call, Chain chain) {

  private static final int LANDING_RETRIES = 5;

  /**
   * Whether the page's session is now logged in. It fails if the cause may pass, or is the whole
   * host's.
   */
  CompletableFuture<Boolean> run() {
    Login login = account.login;
    return visit(login.url(), Request.GET, null)
        .thenCompose(
            last -> {
              Response page = last.response();
              Response.Redirect away = page.redirect();
              FetchFailure failure = page.failure();
              // Some sites show their form with a 401 or a 403.
              if (away != null
                  || (failure != null
                      && (failure.retry()
                          || failure.byProxy()
                          || (page.status() != 401 && page.status() != 403)))) {
                page.close();
                return away != null
                    ? broken("its url " + leadsAway(away.target()))
                    : unloaded(Objects.requireNonNull(failure));
              }
              return form(page).thenCompose(found -> submit(found, page));
            });
  }

  private CompletableFuture<Boolean> unloaded(FetchFailure failure) {
    return failure.retry() || failure.byProxy()
        ? failedFuture(new FetchException(failure))
        : broken("its url does not load, as " + failure.message());
  }

  private CompletableFuture<Boolean> submit(Found found, Response page) {
    if (!(found instanceof Found.Onward form)) {
      FetchFailure failure = page.failure();
      return failure != null
          ? unloaded(failure)
          : broken(
              found instanceof Found.Miss
                  ? "its form cannot be sent; check that form selects a form or its button, with an HTTP or HTTPS action"
                  : "the page at its url has no such form; check url and form. A form that a script builds cannot be used");
    } else if (!mayGoTo(form.link().url())) {
      return broken("its form " + leadsAway(form.link().url()));
    }
    Objects.requireNonNull(call.session()).sentPasswords(passwords(form.link()));
    account.formSentTo(redacted(form.link().url()));
    work.meters().loginSent();
    return visit(form.link().url(), form.link().request(), page.url())
        .thenCompose(last -> pastRateLimit(last, LANDING_RETRIES))
        .thenCompose(this::landed)
        .exceptionallyCompose(this::afterUnreadLanding)
        .whenComplete(
            (in, thrown) -> {
              FetchFailure failure = FetchException.failureOf(thrown);
              if (Boolean.FALSE.equals(in)) {
                account.refused(
                    "no page matches loggedIn after its form was sent; check the values of submit, loggedIn, and that robots.txt allows the form",
                    true);
              } else if (failure != null
                  && !failure.byProxy()
                  && failure.blame() != FetchFailure.Blame.WEIR) {
                account.refused(
                    "its form was sent, but " + call.secrets().redactor().of(failure.message()),
                    failure.blame() == FetchFailure.Blame.PAGE);
              } else if (failure == null
                  && thrown != null
                  && !call.caller().turns().isCancelled()) {
                account.refused("its form was sent, but Weir failed on the answer", false);
              }
            });
  }

  /** Where the form has no password input, any value after the user's name may be one. */
  private List<String> passwords(Link form) {
    List<String> marked = PageSecrets.passwords(form);
    Collection<String> given = account.login.fields().values();
    return marked.isEmpty() ? given.stream().skip(given.size() > 1 ? 1 : 0).toList() : marked;
  }

  /** A URL that is kept for later sessions must not hold this one. */
  private Url redacted(Url url) {
    return call.secrets().redactor().of(url);
  }

  /** robots.txt often disallows the page after the form, which says nothing of the login. */
  private CompletableFuture<Boolean> afterUnreadLanding(Throwable thrown) {
    return PermanentFailure.of(thrown) != null ? isLoggedInElsewhere() : failedFuture(thrown);
  }

  /** The home page decides, and then the page that waits. */
  private CompletableFuture<Boolean> isLoggedInElsewhere() {
    return call.request().request().method().equals("GET") && mayGoTo(call.url())
        ? isLoggedInAtAny(root(), call.url())
        : isLoggedInAt(root());
  }

  /** Whether the page's session still holds, by the pages that are likeliest to show it. */
  CompletableFuture<Boolean> isStillLoggedIn() {
    return account.witness() == null
        ? isLoggedInAtAny(root(), account.login.url())
        : isLoggedInAtAny(account.home(), account.witness());
  }

  private Url root() {
    return Objects.requireNonNull(account.login.url().resolve("/"));
  }

  private CompletableFuture<Boolean> isLoggedInAtAny(@Nullable Url... urls) {
    CompletableFuture<Boolean> any = completedFuture(false);
    for (Url url : Stream.of(urls).filter(Objects::nonNull).distinct().toList()) {
      any = any.thenCompose(in -> in ? completedFuture(true) : isLoggedInAt(url));
    }
    return any;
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
    return visit(landing.url(), Request.GET, null)
        .thenCompose(again -> pastRateLimit(again, retries - 1));
  }

  /** The page after the form decides, if it matches or shows the form again. */
  private CompletableFuture<Boolean> landed(Fetched last) {
    Response landing = last.response();
    return judge(landing)
        .thenCompose(
            standing -> {
              if (standing == LoginPages.Standing.IN) {
                landing.close();
                if (!last.redirects().isEmpty()
                    && landing.request().request().method().equals("GET")) {
                  account.witnessed(redacted(landing.url()));
                }
                return completedFuture(true);
              }
              return form(landing)
                  .exceptionally(unreadable -> null)
                  .thenCompose(
                      again ->
                          again instanceof Found.Onward
                              ? completedFuture(false)
                              : isLoggedInElsewhere());
            });
  }

  /** Whether this page matches {@code loggedIn} in the page's session. */
  CompletableFuture<Boolean> isLoggedInAt(Url url) {
    return visit(url, Request.GET, null)
        .thenCompose(
            last ->
                judge(last.response())
                    .thenApply(
                        standing -> {
                          last.close();
                          if (standing == LoginPages.Standing.IN) {
                            account.witnessed(redacted(last.response().url()));
                          }
                          return standing == LoginPages.Standing.IN;
                        }))
        .exceptionallyCompose(
            thrown -> {
              FetchFailure failure = FetchException.failureOf(thrown);
              boolean lasting =
                  failure == null
                      ? PermanentFailure.of(thrown) != null
                      : !failure.retry() && !failure.byProxy();
              return lasting ? completedFuture(false) : failedFuture(thrown);
            });
  }

  /** Fails if the response is one that another try may not meet. */
  private CompletableFuture<LoginPages.Standing> judge(Response response) {
    FetchFailure failure = response.failure();
    if (failure != null && (failure.blame() != FetchFailure.Blame.PAGE || failure.byProxy())) {
      response.close();
      return failedFuture(new FetchException(failure));
    }
    return pages.judge(call, account.login, response);
  }

  private CompletableFuture<Found> form(Response page) {
    return pages
        .form(call.caller().site(page.url()), account.login, page)
        .whenComplete((found, thrown) -> page.close());
  }

  private CompletableFuture<Fetched> visit(Url url, Request request, @Nullable Url from) {
    Map<String, String> headers =
        OriginHeaders.ofOptions(work.settings(), call.caller().site(url), false);
    FetchRequest fetch =
        FetchRequest.of(
            url,
            request,
            Cookies.NONE,
            FetchRequest.Delivery.WHOLE,
            true,
            FetchRequest.Statuses.USUAL);
    if (from != null) {
      OriginHeaders.addReferrer(from.withoutCredentials(), null, fetch, headers);
    }
    Call login = call.prerequisite(Call.Purpose.LOGIN, fetch.with(request.withHeaders(headers)));
    return LoginRedirects.follow(login, chain, this::mayGoTo);
  }

  private boolean mayGoTo(Url url) {
    Site site = call.caller().site(url);
    return account.login.equals(site.login()) && !site.withholdsFrom(url);
  }

  private String leadsAway(Url target) {
    return account.login.equals(call.caller().site(target).login())
        ? "leads to plain HTTP, and secrets go over HTTPS only; add allowHttp: true to the site to allow that"
        : "leads to " + target.host() + ", and the login goes only to the hosts of its key";
  }

  private CompletableFuture<Boolean> broken(String why) {
    account.broken(call.secrets().redactor().of(why));
    return completedFuture(false);
  }
}

package dev.weir.page.login;

import dev.weir.document.HtmlReader;
import dev.weir.document.text.PageFormat;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.fetch.FetchException;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.http.Response;
import dev.weir.page.call.Call;
import dev.weir.page.call.PermanentFailure;
import dev.weir.page.site.Login;
import dev.weir.page.site.Site;
import dev.weir.recipe.extract.Extractor;
import dev.weir.recipe.extract.Found;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.value.Link;
import dev.weir.recipe.value.Page;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;

/** Reads the pages of a site with a login. Parsing may block, so it runs on other threads. */
final class LoginPages {
  /** What a response says of its session. */
  enum Standing {
    IN,
    OUT,
    /** It redirects to another host, which may be where the site signs its users in. */
    AWAY,
    /** It is a binary file or has no body, or has failed for another cause. */
    UNKNOWN,
    /** It is of a format that {@code loggedIn} has no test for. A stranger may get such too. */
    UNTESTED,
    /** It is to be tested, but is still arriving and so cannot be read twice. */
    TOO_LARGE
  }

  /** Sites say "not logged in" with each of these. */
  private static final Set<Integer> DENIALS = Set.of(401, 403, 404);

  private static final Query ASKS_FOR_PASSWORD =
      Query.test(Json.object().put("css", "input[type=password]"), "");

  private final Extractor extractor;
  private final Executor threads;

  LoginPages(Duration deadline, Executor threads) {
    this.extractor = new Extractor(deadline, HtmlReader::read);
    this.threads = threads;
  }

  /**
   * Leaves the response open, unless it fails, as it does for a page that {@code blockedIf}
   * matches.
   */
  CompletableFuture<Standing> judge(Call call, Login login, Response response) {
    Response.Redirect redirect = response.redirect();
    FetchFailure failure = response.failure();
    if (redirect != null) {
      return CompletableFuture.completedFuture(
          Account.isAt(login.url(), redirect.target()) ? Standing.OUT : Standing.AWAY);
    } else if (failure == null
        ? response.isSkipped()
            || response.status() == 204
            || response.request().request().method().equals("HEAD")
        : failure.reason() != Reason.HTTP_STATUS || !DENIALS.contains(response.status())) {
      return CompletableFuture.completedFuture(Standing.UNKNOWN);
    }
    return read(
        response,
        () -> {
          Standing unread =
              DENIALS.contains(response.status()) && response.status() != 404
                  ? Standing.OUT
                  : Standing.UNTESTED;
          try {
            byte[] head = response.body().head();
            PageFormat look = PageFormat.of(null, head);
            boolean isHtml = PageFormat.isSurelyHtml(response.contentType(), head);
            if (isHtml && login.givesToken() && isRendered(call)) {
              return unread == Standing.OUT ? unread : Standing.UNKNOWN; // Its DOM is tested later.
            } else if (isHtml && login.testsHtml()) {
              return test(call, login, response, true);
            } else if (look == PageFormat.JSON && login.testsJson()) {
              return test(call, login, response, false);
            } else if (isHtml
                && unread != Standing.OUT
                && !login.givesToken()
                && test(call, login, response, true) == Standing.OUT) {
              return Standing.OUT;
            }
            return look == PageFormat.BINARY && unread != Standing.OUT ? Standing.UNKNOWN : unread;
          } catch (IOException e) {
            if (failure == null) {
              throw e;
            }
            // The long body of an error is not kept.
            return PageFormat.of(response.contentType(), new byte[0]) == PageFormat.HTML
                ? Standing.OUT
                : unread;
          }
        });
  }

  private static boolean isRendered(Call call) {
    return call.purpose() != Call.Purpose.LOGIN
        && Query.of(call.caller().link().query()).render(call.site().render()).on();
  }

  private Standing test(Call call, Login login, Response response, boolean isHtml)
      throws IOException {
    if (!response.body().complete()) {
      return Standing.TOO_LARGE;
    }
    Page page =
        new Page(call.caller().link(), response.url(), call.site().typeOf(response.contentType()));
    byte[] bytes = response.body().bytes();
    if (isHtml
        ? showsLoggedIn(login, page, bytes)
        : extractor.matches(Objects.requireNonNull(login.loggedIn()), page, bytes)) {
      return Standing.IN;
    }
    extractor.blockedIf(call.site().blockedIf()).checkRefusal(page, bytes);
    return Standing.OUT;
  }

  /** What a step of the login's recipe finds in its response. */
  CompletableFuture<Found> run(Site site, Link step, Response response) {
    return read(
        response,
        () -> {
          Page page =
              new Page(
                  step,
                  response.url(),
                  site.typeOf(response.contentType()),
                  response.status(),
                  response.headers()::getAll,
                  null,
                  null);
          return run(site, page, response.body().bytes());
        });
  }

  /** The same on the caller's thread. It throws a {@link Fault} if the page gives nothing. */
  Found run(Site site, Page page, byte[] bytes) {
    List<Found> found = new ArrayList<>();
    try {
      extractor.blockedIf(site.blockedIf()).run(page, bytes, found::add);
    } catch (Fault fault) {
      // A parser's message quotes the page, which may hold a token that nothing knows of yet.
      throw fault.reason() == Reason.CHALLENGE
          ? fault
          : new Fault(
              fault.reason(),
              "the login's query does not suit its answer, which is " + PageFormat.describe(bytes));
    }
    return found.stream().filter(one -> !(one instanceof Found.Doubt)).findFirst().orElseThrow();
  }

  /**
   * Whether an HTML page is a logged-in one. With no test for that, any is that asks for no
   * password.
   */
  boolean showsLoggedIn(Login login, Page page, byte[] bytes) {
    return login.testsHtml()
        ? extractor.matches(Objects.requireNonNull(login.loggedIn()), page, bytes)
        : !extractor.matches(ASKS_FOR_PASSWORD, page, bytes);
  }

  private <T> CompletableFuture<T> read(Response response, Callable<T> reading) {
    return CompletableFuture.supplyAsync(
        () -> {
          try {
            return reading.call();
          } catch (Fault fault) {
            response.close();
            throw fault.reason() == Reason.CHALLENGE
                ? new CompletionException(
                    new FetchException(response.challenge(fault.getMessage())))
                : new PermanentFailure(
                    fault.reason(), fault.getMessage(), response.status(), false);
          } catch (Exception e) {
            response.close();
            throw new CompletionException(e);
          }
        },
        threads);
  }
}

package dev.weir.page.login;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.weir.fetch.FetchException;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.http.Response;
import dev.weir.page.call.Fetched;
import dev.weir.page.call.PageSecrets;
import dev.weir.page.call.PermanentFailure;
import dev.weir.page.login.LoginPages.Standing;
import dev.weir.page.site.Login;
import dev.weir.recipe.extract.Found;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.value.Link;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Judges by the last page of a login, which is not rendered, whether the site has accepted it. */
final class LoginLanding {
  static final String STILL_ASKS =
      "the site still asks for a password after it was sent; check the password, or give loggedIn";

  private final SessionCheck check;
  private final Account account;
  private final Login login;
  private final Link step;
  private final @Nullable Link previous;
  private final Consumer<@Nullable Found> takeTokens;

  /** {@code takeTokens} gets the recipe's answer, or null if nothing needs that. */
  LoginLanding(
      SessionCheck check,
      Link step,
      @Nullable Link previous,
      Consumer<@Nullable Found> takeTokens) {
    this.check = check;
    account = check.account();
    login = account.login;
    this.step = step;
    this.previous = previous;
    this.takeTokens = takeTokens;
  }

  /** How messages say that the password has left. */
  static String sent(Login login) {
    return login.fields().isEmpty() ? "it was sent" : "its form was sent";
  }

  /** It fails with {@link LoginFailed} if the site has refused. */
  CompletableFuture<Void> judge(CompletableFuture<Fetched> answer) {
    return answer.thenCompose(this::land).exceptionallyCompose(this::afterUnreadLanding);
  }

  boolean needsAnswer() {
    return !login.headers().isEmpty() || Query.of(step.query()).checksPage();
  }

  /** The last page gives the tokens, and then has to show that they work. */
  private CompletableFuture<Void> land(Fetched last) {
    Response landing = last.response();
    FetchFailure failure = landing.failure();
    if (failure != null && (failure.blame() != FetchFailure.Blame.PAGE || failure.byProxy())) {
      landing.close();
      return failedFuture(new FetchException(failure));
    } else if (failure != null && (needsAnswer() || login.loggedIn() == null)) {
      landing.close();
      return failedFuture(
          new LoginFailed(sent(login) + ", but " + failure.message() + "; check the password"));
    }
    CompletableFuture<@Nullable Found> answer =
        needsAnswer()
            ? check
                .pages()
                .run(check.requests().site(landing.url()), step, landing)
                .thenApply(found -> found)
            : completedFuture(null);
    return answer
        .thenAccept(takeTokens)
        .thenCompose(taken -> account.hasTests() ? matchesLoggedIn(last) : seemsLoggedIn(last))
        .whenComplete((in, thrown) -> landing.close())
        .thenAccept(this::require);
  }

  private void require(boolean in) {
    if (!in) {
      throw new LoginFailed(
          account.hasTests()
              ? "no page matches loggedIn after "
                  + sent(login)
                  + "; check the values of submit, loggedIn, and that robots.txt allows the form"
              : STILL_ASKS);
    }
  }

  /** robots.txt often disallows the page after the form, which says nothing of the login. */
  private CompletableFuture<Void> afterUnreadLanding(Throwable thrown) {
    PermanentFailure refusal = PermanentFailure.of(thrown);
    if (refusal == null) {
      return failedFuture(thrown);
    }
    return needsAnswer() || !account.hasTests()
        ? failedFuture(new LoginFailed("its last page cannot be read: " + refusal.getMessage()))
        : check.isLoggedInElsewhere().thenAccept(this::require);
  }

  /** The page after the form decides, if it matches or shows the form again. */
  private CompletableFuture<Boolean> matchesLoggedIn(Fetched last) {
    Response landing = last.response();
    return check
        .judge(landing)
        .thenCompose(
            standing -> {
              if (standing != Standing.IN) {
                return asksAgain(landing)
                    .thenCompose(
                        asks -> asks ? completedFuture(false) : check.isLoggedInElsewhere());
              } else if (!last.redirects().isEmpty()
                  && landing.request().request().method().equals("GET")) {
                account.witnessed(check.requests().redacted(landing.url()));
              }
              return completedFuture(true);
            });
  }

  /**
   * With no test, a token is proof enough. Else the page must ask for no password, and not be the
   * first step again.
   */
  private CompletableFuture<Boolean> seemsLoggedIn(Fetched last) {
    Response landing = last.response();
    boolean isBack = !last.redirects().isEmpty() && Account.isAt(login.url(), landing.url());
    if (!login.headers().isEmpty()) {
      return completedFuture(true);
    }
    return check
        .judge(landing)
        .thenCompose(
            standing ->
                standing == Standing.OUT || !isBack
                    ? completedFuture(standing != Standing.OUT)
                    : check
                        .find(login.firstStep(), landing)
                        .handle((found, unreadable) -> !(found instanceof Found.Onward)));
  }

  /** Whether the page has the form that has just been sent. It closes the response. */
  private CompletableFuture<Boolean> asksAgain(Response landing) {
    if (previous == null) {
      landing.close();
      return completedFuture(false);
    }
    return check
        .find(previous, landing)
        .handle(
            (found, unreadable) ->
                found instanceof Found.Onward onward
                    && (!login.fields().isEmpty()
                        || !PageSecrets.passwords(onward.link()).isEmpty()));
  }
}

package dev.weir.page.chain;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.weir.event.Reason;
import dev.weir.fetch.http.FetchRequest;
import dev.weir.page.call.Call;
import dev.weir.page.call.Chain;
import dev.weir.page.call.Fetched;
import dev.weir.page.call.Interceptor;
import dev.weir.page.call.PageSecrets;
import dev.weir.page.call.PermanentFailure;
import dev.weir.url.Url;
import java.util.concurrent.CompletableFuture;

/**
 * Puts back the secrets that a {@link Redactor} has taken out of a link or a form, if its host may
 * have them. It comes after the login, so a link gets the session of this moment.
 */
public final class RestoreSecrets implements Interceptor {
  @Override
  public CompletableFuture<Fetched> intercept(Call call, Chain next) {
    PageSecrets secrets = call.secrets();
    FetchRequest request = call.request();
    String missing = secrets.missingFrom(request.request(), request.url()).orElse(null);
    if (missing != null) {
      // Without it, the request would be for another page.
      String message =
          "is not loaded: its link or form holds the secret of %s, which may not go to %s"
              .formatted(missing, request.url().origin());
      return failedFuture(new PermanentFailure(Reason.CHECK_FAILED, message));
    }
    Url url = secrets.whole(request.url());
    return next.proceed(
        call.with(
            request.with(url, secrets.whole(request.request(), request.url()), request.cookies())));
  }
}

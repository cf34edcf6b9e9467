package dev.weir.page;

import dev.weir.event.Reason;
import dev.weir.fetch.http.FetchRequest;
import dev.weir.fetch.http.Response;
import java.util.concurrent.CompletableFuture;

/**
 * Puts back the secrets that a {@link Redactor} has taken out of a link or a form, if its host may
 * have them. It comes after {@link Logins}, so a link gets the session of this moment.
 */
final class Refill implements Interceptor {
  @Override
  public CompletableFuture<Response> intercept(FetchRequest request, Chain chain) {
    PageSecrets secrets = chain.page().secrets;
    String missing = secrets.missingFrom(request.request(), request.url()).orElse(null);
    if (missing != null) {
      // Without it, the request would be for another page.
      String message =
          "is not loaded: its link or form holds the secret of %s, which may not go to %s"
              .formatted(missing, request.url().origin());
      return CompletableFuture.failedFuture(new PageLoad.Refusal(Reason.CHECK_FAILED, message, 0));
    }
    return chain.proceed(
        request.with(
            secrets.whole(request.url()),
            secrets.whole(request.request(), request.url()),
            request.cookies()));
  }
}

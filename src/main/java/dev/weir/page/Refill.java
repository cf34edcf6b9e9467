package dev.weir.page;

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
    return chain.proceed(
        request.with(
            secrets.whole(request.url()),
            secrets.whole(request.request(), request.url()),
            request.cookies()));
  }
}

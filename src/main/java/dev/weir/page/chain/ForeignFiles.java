package dev.weir.page.chain;

import dev.weir.event.Reason;
import dev.weir.page.call.Call;
import dev.weir.page.call.Chain;
import dev.weir.page.call.Fetched;
import dev.weir.page.call.Interceptor;
import dev.weir.page.call.PermanentFailure;
import dev.weir.stage.job.Job;
import dev.weir.url.CanonicalUrl;
import java.util.concurrent.CompletableFuture;

/** Keeps a page in the editor from having a file loaded with the credentials of another site. */
public final class ForeignFiles implements Interceptor {
  @Override
  public CompletableFuture<Fetched> intercept(Call call, Chain next) {
    String namedBy = Job.copyHeader(call.caller().job().headers());
    if (namedBy == null
        || namedBy.isEmpty()
        || !(call.site().hasCredentials() || call.site().login() != null)
        || namedBy.equals(CanonicalUrl.domain(call.url()))) {
      return next.proceed(call);
    }
    return CompletableFuture.failedFuture(
        new PermanentFailure(
            Reason.CHECK_FAILED,
            call.url().host() + " gets your credentials, which only its own pages may use"));
  }
}

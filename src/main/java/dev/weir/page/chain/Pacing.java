package dev.weir.page.chain;

import dev.weir.event.Reason;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.http.Response;
import dev.weir.page.call.Call;
import dev.weir.page.call.Chain;
import dev.weir.page.call.Fetched;
import dev.weir.page.call.Interceptor;
import dev.weir.stage.frontier.pace.Dispatcher;
import dev.weir.stage.frontier.pace.HostPace;
import dev.weir.stage.frontier.pace.HostScheduler;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Holds each request until its host may have one, and lets the host's pace follow from the answer.
 */
public record Pacing(Dispatcher dispatcher) implements Interceptor {

  @Override
  public CompletableFuture<Fetched> intercept(Call call, Chain next) {
    Chain learning =
        inTurn ->
            next.proceed(inTurn)
                .whenComplete(
                    (fetched, thrown) -> {
                      Response response = fetched == null ? null : fetched.response();
                      learn(call, response, Response.failureOf(response, thrown));
                    });
    return call.caller().turns().inSlot(call, learning, failure -> learn(call, null, failure));
  }

  private void learn(Call call, @Nullable Response response, @Nullable FetchFailure failure) {
    // The host has complained even if the query accepts that status.
    int status = response != null ? response.status() : failure != null ? failure.status() : 0;
    HostPace<Runnable> host = call.caller().turns().host();
    HostScheduler<Runnable> scheduler = dispatcher.scheduler();
    if (status == 429 || status == 503) {
      scheduler.slowDown(host, response != null ? response.retryAfter() : null);
    } else if (call.purpose().isPartOfPage()) {
      return; // Only its pages tell how well a host is.
    } else if (response != null) {
      scheduler.recover(host);
    } else if (failure != null && failure.reason() == Reason.TIMEOUT) {
      scheduler.timedOut(host);
    } else if (failure != null && status != 0 && failure.blame() == FetchFailure.Blame.PAGE) {
      scheduler.responsive(host);
      scheduler.recover(host);
    } else if (failure != null && status == 0 && neverLeft(failure)) {
      scheduler.refund(host);
    }
  }

  private static boolean neverLeft(FetchFailure failure) {
    return (failure.blame() == FetchFailure.Blame.WEIR && !failure.isOfDisk())
        || failure.reason() == Reason.BLOCKED_ADDRESS;
  }
}

package dev.weir.page;

import dev.weir.event.Reason;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.http.FetchRequest;
import dev.weir.fetch.http.Response;
import dev.weir.stage.frontier.pace.Dispatcher;
import dev.weir.stage.frontier.pace.HostPace;
import dev.weir.stage.frontier.pace.HostScheduler;
import dev.weir.stage.frontier.pace.LanePace;
import dev.weir.stage.frontier.pace.Slot;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Holds each request until its host may have one, and lets the host's pace follow from the answer.
 * This is the only class that takes or frees a slot.
 *
 * @param broken told if a slot can never be freed
 */
@SuppressWarnings("FutureReturnValueIgnored") // What goes wrong in the callbacks goes to broken.
record Pacing(Dispatcher dispatcher, Consumer<Throwable> broken) implements Interceptor {
  @Override
  public CompletableFuture<Response> intercept(FetchRequest request, Chain chain) {
    PageLoad page = chain.page();
    return withSlot(
        page,
        slot -> {
          boolean delayed = dispatcher.ask(scheduler -> scheduler.connecting(slot));
          page.onSent = delayed ? () -> change(scheduler -> scheduler.sent(slot)) : () -> {};
          return chain
              .proceed(request)
              .whenComplete(
                  (response, thrown) ->
                      learn(page, response, Response.failureOf(response, thrown)));
        });
  }

  /**
   * Waits for a slot, and sends nothing.
   *
   * @param counts whether the host's delay should start over, as after a request
   */
  CompletableFuture<Void> takeTurn(PageLoad page, boolean counts) {
    return withSlot(
        page,
        slot -> {
          if (!counts) {
            dispatcher.tell(scheduler -> scheduler.refund(slot.host()));
          }
          return CompletableFuture.completedFuture(null);
        });
  }

  private <T> CompletableFuture<T> withSlot(
      PageLoad page, Function<Slot<Runnable>, CompletableFuture<T>> work) {
    HostPace<Runnable> host = page.active.host();
    Duration wait = page.nextWait;
    page.nextWait = Duration.ZERO;
    CompletableFuture<Boolean> granted = page.idle();
    Runnable grant = () -> granted.complete(true);
    LanePace<Runnable> lane = page.active.lane();
    Slot<Runnable> slot =
        dispatcher.ask(
            s ->
                page.isResource()
                    ? s.addResource(host, grant)
                    : wait == null
                        ? s.add(host, lane, grant)
                        : s.addFirst(host, lane, grant, wait));
    CompletableFuture<T> result = new CompletableFuture<>();
    granted
        .thenCompose(
            now -> {
              page.slot = slot;
              return work.apply(slot);
            })
        .whenComplete(
            (value, thrown) -> {
              // The earlier interceptors act first: a redirect or a pause must be in place
              // before the host's next request starts.
              if (thrown == null) {
                result.complete(value);
              } else {
                result.completeExceptionally(thrown);
              }
              if (value instanceof Response response && !response.body().complete()) {
                response
                    .body()
                    .closed()
                    .thenAccept(
                        failure -> {
                          learn(page, null, failure);
                          free(slot);
                        });
              } else {
                free(slot);
              }
            });
    dispatcher.startReady();
    return result;
  }

  /**
   * Frees a slot: when its response has arrived whole, its request has failed or its page is
   * cancelled; or, for a body that is read while it arrives, when that body is closed.
   */
  private void free(Slot<Runnable> slot) {
    change(scheduler -> scheduler.release(slot));
  }

  private void learn(PageLoad page, @Nullable Response response, @Nullable FetchFailure failure) {
    // The host has complained even if the query accepts that status.
    int status = response != null ? response.status() : failure != null ? failure.status() : 0;
    HostPace<Runnable> host = page.active.host();
    dispatcher.tell(
        scheduler -> {
          if (status == 429 || status == 503) {
            scheduler.slowDown(host, response != null ? response.retryAfter() : null);
          } else if (page.isResource()) {
            return; // Only its pages tell how well a host is.
          } else if (response != null) {
            scheduler.recover(host);
          } else if (failure != null && failure.reason() == Reason.TIMEOUT) {
            scheduler.timedOut(host);
          } else if (failure != null
              && failure.status() != 0
              && failure.blame() == FetchFailure.Blame.PAGE) {
            scheduler.responsive(host);
            scheduler.recover(host);
          } else if (failure != null
              && failure.status() == 0
              && ((failure.blame() == FetchFailure.Blame.WEIR && !Retries.isUnstored(failure))
                  || failure.reason() == Reason.BLOCKED_ADDRESS)) {
            scheduler.refund(host);
          }
        });
  }

  private void change(Consumer<HostScheduler<Runnable>> change) {
    try {
      dispatcher.tell(change);
      dispatcher.startReady();
    } catch (Throwable e) {
      broken.accept(e);
    }
  }
}

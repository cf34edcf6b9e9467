package dev.weir.page.call;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.http.Response;
import dev.weir.page.runtime.WorkContext;
import dev.weir.stage.frontier.pace.Dispatcher;
import dev.weir.stage.frontier.pace.HostPace;
import dev.weir.stage.frontier.pace.HostScheduler;
import dev.weir.stage.frontier.pace.Slot;
import dev.weir.stage.frontier.queue.ActiveTask;
import dev.weir.stage.job.PageTask;
import java.time.Duration;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gets one page its turns at its host. A turn is a slot of the host's scheduler, and this is the
 * only class that takes or frees one. Every wait of the page goes through here, so that the queue
 * can end it, to cancel the page or to move it out of memory. Only one thread works on a page at a
 * time.
 */
@SuppressWarnings(
    "FutureReturnValueIgnored") // What goes wrong in the callbacks stops the instance.
public final class Turns {
  private final ActiveTask active;
  private final WorkContext work;
  private final Dispatcher dispatcher;
  private final HostScheduler<Runnable> scheduler;

  /** What the queue may store in the page's place while it is idle; null if it must stay. */
  private @Nullable PageTask resumeAs;

  private boolean pinned;
  private boolean alone;

  /** The wait before the next request, which then goes first; null to join the end of the line. */
  private @Nullable Duration nextWait;

  private @Nullable Slot<Runnable> latest;
  private @Nullable Response held;

  public Turns(ActiveTask active, WorkContext work) {
    this.active = active;
    this.work = work;
    dispatcher = work.dispatcher();
    scheduler = dispatcher.scheduler();
  }

  /**
   * The turns of a request that the page makes beside others, to any host. It must be {@link
   * #close}d.
   */
  public Turns forRequestTo(String host) {
    return new Turns(active.part(scheduler.open(host)), work);
  }

  /** Ends the turns that {@link #forRequestTo} gave. */
  public void close() {
    release();
    scheduler.close(host());
  }

  public HostPace<Runnable> host() {
    return active.host();
  }

  public boolean isHostDown() {
    return scheduler.ask(host(), pace -> pace.breaker().isOpen());
  }

  /** Whether a user has paused this host, and it is not the page's own. */
  public boolean isPausedElsewhere(String host) {
    return active.isPausedElsewhere(host);
  }

  public boolean isCancelled() {
    return active.isCancelled();
  }

  /** Blocks while Kafka is behind. */
  public void awaitRoom() {
    active.awaitRoom();
  }

  public void cancel() {
    active.cancel();
  }

  /** Says how the page stands now. */
  public void standsAt(PageTask task) {
    // A streamed file's progress could be stored before the items that it counts.
    resumeAs = task.checkpoint() == null ? task : null;
    alone = task.outages() > 0;
  }

  /** Keeps the page in memory, since it is in the middle of something that its task cannot hold. */
  public void pin() {
    pinned = true;
  }

  /** A future for a wait in which nothing is under way, so that the page may leave memory. */
  public <T> CompletableFuture<T> idle() {
    return active.waitFor(pinned ? null : resumeAs);
  }

  /** A future for a wait in which a request is under way. */
  public <T> CompletableFuture<T> busy() {
    return active.waitFor(null);
  }

  /** Sees to it that the response is closed if the page is cancelled or ends. */
  public void hold(Response response) {
    held = response;
    busy().whenComplete((none, cancelled) -> response.close());
  }

  /** Closes the latest response. A body that is still arriving holds its slot until then. */
  public void release() {
    if (held != null) {
      held.close();
    }
  }

  /** The page's next turn comes after this wait, and then before the host's other pages. */
  public void goFirstAfter(Duration wait) {
    nextWait = wait;
  }

  /** The page's next turn comes after those of the pages that wait now. */
  public void goLast() {
    nextWait = null;
  }

  /** Has the queue store its host's pace, which has changed. */
  public void paceChanged() {
    active.paceChanged();
  }

  /** When the page's latest turn began, if it has had one. */
  public OptionalLong startedAt() {
    return latest == null ? OptionalLong.empty() : OptionalLong.of(latest.startedAt());
  }

  /** Waits until a request could start, and then goes on. That request goes first at its host. */
  public <T> CompletableFuture<T> atTurn(Supplier<CompletableFuture<T>> then) {
    return withSlot(
            false,
            () -> {
              scheduler.refund(host());
              return completedFuture(then.get());
            },
            noBody -> {})
        .thenCompose(outcome -> outcome);
  }

  /** Fails at the host's pace, so that a long queue is not used up in a moment. */
  public CompletableFuture<Fetched> refuseInTurn(PermanentFailure refusal) {
    return withSlot(false, () -> failedFuture(refusal), noBody -> {});
  }

  /**
   * Sends one request in a slot of the host. The slot is freed when the response has arrived whole,
   * the request has failed or the page is cancelled. A body that is read while it arrives keeps the
   * slot until it is closed.
   *
   * @param bodyClosed told before that how the reading of such a body has failed, or null
   */
  public CompletableFuture<Fetched> inSlot(
      Call call, Chain chain, Consumer<@Nullable FetchFailure> bodyClosed) {
    return withSlot(call.purpose().isPartOfPage(), () -> chain.proceed(call), bodyClosed);
  }

  /** Call it as the request begins. Run the result once the request is on the wire. */
  public Runnable connecting() {
    Slot<Runnable> slot = Objects.requireNonNull(latest);
    boolean delayed = scheduler.connecting(slot);
    return delayed ? () -> change(() -> scheduler.sent(slot)) : () -> {};
  }

  private <T> CompletableFuture<T> withSlot(
      boolean partOfPage,
      Supplier<CompletableFuture<T>> job,
      Consumer<@Nullable FetchFailure> bodyClosed) {
    CompletableFuture<Boolean> granted = idle();
    Slot<Runnable> slot = joinLine(partOfPage, () -> granted.complete(true));
    CompletableFuture<T> result = new CompletableFuture<>();
    granted
        .thenCompose(
            now -> {
              latest = slot;
              return job.get();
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
              if (value instanceof Fetched fetched && !fetched.response().body().complete()) {
                change(() -> scheduler.streaming(slot));
                fetched.response().body().closed().thenAccept(bodyClosed).thenRun(() -> free(slot));
              } else {
                free(slot);
              }
            });
    dispatcher.startReady();
    return result;
  }

  private Slot<Runnable> joinLine(boolean partOfPage, Runnable grant) {
    Duration wait = nextWait;
    nextWait = Duration.ZERO;
    return scheduler.ask(
        host(),
        pace -> {
          if (partOfPage) {
            return scheduler.addResource(host(), grant);
          }
          Slot<Runnable> slot =
              wait == null
                  ? scheduler.add(host(), active.lane(), grant)
                  : scheduler.addFirst(host(), active.lane(), grant, wait);
          if (alone) {
            slot.runAlone();
          }
          return slot;
        });
  }

  private void free(Slot<Runnable> slot) {
    change(() -> scheduler.release(slot));
  }

  private void change(Runnable change) {
    try {
      change.run();
      dispatcher.startReady();
    } catch (Throwable e) {
      work.fail(e);
    }
  }
}

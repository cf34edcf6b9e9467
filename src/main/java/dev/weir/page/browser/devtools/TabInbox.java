package dev.weir.page.browser.devtools;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/**
 * The events of one tab, and every way to wait for them. The tab's thread handles them while it
 * waits, so the state of a page needs no locks. Any wait throws if the page's time is over, the
 * page is cancelled, or the browser has ended.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A reply's listener only wakes the tab's thread.
public final class TabInbox {
  /** How soon a cancel, or the browser's death, is noticed. */
  private static final long CHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private static final int MOST_WAITING_EVENTS = 20_000;

  private final DevTools browser;
  private final BlockingQueue<Runnable> inbox = new LinkedBlockingQueue<>();

  private long deadline;

  private BooleanSupplier cancelled = () -> false;

  private volatile boolean flooded;

  /** The time for the page is over. */
  public static final class TimedOut extends RuntimeException {
    TimedOut() {
      super(null, null, false, false);
    }
  }

  TabInbox(DevTools browser) {
    this.browser = browser;
  }

  /** Starts the time of a page. */
  void begin(Duration timeout, BooleanSupplier isCancelled) {
    deadline = System.nanoTime() + timeout.toNanos();
    cancelled = isCancelled;
  }

  /** As {@link #post}, for an event of the browser. A page that sends too many of them fails. */
  void offer(Runnable event) {
    flooded = flooded || inbox.size() > MOST_WAITING_EVENTS;
    if (!flooded) {
      post(event);
    }
  }

  /** Handles events until the condition holds. */
  void waitUntil(BooleanSupplier condition) {
    while (!condition.getAsBoolean()) {
      handleEvents(deadline);
    }
  }

  /** Has the tab's own thread run this. For any thread. */
  public void post(Runnable job) {
    inbox.add(job);
  }

  /** Handles events while the condition holds, but no longer than this. */
  public void waitWhile(BooleanSupplier condition, Duration longest) {
    long end = System.nanoTime() + longest.toNanos();
    while (condition.getAsBoolean() && System.nanoTime() < end) {
      handleEvents(end);
    }
  }

  /** The time until the page's timeout. */
  public Duration timeLeft() {
    return Duration.ofNanos(deadline - System.nanoTime());
  }

  /** Returns once the events that came before the reply are handled too. */
  JsonNode await(CompletableFuture<JsonNode> reply) {
    AtomicBoolean reached = new AtomicBoolean();
    reply.whenComplete((result, thrown) -> post(() -> reached.set(true)));
    waitUntil(reached::get);
    try {
      return reply.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  private void handleEvents(long until) {
    long now = System.nanoTime();
    if (cancelled.getAsBoolean()) {
      throw new CancellationException();
    } else if (browser.hasEnded()) {
      throw DevTools.died();
    } else if (flooded) {
      throw RenderException.permanent("the page starts requests faster than they can be refused");
    } else if (now >= deadline) {
      throw new TimedOut();
    }
    try {
      Runnable job =
          inbox.poll(Math.min(CHECK_NANOS, Math.min(until, deadline) - now), TimeUnit.NANOSECONDS);
      if (job != null) {
        job.run();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException();
    }
  }
}

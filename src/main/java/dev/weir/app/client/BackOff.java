package dev.weir.app.client;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Waits between tries, twice as long each time. For one thread. */
final class BackOff {
  private static final Duration FIRST = Duration.ofMillis(500);
  private static final Duration LONGEST = Duration.ofSeconds(30);

  private Duration next = FIRST;

  /** Waits at least so long, and says whether {@code stop} has cut that short. */
  boolean waitFor(Duration least, Future<?> stop) {
    Duration wait = Collections.max(List.of(next, least));
    next = Collections.min(List.of(next.multipliedBy(2), LONGEST));
    try {
      stop.get(wait.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      return false;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException | CancellationException e) {
      // However it has ended, it is done.
    }
    return true;
  }

  void reset() {
    next = FIRST;
  }
}

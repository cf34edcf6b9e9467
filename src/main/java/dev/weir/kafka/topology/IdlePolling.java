package dev.weir.kafka.topology;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Chooses how long the stream thread waits in each poll. A Kafka record ends the wait, but a
 * finished page cannot, so polls must be short while work flows. Short polls all the time would
 * cost a twentieth of a core. Each poll therefore lasts a tenth of the time since anything last
 * happened, up to 250 ms.
 */
final class IdlePolling {
  private static final Duration LONGEST = Duration.ofMillis(250);
  private static final Duration STEP = Duration.ofMillis(2);

  /** For the stream thread alone. */
  private long activeAt = System.nanoTime();

  private boolean fetching;

  /** Something happened, so more may follow. */
  void markActive() {
    activeAt = System.nanoTime();
  }

  /** How long the consumer should wait for records; null if it should not even ask for any yet. */
  @Nullable Duration pollFor(Duration asked, Consumer<?, ?> consumer) {
    long quiet = System.nanoTime() - activeAt;
    if (!fetching) {
      int paused = consumer.paused().size();
      boolean someRun = paused < consumer.assignment().size();
      // Tasks start one by one. A fetch for only the first would keep the others waiting until the
      // broker answers it, half a second later.
      if (someRun && paused > 0 && quiet < LONGEST.toNanos()) {
        LockSupport.parkNanos(STEP.toNanos());
        return null;
      }
      fetching = someRun;
    }
    if (asked.isZero()) {
      // Streams would spin for as long as a rebalance waits for another member.
      return quiet < LONGEST.toNanos() ? asked : STEP.multipliedBy(5);
    }
    long lull = fetching ? Math.min(LONGEST.toNanos(), quiet / 10) : 0;
    return Duration.ofNanos(Math.max(asked.toNanos(), lull));
  }
}

package dev.weir.work;

import dev.weir.event.Reason;
import dev.weir.fetch.Outcome;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A run of failures to load an origin's robots.txt. At first the host is paused, so that a short
 * outage costs few events. After that its events fail at the host's pace, so that a dead host does
 * not hold them for days, and the file is tried again now and then. Times are in nanoseconds.
 */
record RobotsOutage(Outcome.Failed failure, long since, long latest, int failures) {
  private static final Duration GRACE_IF_DOWN = Duration.ofSeconds(10);
  private static final Duration GRACE = Duration.ofMinutes(1);
  private static final Duration TRY_AGAIN = Duration.ofSeconds(10);

  static RobotsOutage after(@Nullable RobotsOutage before, Outcome.Failed failure, long now) {
    return before == null
        ? new RobotsOutage(failure, now, now, 1)
        : new RobotsOutage(failure, before.since, now, before.failures + 1);
  }

  Duration pause() {
    return pastGrace() ? Duration.ZERO : Duration.ofMillis(500L << Math.min(failures - 1, 2));
  }

  boolean givenUp(long now) {
    return pastGrace() && now - latest < TRY_AGAIN.toNanos();
  }

  private boolean pastGrace() {
    boolean down = failure.reason() == Reason.CONNECT || failure.reason() == Reason.DNS;
    return latest - since > (down ? GRACE_IF_DOWN : GRACE).toNanos();
  }
}

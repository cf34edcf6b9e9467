package dev.weir.kafka.topology;

import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * Decides when a stream thread commits. A commit makes answers visible, and costs milliseconds: so
 * it comes at once while the instance is quiet, at intervals under load, and not at all while
 * nothing changes. For one stream thread.
 *
 * <p>A low record count alone does not show that the instance is quiet, because slow commits let
 * few records through however many wait. An early commit therefore also requires that the thread
 * has run out of work since the last commit. The interval starts when a commit ends.
 */
final class CommitPolicy {
  private static final long BUSY_INTERVAL = Duration.ofMillis(200).toNanos();
  private static final long PERIOD = Duration.ofMillis(250).toNanos();

  /** Records in this period and the last, up to which the instance is quiet. */
  private static final int QUIET = 250;

  private final LongSupplier clock;
  private long lastCommit;
  private long lastChange;
  private long periodStart;
  private long changes;
  private int changesNow;
  private int changesBefore;
  private int changesSeen;
  private boolean pending;
  private boolean committing;
  private boolean caughtUp = true;

  CommitPolicy(LongSupplier nanos) {
    clock = nanos;
    lastCommit = nanos.getAsLong();
    lastChange = lastCommit;
    periodStart = lastCommit;
  }

  /** A record came in or went out. */
  void changed() {
    pending = true;
    changesNow++;
    changes++;
  }

  /** The cores cannot keep up, so the instance is not quiet however few records pass. */
  void saturated() {
    changesNow = Math.max(changesNow, QUIET + 1);
    lastChange = clock.getAsLong();
  }

  /** A table was written to. */
  void written() {
    pending = true;
  }

  /** Whether the stages must go on ticking. */
  boolean pending() {
    return pending || committing;
  }

  /** A pause in the load counts as quiet. */
  private boolean isDue() {
    long now = clock.getAsLong();
    if (changesNow != changesSeen) {
      lastChange = now;
    }
    if (now - periodStart > PERIOD) {
      changesBefore = now - periodStart > 2 * PERIOD ? 0 : changesNow;
      changesNow = 0;
      periodStart = now;
    }
    changesSeen = changesNow;
    boolean quiet = changesNow + changesBefore <= QUIET || now - lastChange > BUSY_INTERVAL / 8;
    return pending && !committing && ((quiet && caughtUp) || now - lastCommit >= BUSY_INTERVAL);
  }

  /** One stage's ticks. Between two of them, Streams runs its whole loop once, with any commit. */
  final class Ticks {
    private long seen = -1;
    private boolean asked;

    /** Whether to commit now; if so, the caller does. */
    boolean due() {
      end();
      caughtUp |= seen == changes;
      seen = changes;
      asked = isDue();
      if (asked) {
        pending = false;
        caughtUp = false;
        committing = true;
      }
      return asked;
    }

    /** The commit that this stage asked for, if any, is over. */
    void end() {
      if (asked) {
        asked = false;
        committing = false;
        lastCommit = clock.getAsLong();
      }
    }
  }
}

package dev.weir.topology;

import java.time.Duration;

/**
 * Decides when the stream thread commits. A commit makes answers visible, and costs milliseconds:
 * so it comes at once while the instance is quiet, at intervals under load, and not at all while
 * nothing changes. For the one stream thread.
 */
final class Commits {
  private static final long BUSY_INTERVAL = Duration.ofMillis(200).toNanos();
  private static final long PERIOD = Duration.ofMillis(250).toNanos();

  /** Records in this period and the last, up to which the instance is quiet. */
  private static final int QUIET = 250;

  private long lastCommit = System.nanoTime();
  private long lastChange = lastCommit;
  private long periodStart = lastCommit;
  private int changesNow;
  private int changesBefore;
  private int changesSeen;
  private boolean pending;

  /** A record came in or went out. */
  void changed() {
    pending = true;
    changesNow++;
  }

  boolean pending() {
    return pending;
  }

  /** Whether to commit now; if so, the caller does. A pause in the load counts as quiet. */
  boolean due() {
    long now = System.nanoTime();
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
    if (!pending || (!quiet && now - lastCommit < BUSY_INTERVAL)) {
      return false;
    }
    pending = false;
    lastCommit = now;
    return true;
  }
}

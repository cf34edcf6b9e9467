package dev.weir.stage.frontier.pace;

import java.time.Duration;

/**
 * Holds a host's requests back while they fail on Weir's own side, as when its name server is down
 * or its disk is full. Times are in nanoseconds. The {@link Dispatcher}'s lock guards it.
 */
public final class LocalFaults {
  private static final long SHORTEST_DISK_GAP = Duration.ofSeconds(1).toNanos();

  private long since = HostPace.NEVER;
  private long readyAt = HostPace.NEVER;
  private boolean ofDisk;

  /**
   * Returns how long the trouble has lasted.
   *
   * @param disk the host has answered, but the answer could not be stored
   */
  public Duration failed(long now, boolean disk) {
    since = lasts() ? since : now;
    ofDisk = disk;
    holdBack(now);
    return Duration.ofNanos(now - since);
  }

  /** The host has answered. That says nothing of the disk, which only {@link #end} can clear. */
  public void answered(long start) {
    if (ofDisk) {
      holdBack(start);
    } else {
      end();
    }
  }

  /** Returns whether there was trouble to end. */
  public boolean end() {
    boolean lasted = lasts();
    since = HostPace.NEVER;
    readyAt = HostPace.NEVER;
    ofDisk = false;
    return lasted;
  }

  /** Each try of a full disk costs the host a download, so there are fewer of those. */
  private void holdBack(long from) {
    long age = from - since;
    long gap = ofDisk ? Math.max(SHORTEST_DISK_GAP, Breaker.gap(4 * age)) : Breaker.gap(age);
    readyAt = Math.max(readyAt, from + gap);
  }

  boolean lasts() {
    return since != HostPace.NEVER;
  }

  long readyAt() {
    return readyAt;
  }
}

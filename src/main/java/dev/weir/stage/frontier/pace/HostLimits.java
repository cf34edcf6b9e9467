package dev.weir.stage.frontier.pace;

import java.time.Duration;

/**
 * What the settings allow one host at present. None of it is stored, so a setting that is taken
 * back stops counting at once.
 *
 * @param perHost requests in flight
 * @param delay between the starts of requests
 * @param obeysRobots whether a {@code Crawl-delay} counts
 */
public record HostLimits(int perHost, Duration delay, boolean obeysRobots) {
  /** The limits of all hosts under one version of the settings. Equal sources give equal limits. */
  public interface Source {
    HostLimits of(String host);
  }

  /** The least time between two requests. All three are in nanoseconds. */
  long gap(long crawlDelay, long slowdown) {
    return Math.max(Math.max(delay.toNanos(), obeysRobots ? crawlDelay : 0), slowdown);
  }

  /** Which of the three that {@link #gap} compares is the longest. */
  WaitReason whyGap(long crawlDelay, long slowdown) {
    long set = gap(crawlDelay, 0);
    return slowdown > set
        ? WaitReason.SLOWED
        : set > delay.toNanos() ? WaitReason.CRAWL_DELAY : WaitReason.DELAY;
  }
}

package dev.weir.stage.frontier.pace;

import java.time.Duration;

/**
 * The limits on an instance's request rate.
 *
 * @param concurrency requests in flight in all
 * @param perHost requests in flight to one host name
 * @param delay between the starts of requests to one host
 */
public record Politeness(int concurrency, int perHost, Duration delay)
    implements HostLimits.Source {
  /** The limits of a host that has no settings of its own. */
  @Override
  public HostLimits of(String host) {
    return new HostLimits(perHost, delay, true);
  }
}

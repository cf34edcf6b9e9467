package dev.weir.stage.frontier.pace;

/**
 * What a host's {@link Breaker} tells a page that has failed.
 *
 * @param pagesFailInARow the host's last three new pages, or more, have all failed
 */
public record HostHealth(Status status, boolean pagesFailInARow) {
  /** For a failure that cannot be part of an outage. */
  public static final HostHealth UP = new HostHealth(Status.UP, false);

  /** How the host stands, seen from the page's failed request. */
  public enum Status {
    /** It has answered since the page began to fail, or there is no way to check. */
    UP,
    /** It has not answered since the page began to fail, and a probe could tell if it is up. */
    SILENT,
    /** Its next request should be a probe. */
    PROBE_DUE,
    /** An outage began after the request had been sent, so the page may be its cause. */
    WENT_DOWN,
    /** The request was sent during an outage. */
    WAS_DOWN
  }
}

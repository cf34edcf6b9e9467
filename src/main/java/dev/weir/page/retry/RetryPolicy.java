package dev.weir.page.retry;

import dev.weir.fetch.FetchFailure;
import dev.weir.stage.frontier.pace.HostHealth;
import dev.weir.stage.frontier.pace.HostHealth.Status;
import java.time.Duration;
import java.util.Random;

/**
 * Says what a page does after a failure, such as a 503. It only decides, and has no state.
 *
 * <p>By the time it is asked, {@code Pacing} has paused the host for a 429 or 503, a page with a
 * pool of proxies has tried others at no cost, and the host's {@code Breaker} has counted the
 * failure. {@code PageLoad} then does what the decision says.
 */
public final class RetryPolicy {
  /** A page that is caught in this many outages is taken for their cause. */
  public static final int MOST_OUTAGES = 5;

  private static final long FIRST_BACK_OFF_MILLIS = 500;
  private static final long LONGEST_BACK_OFF_MILLIS = 30_000;

  private RetryPolicy() {}

  /** What a page can do next. */
  public enum Next {
    /** Send the request again, after a back-off. */
    RETRY,
    /** Ask the host for a page that has loaded before, and then decide again. */
    PROBE,
    /** Go to the end of the host's queue, and let the other pages go first. */
    DEFER,
    /** End with this failure. */
    FAIL
  }

  /** What the page does, and what it has then used up. */
  public record Decision(Next next, Tries tries) {}

  /**
   * The page has had {@code tries} before this failure, and may have {@code retries} attempts after
   * its first.
   */
  public static Decision decide(FetchFailure failure, Tries tries, int retries, HostHealth host) {
    Status status = host.status();
    // A 404 will not pass, and a POST that may have arrived is not sent twice.
    if (!failure.retry()) {
      return new Decision(Next.FAIL, tries.plusAttempt());
    }
    if (status == Status.PROBE_DUE) {
      return new Decision(Next.PROBE, tries);
    }
    // An outage costs no attempt. Failing twice in one outage counts as once.
    if (status == Status.WENT_DOWN || status == Status.WAS_DOWN) {
      int outages = status == Status.WENT_DOWN ? tries.outages() + 1 : Math.max(1, tries.outages());
      return outages < MOST_OUTAGES
          ? new Decision(Next.DEFER, new Tries(0, outages))
          : new Decision(Next.FAIL, new Tries(outages, outages));
    }
    // The retries of a run of broken pages must not hold up the good pages behind it.
    if (tries.attempts() < retries) {
      return new Decision(host.pagesFailInARow() ? Next.DEFER : Next.RETRY, tries.plusAttempt());
    }
    // Such a run may yet turn out to be an outage, unless the site itself reports its error.
    if (host.pagesFailInARow() && failure.status() != 500) {
      return new Decision(Next.DEFER, tries);
    }
    // A page fails for good only on a host that is up, as one that sends Retry-After is.
    return status == Status.SILENT && failure.retryAfter() == null
        ? new Decision(Next.PROBE, tries)
        : new Decision(Next.FAIL, tries.plusAttempt());
  }

  /** The wait before a retry. It doubles with each attempt, and varies by half either way. */
  public static Duration backOff(Tries tries, Random jitter) {
    long doubled = FIRST_BACK_OFF_MILLIS << Math.min(tries.attempts() - 1, 10);
    long millis = Math.min(LONGEST_BACK_OFF_MILLIS, doubled);
    return Duration.ofMillis(millis / 2 + jitter.nextLong(millis));
  }
}

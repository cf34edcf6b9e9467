package dev.weir.fetch.body;

import dev.weir.fetch.FetchException;
import dev.weir.fetch.FetchFailures;
import java.time.Duration;

/** How long the reader of a body may still wait for the server. Owned by the reading thread. */
public final class ReadDeadline {
  public static final String UNFINISHED = "the body did not arrive in full";

  private final Duration timeout;
  private long spent;
  private boolean streaming;

  /** {@code spent} is the nanoseconds that the request took before its reader got the body. */
  public ReadDeadline(Duration timeout, long spent) {
    this.timeout = timeout;
    this.spent = spent;
  }

  /** From now on the timeout applies to each wait for bytes, and not to their sum. */
  void stream() {
    streaming = true;
    spent = 0;
  }

  /** The nanoseconds that are left. */
  long left() throws FetchException {
    long left = timeout.toNanos() - spent;
    if (left <= 0) {
      throw new FetchException(
          FetchFailures.timeout(streaming ? "the server sent nothing more" : UNFINISHED, timeout));
    }
    return left;
  }

  void waited(long nanos) {
    spent += nanos;
  }

  void heard() {
    if (streaming) {
      spent = 0;
    }
  }
}

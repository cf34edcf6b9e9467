package dev.weir.fetch;

import java.time.Duration;

/** How long the reader of a body may still wait for the server. Owned by the reading thread. */
final class Patience {
  static final String UNFINISHED = "the body did not arrive in full";

  private final Duration timeout;
  private long spent;
  private boolean streaming;

  /** {@code spent} is the nanoseconds that the request took up to the hand-over. */
  Patience(Duration timeout, long spent) {
    this.timeout = timeout;
    this.spent = spent;
  }

  /** From now on only each single silence counts. */
  void stream() {
    streaming = true;
    spent = 0;
  }

  /** The nanoseconds that are left. */
  long left() throws BodyException {
    long left = timeout.toNanos() - spent;
    if (left <= 0) {
      throw new BodyException(
          Failures.timeout(streaming ? "the server sent nothing more" : UNFINISHED, timeout));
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

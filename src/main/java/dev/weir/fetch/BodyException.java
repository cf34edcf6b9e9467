package dev.weir.fetch;

import java.io.IOException;

/** A body that turned out cut, corrupt, stalled or too large while it was read. */
public final class BodyException extends IOException {
  private final transient Outcome.Failed failure;

  BodyException(Outcome.Failed failure) {
    super(failure.message());
    this.failure = failure;
  }

  public Outcome.Failed failure() {
    return failure;
  }
}

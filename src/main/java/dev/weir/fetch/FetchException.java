package dev.weir.fetch;

import java.io.IOException;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * A request that failed, or a body that turned out cut, corrupt, stalled or too large while it was
 * read.
 */
public final class FetchException extends IOException {
  private final transient FetchFailure failure;

  public FetchException(FetchFailure failure) {
    super(failure.message());
    this.failure = failure;
  }

  public FetchFailure failure() {
    return failure;
  }

  /** The failure that a future ended with; null if it ended well, or with some other exception. */
  public static @Nullable FetchFailure failureOf(@Nullable Throwable thrown) {
    Throwable cause = thrown instanceof CompletionException ? thrown.getCause() : thrown;
    return cause instanceof FetchException e ? e.failure : null;
  }
}

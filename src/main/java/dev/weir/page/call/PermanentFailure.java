package dev.weir.page.call;

import dev.weir.event.Reason;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Weir itself will not load the page, or not take what it has got. No retry follows. */
public final class PermanentFailure extends RuntimeException {
  private final Reason reason;
  private final int status;
  private final boolean attempted;

  /** For a request that is not sent. */
  public PermanentFailure(Reason reason, String message) {
    this(reason, message, 0, false);
  }

  /** With {@code attempted}, the failure counts the request as one of the page's attempts. */
  public PermanentFailure(Reason reason, String message, int status, boolean attempted) {
    super(message, null, false, false);
    this.reason = reason;
    this.status = status;
    this.attempted = attempted;
  }

  /** The one that a future ended with; null if it ended in any other way. */
  public static @Nullable PermanentFailure of(@Nullable Throwable thrown) {
    Throwable cause = thrown instanceof CompletionException ? thrown.getCause() : thrown;
    return cause instanceof PermanentFailure refusal ? refusal : null;
  }

  public Reason reason() {
    return reason;
  }

  public int status() {
    return status;
  }

  public boolean attempted() {
    return attempted;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}

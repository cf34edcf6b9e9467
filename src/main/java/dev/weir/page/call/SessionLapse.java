package dev.weir.page.call;

import java.util.concurrent.CompletionException;

/** A rendered page has lost its session while it was loading. It is loaded again in a new one. */
public final class SessionLapse extends RuntimeException {
  /** A page can be unlucky more than once where sessions are short. */
  public static final int MOST_SESSIONS = 5;

  public SessionLapse() {
    super("the login's session has ended", null, false, false);
  }

  public static boolean isCauseOf(Throwable thrown) {
    return (thrown instanceof CompletionException ? thrown.getCause() : thrown)
        instanceof SessionLapse;
  }
}

package dev.weir.app;

import java.util.ArrayDeque;
import java.util.Deque;

/** A try-with-resources whose parts outlive the method that opens them. For one thread. */
public final class Closer implements AutoCloseable {
  private final Deque<AutoCloseable> parts = new ArrayDeque<>();

  public <T extends AutoCloseable> T add(T part) {
    parts.push(part);
    return part;
  }

  /** For an opening that has failed halfway: closes the parts, and lets no error hide the first. */
  public void closeAfter(Throwable first) {
    try {
      close();
    } catch (RuntimeException e) {
      first.addSuppressed(e);
    }
  }

  /** Closes all parts, the newest first, even if one throws. */
  @Override
  public void close() {
    while (!parts.isEmpty()) {
      try {
        parts.pop().close();
      } catch (Exception e) {
        closeAfter(e);
        throw e instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(e);
      }
    }
  }
}

package dev.weir.kafka.cluster;

import org.jspecify.annotations.Nullable;

/** A setting, right or topic that the operator must change. Trying again does not help. */
public final class SetupException extends RuntimeException {
  public SetupException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  public SetupException(String message) {
    super(message);
  }
}

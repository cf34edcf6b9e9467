package dev.weir.cli.output;

import java.io.IOException;
import java.util.Locale;

/** An output that takes no more: its reader has gone, or the disk is full. */
public final class OutputException extends RuntimeException {
  private final boolean closedPipe;

  public OutputException(String name, IOException cause) {
    super("cannot write to " + name + ": " + explain(cause), cause, false, false);
    this.closedPipe = isBrokenPipe(cause);
  }

  /** True if the reader left, as {@code head} does once it has enough. */
  public boolean closedPipe() {
    return closedPipe;
  }

  private static boolean isBrokenPipe(IOException cause) {
    return String.valueOf(cause.getMessage()).toLowerCase(Locale.ROOT).contains("pipe");
  }

  private static String explain(IOException cause) {
    String message = String.valueOf(cause.getMessage());
    if (message.contains("No space left")) {
      return "the disk is full";
    }
    return isBrokenPipe(cause) ? "the pipe was closed by its reader" : message;
  }
}

package dev.weir.output.file;

import dev.weir.input.InputException;
import java.io.IOException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** An output that takes no more: its reader has gone, or the disk is full. */
public final class OutputException extends RuntimeException {
  private final boolean closedPipe;

  public OutputException(String name, IOException cause) {
    super("cannot write to " + name + ": " + explain(cause), cause, false, false);
    this.closedPipe = isBrokenPipe(cause);
  }

  /** A file that cannot be opened is the user's mistake, unless its disk is full. */
  public static RuntimeException onOpening(String name, IOException cause) {
    return lackOfSpace(cause) != null
        ? new OutputException(name, cause)
        : InputException.of("cannot write to " + name, cause);
  }

  /**
   * Words the lack of space behind an error, or gives null. Java gives no error numbers, so this
   * goes by the words of the system, which the launcher keeps in English.
   */
  public static @Nullable String lackOfSpace(Throwable error) {
    Throwable cause = error;
    for (int depth = 0; cause != null && depth < 20; depth++, cause = cause.getCause()) {
      String words = String.valueOf(cause.getMessage());
      if (words.contains("No space left on device")) {
        return "the disk is full";
      } else if (words.contains("Disk quota exceeded")) {
        return "the disk is full for this user's quota";
      } else if (words.contains("File too large")) {
        return "a file has reached the size limit of the disk or of ulimit -f";
      }
    }
    return null;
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
    String lack = lackOfSpace(cause);
    if (lack != null) {
      return lack;
    }
    return isBrokenPipe(cause) ? "the pipe was closed by its reader" : message;
  }
}

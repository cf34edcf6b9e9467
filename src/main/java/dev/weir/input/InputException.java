package dev.weir.input;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** A mistake of the user's, with a message that names the place, the cause and the fix. */
public final class InputException extends RuntimeException {
  public InputException(String message) {
    super(message, null, false, false);
  }

  /** Throws one with this message unless the condition holds. */
  public static void require(boolean condition, String message) {
    if (!condition) {
      throw new InputException(message);
    }
  }

  public static InputException at(String name, long line, String message) {
    return new InputException(name + ":" + line + ": " + message);
  }

  /** A file that could not be used, in the operating system's words rather than Java's. */
  public static InputException of(String name, IOException e) {
    String cause = String.valueOf(e.getMessage());
    if (e instanceof NoSuchFileException) {
      cause = "no such file or folder";
    } else if (e instanceof AccessDeniedException) {
      cause = "permission denied";
    } else if (e instanceof FileSystemException system && system.getReason() != null) {
      cause = system.getReason();
    } else if (cause.endsWith(")") && cause.contains(" (")) {
      cause = cause.substring(cause.lastIndexOf(" (") + 2, cause.length() - 1);
    }
    return new InputException(name + ": " + cause);
  }
}

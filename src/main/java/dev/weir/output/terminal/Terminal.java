package dev.weir.output.terminal;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/**
 * Standard error, shared by the progress bar and whole lines. Any thread may use it: the bar is
 * wiped under this object's lock before anything else is printed.
 */
public final class Terminal {
  public static final Terminal STDERR = of(System.err);

  /** Controls, line separators and the marks that reorder text: pages and files may hold them. */
  private static final Pattern CONTROL =
      Pattern.compile(
          "[\\p{Cc}\\p{Zl}\\p{Zp}\\x{061C}\\x{200E}\\x{200F}\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}]");

  private static final Pattern BEYOND_LINES =
      Pattern.compile("(?![\\t\\n]|\\r\\n|\\r\\z)" + CONTROL.pattern());

  private static final int FILE_TYPE = 0170000;
  private static final int CHARACTER_DEVICE = 0020000;

  private final PrintStream err;
  private final boolean interactive;
  private final int columns;
  private boolean barShown;

  public Terminal(PrintStream err, boolean interactive, int columns) {
    this.err = err;
    this.interactive = interactive;
    this.columns = columns > 0 ? columns : 80;
  }

  /** Learns from the launcher's {@code weir.tty} and {@code weir.columns} what {@code err} is. */
  private static Terminal of(PrintStream err) {
    return new Terminal(
        err, Boolean.getBoolean("weir.tty"), Integer.getInteger("weir.columns", 80));
  }

  /** Prints one line, with any control character in it spelled out. */
  public synchronized void line(String text) {
    wipe();
    err.println(plain(text));
    err.flush();
  }

  public boolean interactive() {
    return interactive;
  }

  /** The last column stays free, since some terminals wrap on reaching it. */
  public int width() {
    return columns - 1;
  }

  public synchronized void bar(String text) {
    err.print("\r" + TerminalText.start(plain(text), width()) + "\033[K");
    err.flush();
    barShown = true;
  }

  public synchronized void wipe() {
    if (barShown) {
      err.print("\r\033[K");
      err.flush();
      barShown = false;
    }
  }

  /** The text with its control characters spelled out, or as spaces where they are blank. */
  public static String plain(String text) {
    return CONTROL
        .matcher(text)
        .replaceAll(
            c -> c.group().isBlank() ? " " : String.format("<U+%04X>", (int) c.group().charAt(0)));
  }

  /** As {@link #plain}, but tabs and line ends stay. */
  public static String plainLines(String text) {
    return BEYOND_LINES.matcher(text.replaceFirst("\\r\\z", " ")).replaceAll(c -> plain(c.group()));
  }

  /** The same JSON, with an escape for each control character that JSON allows in a string. */
  public static String plainJson(String json) {
    return BEYOND_LINES
        .matcher(json)
        .replaceAll(c -> String.format("\\\\u%04x", (int) c.group().charAt(0)));
  }

  /** Whether what is written to this path, such as /dev/stdout, may reach a terminal. */
  public static boolean isAt(Path path) {
    try {
      return ((int) Files.getAttribute(path, "unix:mode") & FILE_TYPE) == CHARACTER_DEVICE
          && !Files.isSameFile(path, Path.of("/dev/null"));
    } catch (IOException | UnsupportedOperationException e) {
      return false;
    }
  }
}

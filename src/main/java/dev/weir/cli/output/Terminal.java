package dev.weir.cli.output;

import java.io.PrintStream;
import java.util.regex.Pattern;

/**
 * Standard error, shared by the progress bar and whole lines. Any thread may use it: the bar is
 * wiped under this object's lock before anything else is printed.
 */
public final class Terminal {
  public static final Terminal STDERR = of(System.err);

  /** Controls, line separators and the marks that reorder text: pages and files may hold them. */
  private static final Pattern CONTROL =
      Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}]");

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
  public static Terminal of(PrintStream err) {
    return new Terminal(
        err, Boolean.getBoolean("weir.tty"), Integer.getInteger("weir.columns", 80));
  }

  /** Prints one line, with any control character in it spelled out. */
  public synchronized void line(String text) {
    wipe();
    err.println(plain(text));
    err.flush();
  }

  boolean interactive() {
    return interactive;
  }

  /** The last column stays free, since some terminals wrap on reaching it. */
  int width() {
    return columns - 1;
  }

  synchronized void bar(String text) {
    err.print("\r" + TerminalText.start(plain(text), width()) + "\033[K");
    err.flush();
    barShown = true;
  }

  synchronized void wipe() {
    if (barShown) {
      err.print("\r\033[K");
      err.flush();
      barShown = false;
    }
  }

  /** The text with its control characters spelled out, or as spaces where they are blank. */
  static String plain(String text) {
    return CONTROL
        .matcher(text)
        .replaceAll(
            c -> c.group().isBlank() ? " " : String.format("<U+%04X>", (int) c.group().charAt(0)));
  }
}

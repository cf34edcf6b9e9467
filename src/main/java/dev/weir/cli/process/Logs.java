package dev.weir.cli.process;

import dev.weir.input.InputException;
import dev.weir.output.terminal.Terminal;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.logging.ConsoleHandler;
import java.util.logging.FileHandler;
import java.util.logging.Formatter;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.slf4j.LoggerFactory;

/**
 * Weir's own warnings go to the terminal as plain lines. Kafka's lines and all stack traces go only
 * to the log, if there is one.
 */
public final class Logs {
  private static final Logger ROOT = Logger.getLogger("");
  private static final Logger WEIR = Logger.getLogger("dev.weir");
  private static final int FILE_BYTES = 8 * 1024 * 1024;

  private Logs() {}

  public static void start() {
    LogManager.getLogManager().reset();
    // SLF4J prints a warning if one thread logs while another is still starting it.
    LoggerFactory.getILoggerFactory();
    ROOT.setLevel(Level.OFF);
    WEIR.setLevel(Level.INFO);
    WEIR.addHandler(
        new Handler() {
          @Override
          public void publish(LogRecord record) {
            Terminal.STDERR.line("weir: " + record.getMessage());
          }

          @Override
          public void flush() {}

          @Override
          public void close() {}
        });
  }

  /** Starts the log: in a file that starts over when it is full, or for "-" on standard error. */
  public static void to(Path file, boolean verbose) {
    boolean console = file.toString().equals("-");
    try {
      Handler handler =
          console
              ? new ConsoleHandler()
              : new FileHandler(file.toString().replace("%", "%%"), FILE_BYTES, 1, true);
      handler.setFormatter(new Lines());
      ROOT.addHandler(handler);
      ROOT.setLevel(verbose ? Level.INFO : Level.WARNING);
      WEIR.setUseParentHandlers(!console);
    } catch (IOException e) {
      throw InputException.of(file.toString(), e);
    }
  }

  /** Writes to the log alone, and does so after {@link #mute} too. */
  public static void fault(Throwable fault) {
    LogRecord record = new LogRecord(Level.SEVERE, "Weir met a fault");
    record.setLoggerName(WEIR.getName());
    record.setThrown(fault);
    for (Handler handler : ROOT.getHandlers()) {
      handler.publish(record);
    }
  }

  public static void mute() {
    WEIR.setLevel(Level.OFF);
    ROOT.setLevel(Level.OFF);
  }

  /** One line a record, whatever its message holds, and then any stack trace, indented. */
  private static final class Lines extends Formatter {
    @Override
    public String format(LogRecord record) {
      StringWriter trace = new StringWriter();
      if (record.getThrown() != null) {
        record.getThrown().printStackTrace(new PrintWriter(trace));
      }
      return "%s %s %s %s%n%s"
          .formatted(
              record.getInstant().truncatedTo(ChronoUnit.MILLIS),
              record.getLevel(),
              record.getLoggerName(),
              Terminal.plain(String.valueOf(record.getMessage())),
              Terminal.plainLines(trace.toString().indent(2)));
    }
  }
}

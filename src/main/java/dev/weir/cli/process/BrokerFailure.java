package dev.weir.cli.process;

import dev.weir.fetch.OpenFiles;
import dev.weir.fetch.Shortage;
import dev.weir.output.file.OutputException;
import java.nio.file.Path;
import java.util.List;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Says why the embedded broker gave up. Kafka gives the cause only to its log, so this listens. */
public final class BrokerFailure extends Handler {
  /** Held here because the logging library forgets a logger that nothing refers to. */
  private static final List<Logger> SOURCES =
      List.of(
          Logger.getLogger("org.apache.kafka.storage.internals.log.LogDirFailureChannel"),
          Logger.getLogger("org.apache.kafka.server.fault"));

  private volatile @Nullable Shortage shortage;

  private volatile String cause = "the embedded broker has stopped; is the disk full?";

  private BrokerFailure() {}

  static BrokerFailure watch() {
    // Loaded now, since a class may not load once the handles are gone.
    var unused = List.of(Shortage.values(), OpenFiles.LIMIT);
    BrokerFailure failure = new BrokerFailure();
    for (Logger source : SOURCES) {
      source.setLevel(Level.WARNING);
      source.addHandler(failure);
    }
    return failure;
  }

  /** Words a lack of file handles, with the limit. Null for any other shortage, or for none. */
  public static @Nullable String lackOfHandles(@Nullable Shortage shortage) {
    if (shortage == Shortage.HANDLES) {
      return "Weir has reached its limit of "
          + OpenFiles.LIMIT
          + " open files; raise it with ulimit -n";
    }
    return shortage == Shortage.SYSTEM_HANDLES ? shortage.message() : null;
  }

  String message(Path folder) {
    Shortage seen = shortage;
    String lack =
        lackOfHandles(
            seen == null && OpenFiles.count() >= OpenFiles.LIMIT ? Shortage.HANDLES : seen);
    return lack == null
        ? "cannot write to " + folder + ": " + cause
        : "the embedded broker has stopped: " + lack;
  }

  /** The broker lives through some such faults with a partition missing, so this warns at once. */
  @Override
  public synchronized void publish(LogRecord record) {
    Shortage seen = record.getThrown() == null ? null : Shortage.of(record.getThrown());
    String full =
        record.getThrown() == null ? null : OutputException.lackOfSpace(record.getThrown());
    if (full != null) {
      cause = full;
    }
    String lack = lackOfHandles(seen);
    if (shortage == null && lack != null) {
      shortage = seen;
      Logger.getLogger(BrokerFailure.class.getName())
          .warning("the embedded broker cannot open a file: " + lack);
    }
  }

  @Override
  public void flush() {}

  @Override
  public void close() {}
}

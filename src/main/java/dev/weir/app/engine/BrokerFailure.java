package dev.weir.app.engine;

import dev.weir.fetch.ExhaustedResource;
import dev.weir.fetch.OpenFiles;
import dev.weir.output.file.OutputException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.apache.kafka.common.utils.internals.Exit;
import org.jspecify.annotations.Nullable;

/**
 * Stands between an embedded broker and the end of the process. A broker that cannot go on, as on a
 * full disk, tries to halt Java, and gives the cause only to its log. This listens to the log, and
 * hands the cause to whoever has started the broker.
 */
public final class BrokerFailure extends Handler implements AutoCloseable {
  /** Kafka has one hook for the whole process, and does not say which broker has called it. */
  private static final Set<BrokerFailure> OPEN = new CopyOnWriteArraySet<>();

  /** Kafka does not expect its call to return, so its thread is held while the process ends. */
  private static final Duration HOLD = Duration.ofSeconds(25);

  /** Held here because the logging library forgets a logger that nothing refers to. */
  private static final List<Logger> SOURCES =
      List.of(
          Logger.getLogger("org.apache.kafka.storage.internals.log.LogDirFailureChannel"),
          Logger.getLogger("org.apache.kafka.server.fault"));

  private final Path folder;
  private final Consumer<String> halted;
  private volatile @Nullable ExhaustedResource shortage;
  private volatile boolean outOfMemory;
  private volatile String cause =
      "the embedded broker has stopped; is the disk or Java's heap full?";

  private BrokerFailure(Path folder, Consumer<String> halted) {
    this.folder = folder;
    this.halted = halted;
  }

  /** Until it is closed, tells {@code halted} why the broker in this folder has given up. */
  public static BrokerFailure watch(Path folder, Consumer<String> halted) {
    // Loaded now, since a class may not load once the handles are gone.
    var unused = List.of(ExhaustedResource.values(), OpenFiles.LIMIT);
    BrokerFailure failure = new BrokerFailure(folder, halted);
    for (Logger source : SOURCES) {
      source.setLevel(Level.WARNING);
      source.addHandler(failure);
    }
    OPEN.add(failure);
    Exit.setExitProcedure((code, message) -> brokerHalts());
    Exit.setHaltProcedure((code, message) -> brokerHalts());
    return failure;
  }

  private static void brokerHalts() {
    for (BrokerFailure failure : OPEN) {
      String message = failure.cause;
      try {
        message = failure.message();
      } finally {
        failure.halted.accept(message);
      }
    }
    LockSupport.parkNanos(HOLD.toNanos());
  }

  /** Words a lack of file handles, with the limit. Null for any other shortage, or for none. */
  public static @Nullable String lackOfHandles(@Nullable ExhaustedResource shortage) {
    if (shortage == ExhaustedResource.HANDLES) {
      return "Weir has reached its limit of %s open files; raise it with ulimit -n"
          .formatted(OpenFiles.LIMIT);
    }
    return shortage == ExhaustedResource.SYSTEM_HANDLES ? shortage.message() : null;
  }

  String message() {
    ExhaustedResource seen = shortage;
    String lack =
        lackOfHandles(
            seen == null && OpenFiles.count() >= OpenFiles.LIMIT
                ? ExhaustedResource.HANDLES
                : seen);
    if (lack == null && outOfMemory) {
      lack = "Java has run out of memory; raise -Xmx in JAVA_OPTS";
    }
    return lack == null
        ? "cannot write to " + folder + ": " + cause
        : "the embedded broker has stopped: " + lack;
  }

  /** The broker lives through some such faults with a partition missing, so this warns at once. */
  @Override
  public synchronized void publish(LogRecord record) {
    for (Throwable thrown = record.getThrown(); thrown != null; thrown = thrown.getCause()) {
      if (thrown instanceof OutOfMemoryError) {
        outOfMemory = true;
      }
    }
    ExhaustedResource seen =
        record.getThrown() == null ? null : ExhaustedResource.of(record.getThrown());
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

  /** From now on the broker's end is ignored, as nothing depends on it any more. */
  @Override
  public void close() {
    OPEN.remove(this);
    SOURCES.forEach(source -> source.removeHandler(this));
  }
}

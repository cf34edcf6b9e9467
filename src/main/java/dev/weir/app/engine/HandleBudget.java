package dev.weir.app.engine;

import dev.weir.event.Flag;
import dev.weir.fetch.OpenFiles;
import dev.weir.fetch.http.FileHandleLimits;
import dev.weir.input.InputException;
import dev.weir.kafka.engine.BoundedRocksDb;
import dev.weir.kafka.engine.EngineSize;
import org.jspecify.annotations.Nullable;

/**
 * Shares out the limit of open files. The jars, Kafka and the stores come first, since they cannot
 * wait for a handle, and requests get what is left. The figures are counts of a running process,
 * with room to grow.
 *
 * @param reserved the handles that requests may not have
 */
public record HandleBudget(long limit, long reserved) {
  /** Inputs, outputs, the log, native libraries as they are unpacked, and plug-ins. */
  private static final int FILES = 16;

  /** The selectors of the engine's Kafka clients, and their sockets. */
  private static final int CLIENTS = 80;

  /** The same for the three clients of each further stream thread. */
  private static final int THREAD = 30;

  /** The embedded broker's selectors, its ends of the clients' sockets, and its own topics. */
  private static final int BROKER = 50;

  /** The embedded broker's log segments for one partition of each of Weir's topics. */
  private static final int SEGMENTS = 16;

  /** More than Java and all the jars hold. */
  private static final int JARS_AT_MOST = 1000;

  /** What an engine needs that may be given all the partitions. */
  public static int engine(EngineSize size, boolean embedded) {
    int partition = BoundedRocksDb.HANDLES_PER_PARTITION + (embedded ? SEGMENTS : 0);
    int threads = (size.threads() - 1) * THREAD;
    return CLIENTS + threads + (embedded ? BROKER : 0) + size.partitions() * partition;
  }

  /** The budget of this process. {@code engine} is 0 for a command that has none. */
  static HandleBudget ofProcess(int engine, int concurrency) {
    HandleBudget rough = new HandleBudget(OpenFiles.LIMIT, JARS_AT_MOST + FILES + engine);
    if (rough.left() >= FileHandleLimits.wanted(concurrency)) {
      return rough;
    }
    // Java opens a jar when it first searches it, so searching in vain makes the count complete.
    var unused = ClassLoader.getSystemResource("dev/weir/absent");
    return new HandleBudget(OpenFiles.LIMIT, OpenFiles.count() + FILES + engine);
  }

  private long left() {
    return limit - reserved;
  }

  /** Throws an {@link InputException} if not even one request at a time fits. */
  FileHandleLimits fit(int concurrency) {
    if (left() < FileHandleLimits.least(1)) {
      throw new InputException(
          "the limit of open files is %s, and this command needs at least %s, or %s for %s %s; raise it with ulimit -n"
              .formatted(
                  limit,
                  roundUp(FileHandleLimits.least(1)),
                  roundUp(FileHandleLimits.wanted(concurrency)),
                  Flag.CONCURRENCY,
                  concurrency));
    }
    return FileHandleLimits.within(left(), concurrency);
  }

  /** The line that tells the user what was lowered, if anything was. */
  @Nullable String notice(int concurrency) {
    if (left() >= FileHandleLimits.wanted(concurrency)) {
      return null;
    }
    int fitting = fit(concurrency).concurrency();
    String lowering =
        fitting < concurrency
            ? "lowers %s from %s to %s and ".formatted(Flag.CONCURRENCY, concurrency, fitting)
            : "";
    return "the limit of open files is %s, so Weir %skeeps fewer idle connections; ulimit -n %s would be enough"
        .formatted(limit, lowering, roundUp(FileHandleLimits.wanted(concurrency)));
  }

  /** The count varies by a few from start to start, and the advice must hold for the next one. */
  private long roundUp(int forRequests) {
    return (reserved + forRequests + 14) / 10 * 10;
  }
}

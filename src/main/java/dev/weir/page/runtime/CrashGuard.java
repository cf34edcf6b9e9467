package dev.weir.page.runtime;

import dev.weir.event.Fault;
import dev.weir.event.Reason;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.PageTask;
import dev.weir.stage.job.Task;
import java.io.IOException;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Finds the page that kills the JVM, which would otherwise do so after every restart. A counter in
 * a store would roll back with the crash, so running work is noted in a memory-mapped file, which
 * costs no system call and outlasts the process. A task that was running at a crash is a suspect.
 * After the restart, suspects run one at a time, so that a further crash points to one of them, and
 * Weir fails that one. Other tasks never wait. Thread-safe.
 *
 * <p>The file holds longs: a version, the next place in the ring, a cell for each running task, and
 * a ring of the tasks that were running at past crashes.
 */
public final class CrashGuard implements AutoCloseable {
  public static final int PAGE_TRIES = 2;

  /** Steps block, so one is more often running when the process is killed for another reason. */
  static final int STEP_TRIES = 3;

  private static final long VERSION = 1;
  private static final int FIRST_CELL = 2;
  private static final int RING = FIRST_CELL + 256;
  private static final int SIZE = RING + 1024;

  /** How long one suspect may run alone. It may hang, while those behind it hold threads. */
  private static final Duration PAGE_TURN = Duration.ofSeconds(20);

  private static final Duration STEP_TURN = Duration.ofSeconds(2);

  private final LongBuffer file;
  private final Map<Long, Integer> crashes = new HashMap<>();
  private final Queue<Integer> freeCells = new ConcurrentLinkedQueue<>();
  private volatile boolean closed;

  // Guarded by this.
  private @Nullable Watch holder;
  private long turnEnd;
  private int pagesWaiting;

  public CrashGuard(Path path) throws IOException {
    Files.createDirectories(path.toAbsolutePath().getParent());
    try (FileChannel channel =
        FileChannel.open(
            path, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      file = channel.map(FileChannel.MapMode.READ_WRITE, 0, 8L * SIZE).asLongBuffer();
    }
    if (file.get(0) != VERSION) {
      file.put(0, new long[SIZE]).put(0, VERSION);
    }
    for (int cell = FIRST_CELL; cell < RING; cell++) {
      if (file.get(cell) != 0) {
        file.put(RING + Math.floorMod(file.get(1), SIZE - RING), file.get(cell));
        file.put(1, file.get(1) + 1).put(cell, 0);
      }
      freeCells.add(cell);
    }
    for (int i = RING; i < SIZE; i++) {
      if (file.get(i) != 0) {
        crashes.merge(file.get(i), 1, Integer::sum);
      }
    }
  }

  /**
   * Watches a page or a step run. A suspect waits for its turn; after {@code tries} crashes it
   * throws.
   */
  public Watch watch(Task task, int tries) {
    long name = name(task, -1);
    boolean suspect = check(name, tries);
    Watch watch = new Watch(name, suspect);
    if (suspect) {
      takeTurn(watch, task instanceof PageTask);
    }
    return watch;
  }

  /** Watches a streamed file from an item on. It runs too long to keep others waiting. */
  public Watch watchStream(Task task, long item) {
    long name = name(task, item);
    check(name, PAGE_TRIES);
    return new Watch(name, false);
  }

  /** Clears the running tasks from the file, so that an orderly stop is not taken for a crash. */
  @Override
  public void close() {
    closed = true;
    file.put(FIRST_CELL, new long[RING - FIRST_CELL]);
  }

  private boolean check(long name, int tries) {
    int count = crashes.getOrDefault(name, 0);
    if (count >= tries) {
      throw new Fault(
          Reason.EXTRACT_ERROR,
          "Weir's process died %s times while it worked on this page, so the page is not tried again; it may need more memory than Weir has"
              .formatted(count));
    }
    return count > 0;
  }

  /** Pages go before steps, as there are far fewer threads for them. */
  private synchronized void takeTurn(Watch watch, boolean page) {
    pagesWaiting += page ? 1 : 0;
    try {
      while ((holder != null && turnEnd - System.nanoTime() > 0) || (!page && pagesWaiting > 0)) {
        wait(100);
      }
      holder = watch;
      turnEnd = System.nanoTime() + (page ? PAGE_TURN : STEP_TURN).toNanos();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      pagesWaiting -= page ? 1 : 0;
    }
  }

  private synchronized void endTurn(Watch watch) {
    if (watch.equals(holder)) {
      holder = null;
      notifyAll();
    }
  }

  private static long name(Task task, long item) {
    Job job = task.job();
    long name = task.queue().hashCode();
    for (long part :
        new long[] {job.partition(), job.position(), job.timestamp(), task.number(), item}) {
      name = Long.rotateLeft((name + part) * 0x9E3779B97F4A7C15L, 29);
    }
    return name == 0 ? 1 : name;
  }

  /** One task's cell in the file. */
  public final class Watch implements AutoCloseable {
    private final long name;
    private final boolean suspect;
    private @Nullable Integer cell = freeCells.poll();

    private Watch(long name, boolean suspect) {
      this.name = name;
      this.suspect = suspect;
    }

    /** From now on, a crash counts against the task. */
    public synchronized void running() {
      if (cell != null && !closed) {
        file.put(cell, name);
      }
    }

    /** The task only waits, and cannot be the cause of a crash. */
    public synchronized void waiting() {
      if (cell != null) {
        file.put(cell, 0);
      }
    }

    @Override
    public synchronized void close() {
      waiting();
      if (cell != null) {
        freeCells.add(cell);
        cell = null;
      }
      if (suspect) {
        endTurn(this);
      }
    }
  }
}

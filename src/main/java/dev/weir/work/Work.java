package dev.weir.work;

import dev.weir.fetch.Fetcher;
import dev.weir.job.Job;
import dev.weir.job.Limits;
import dev.weir.job.Outgoing;
import dev.weir.store.Table;
import java.io.IOException;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;

/** The threads, slots and memory budgets that all partitions of an instance share. */
public final class Work implements AutoCloseable {
  private static final long HEAP = Runtime.getRuntime().maxMemory();
  private static final long WINDOW_BYTES = Math.min(HEAP / 20, 64L * 1024 * 1024);
  private static final int HOSTS = (int) Math.min(HEAP / 4096, 1_000_000);

  /** Stored times must mean the same to the next process, but this clock never jumps. */
  private static final long EPOCH =
      TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis()) - System.nanoTime();

  private static final LongSupplier CLOCK = () -> EPOCH + System.nanoTime();

  private final CompletableFuture<Throwable> failure = new CompletableFuture<>();
  private final ScheduledThreadPoolExecutor timer;
  private final Shared shared;
  private final Suspects suspects;
  private final Dispatcher dispatcher;
  private final Retries retries;
  private final Extraction extraction;
  private final StepRunner steps;
  private final Semaphore outboxBudget = new Semaphore(Outbox.BUDGET, true);
  private final Map<Partition, Integer> partitions = new ConcurrentHashMap<>();

  /** The caller closes the fetcher, after this. */
  @SuppressWarnings("FutureReturnValueIgnored") // What goes wrong completes the failure.
  public Work(WorkSettings settings, Fetcher fetcher, Limits limits, Meters meters)
      throws IOException {
    Threads threads = new Threads(failure::complete);
    timer = threads.timer();
    fetcher.failure().thenAccept(failure::complete);
    suspects = new Suspects(settings.folder().resolve("running"));
    dispatcher =
        new Dispatcher(
            settings.politeness(),
            CLOCK,
            (job, nanos) -> timer.schedule(threads.watched(job), nanos, TimeUnit.NANOSECONDS),
            failure::complete);
    retries = new Retries(settings, dispatcher, limits, meters, CLOCK, new Random());
    extraction = new Extraction(settings, dispatcher, retries, suspects, limits, meters, threads);
    steps = new StepRunner(settings, suspects, limits, threads, timer);
    RobotsGate robots =
        settings.obeyRobots()
            ? new RobotsGate(settings, fetcher, dispatcher, retries, extraction::execute)
            : null;
    dispatcher.start(
        new Loader(
            settings,
            fetcher::start,
            dispatcher,
            retries,
            robots,
            extraction::submit,
            limits,
            meters),
        extraction::hasRoom);
    shared =
        new Shared(
            dispatcher,
            steps::submit,
            limits,
            CLOCK,
            () -> WINDOW_BYTES / Math.max(1, partitions.size()),
            () -> Math.max(1, HOSTS / Math.max(1, partitions.size())));
  }

  /** Completes with the cause if a worker thread has died, so that some task would never end. */
  public CompletableFuture<Throwable> failure() {
    return failure;
  }

  /** Completes with the cause once trouble on Weir's own side has lasted for the outage wait. */
  public CompletableFuture<String> stuck() {
    return retries.stuck();
  }

  /**
   * Lets requests start until this {@link System#nanoTime}, and not after. At first there is no
   * limit.
   */
  public void ownUntil(long nanoTime) {
    dispatcher.ownUntil(EPOCH + nanoTime);
  }

  /**
   * Takes up a frontier partition from what its table holds.
   *
   * @param answered told of each job that gets its last answer here
   */
  public Partition open(int number, Table table, Consumer<Outgoing> out, Consumer<Job> answered) {
    Partition partition =
        new Partition(shared, table, new Outbox(outboxBudget), out, answered, partitions::remove);
    partitions.put(partition, number);
    return partition;
  }

  /** What each partition of this instance holds, by its number. */
  public Map<Integer, Activity> activity() {
    return partitions.entrySet().stream()
        .collect(Collectors.toMap(Map.Entry::getValue, e -> e.getKey().activity(), Activity::plus));
  }

  /** Requests in flight. */
  public int inFlight() {
    return dispatcher.running();
  }

  @Override
  public void close() {
    dispatcher.stop();
    timer.shutdownNow();
    extraction.close();
    steps.close();
    suspects.close();
  }

  Limits limits() {
    return shared.limits();
  }
}

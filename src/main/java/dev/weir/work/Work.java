package dev.weir.work;

import dev.weir.fetch.Fetcher;
import dev.weir.frontier.Wait;
import dev.weir.job.Job;
import dev.weir.job.Limits;
import dev.weir.job.Outgoing;
import dev.weir.job.StepRun;
import dev.weir.job.Table;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The threads, slots and memory budgets that all partitions of an instance share. */
public final class Work implements AutoCloseable {
  private static final long HEAP = Runtime.getRuntime().maxMemory();
  private static final long WINDOW_BYTES = Math.min(HEAP / 20, 64L * 1024 * 1024);
  private static final int HOSTS = (int) Math.min(HEAP / 4096, 1_000_000);

  private final Limits limits;
  private final Suspects suspects;
  private final Dispatcher dispatcher;
  private final Extraction extraction;
  private final StepRunner steps;
  private final Semaphore outboxBudget = new Semaphore(Outbox.BUDGET, true);
  private final Map<Partition, Integer> partitions = new ConcurrentHashMap<>();

  /** The caller closes the fetcher, after this. */
  public Work(WorkSettings settings, Fetcher fetcher, Limits limits, Meters meters)
      throws IOException {
    this.limits = limits;
    suspects = new Suspects(settings.folder().resolve("running"));
    dispatcher = new Dispatcher(settings.politeness());
    Retries retries = new Retries(settings.retries(), dispatcher, limits, meters);
    extraction = new Extraction(settings, dispatcher, retries, suspects, limits, meters);
    steps = new StepRunner(settings.steps(), suspects, limits);
    dispatcher.start(
        new Loader(settings, fetcher, dispatcher, retries, extraction, limits, meters),
        extraction::hasRoom);
  }

  /**
   * Takes up a frontier partition from what its table holds.
   *
   * @param answered told of each job that gets its last answer here
   */
  public Partition open(int number, Table table, Consumer<Outgoing> out, Consumer<Job> answered) {
    Partition partition = new Partition(this, table, new Outbox(outboxBudget), out, answered);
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
    dispatcher.close();
    extraction.close();
    steps.close();
    suspects.close();
  }

  Limits limits() {
    return limits;
  }

  void closed(Partition partition) {
    partitions.remove(partition);
  }

  long windowBytesPerPartition() {
    return WINDOW_BYTES / Math.max(1, partitions.size());
  }

  int hostsPerPartition() {
    return HOSTS / Math.max(1, partitions.size());
  }

  boolean hasSpareSlots() {
    return dispatcher.hasSpareSlots();
  }

  int window(Backlog backlog) {
    return StepRun.isQueue(backlog.name) ? StepRunner.WINDOW : dispatcher.window(backlog);
  }

  Wait why(Backlog backlog) {
    if (StepRun.isQueue(backlog.name)) {
      return Wait.STEPS;
    }
    Wait why = dispatcher.why(backlog);
    return why == Wait.CONCURRENCY && !extraction.hasRoom() ? Wait.EXTRACTION : why;
  }

  void submit(Ticket ticket) {
    if (ticket.stored instanceof StepRun run) {
      steps.submit(ticket, run);
    } else {
      dispatcher.submit(ticket);
    }
  }

  void withdraw(Ticket ticket) {
    dispatcher.release(ticket);
  }

  void close(Backlog backlog) {
    dispatcher.close(backlog);
  }
}

package dev.weir.stage.frontier.queue;

import dev.weir.limit.MemoryBudget;
import dev.weir.stage.frontier.pace.Dispatcher;
import dev.weir.stage.frontier.pace.HostLimits;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.Task;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import dev.weir.stage.job.outgoing.RecordLimits;
import dev.weir.stage.store.Table;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * The fetch stages of the frontier partitions that an instance holds. They share its dispatcher,
 * and divide its memory budgets evenly. For any thread.
 */
public final class FetchStages {
  private static final int HOST_BYTES = 1024;

  /** Stored times must mean the same to the next process, but this clock never jumps. */
  private static final long EPOCH =
      TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis()) - System.nanoTime();

  private final Map<FetchStage, Integer> partitions = new ConcurrentHashMap<>();
  private final StageResources resources;

  /** See {@link StageResources} for the parameters. */
  public FetchStages(
      Dispatcher dispatcher,
      Supplier<HostLimits.Source> hostLimits,
      Consumer<ActiveTask> runner,
      RecordLimits limits) {
    resources =
        new StageResources(
            dispatcher,
            hostLimits,
            runner,
            new OutboxBudget(),
            limits,
            FetchStages::now,
            perPartition(MemoryBudget.TASKS.bytes()),
            perPartition(MemoryBudget.HOSTS.bytes() / HOST_BYTES));
  }

  /** The stages' clock, in nanoseconds since 1970. */
  public static long now() {
    return EPOCH + System.nanoTime();
  }

  private LongSupplier perPartition(long all) {
    return () -> Math.max(1, all / Math.max(1, partitions.size()));
  }

  /**
   * Takes up a frontier partition from what its table holds.
   *
   * @param answered told of each job that gets its last answer here
   * @param ended told of each task that leaves the partition
   */
  public FetchStage open(
      int partition,
      Table table,
      Consumer<OutgoingRecord> out,
      Consumer<Job> answered,
      Consumer<Task> ended) {
    FetchStage stage = new FetchStage(resources, table, out, answered, ended, partitions::remove);
    partitions.put(stage, partition);
    return stage;
  }

  /** Lets requests start until this {@link System#nanoTime}. At first there is no limit. */
  public void ownUntil(long nanoTime) {
    resources.dispatcher().ownUntil(EPOCH + nanoTime);
  }

  /** What each partition holds, by its number. */
  public Map<Integer, QueueSummary> summary() {
    return partitions.entrySet().stream()
        .collect(
            Collectors.toMap(Map.Entry::getValue, e -> e.getKey().summary(), QueueSummary::plus));
  }
}

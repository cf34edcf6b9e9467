package dev.weir.work;

import dev.weir.crawl.Crawl;
import dev.weir.job.Admission;
import dev.weir.job.Job;
import dev.weir.job.Outgoing;
import dev.weir.store.MemoryTable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * The pipeline's own stages with a queue in place of the topics and maps in place of the stores:
 * the same answers at once, with no broker and nothing durable. For one thread.
 */
public final class DryRun implements AutoCloseable {
  private final Admission admission;
  private final Consumer<Outgoing> listener;
  private final MemoryTable queues = new MemoryTable();
  private final MemoryTable jobs = new MemoryTable();
  private final Deque<Outgoing> records = new ArrayDeque<>();
  private final Work work;
  private final Partition partition;
  private final Crawl crawl;
  private long offset;
  private long unanswered;

  /** The listener sees every record, the internal ones too. */
  public DryRun(Admission admission, Work work, Consumer<Outgoing> listener) {
    this.admission = admission;
    this.listener = listener;
    this.work = work;
    Consumer<Job> answered = job -> unanswered--;
    partition = work.open(0, queues, records::add, answered);
    crawl = new Crawl(jobs, work.limits(), records::add, answered, System::currentTimeMillis);
  }

  /** Takes the value of an input record. */
  public void send(byte[] event) {
    Admission.Decision decision =
        admission.admit(
            new Admission.Input(
                0, offset, offset++, System.currentTimeMillis(), null, event, List.of()));
    unanswered += decision.admitted() ? 1 : 0;
    records.addAll(decision.records());
  }

  /** Works until every event has all its answers. */
  public void finish() {
    runUntil(() -> unanswered == 0 && !crawl.hasChores());
  }

  /** Works until the condition holds with no record on its way. */
  public void runUntil(BooleanSupplier condition) {
    while (!records.isEmpty() || !condition.getAsBoolean()) {
      if (work.failure().isDone()) {
        throw new IllegalStateException("a worker thread has died", work.failure().join());
      }
      if (records.isEmpty() && !crawl.hasChores()) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
      }
      for (Outgoing record; (record = records.poll()) != null; ) {
        listener.accept(record);
        if (record.channel() == Outgoing.Channel.FRONTIER) {
          partition.accept(record.value());
        } else if (record.channel() == Outgoing.Channel.CRAWL) {
          crawl.accept(record.value());
        }
      }
      partition.tick();
      if (crawl.hasChores()) {
        crawl.doChore();
      }
    }
  }

  /** The entries in both stages' tables. */
  int stored() {
    return queues.size() + jobs.size();
  }

  @Override
  public void close() {
    partition.close();
  }
}

package dev.weir.app.engine;

import dev.weir.stage.admit.Admission;
import dev.weir.stage.admit.Defaults;
import dev.weir.stage.crawl.CrawlStage;
import dev.weir.stage.frontier.queue.FetchStage;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import dev.weir.stage.job.outgoing.RecordLimits;
import dev.weir.stage.store.Table;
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
  private final Consumer<OutgoingRecord> listener;

  private final Deque<OutgoingRecord> records = new ArrayDeque<>();
  private final Workers workers;
  private final FetchStage fetch;
  private final CrawlStage crawl;
  private long offset;
  private long unanswered;

  DryRun(
      Defaults defaults,
      RecordLimits limits,
      Workers workers,
      Table queues,
      Table jobs,
      Consumer<OutgoingRecord> listener) {
    admission = new Admission(defaults, limits);
    this.listener = listener;
    this.workers = workers;
    Consumer<Job> answered = job -> unanswered--;
    fetch = workers.stages().open(0, queues, records::add, answered, task -> {});
    crawl = new CrawlStage(jobs, limits, records::add, answered, System::currentTimeMillis);
  }

  public Workers workers() {
    return workers;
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
      if (workers.failure().isDone()) {
        throw new IllegalStateException("a worker thread has died", workers.failure().join());
      }
      if (records.isEmpty() && !crawl.hasChores()) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
      }
      for (OutgoingRecord record; (record = records.poll()) != null; ) {
        listener.accept(record);
        if (record.channel() == OutgoingRecord.Channel.FRONTIER) {
          fetch.accept(record.value());
        } else if (record.channel() == OutgoingRecord.Channel.CRAWL) {
          crawl.accept(record.value(), 0);
        }
      }
      fetch.tick();
      if (crawl.hasChores()) {
        crawl.doChore();
      }
    }
  }

  @Override
  public void close() {
    fetch.close();
  }
}

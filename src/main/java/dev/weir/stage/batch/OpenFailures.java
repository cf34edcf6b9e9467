package dev.weir.stage.batch;

import dev.weir.event.Reason;
import dev.weir.fetch.http.Cookies;
import dev.weir.stage.CrawlContext;
import dev.weir.stage.job.BatchCommand;
import dev.weir.stage.job.BatchCommand.Failed;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.Note;
import dev.weir.stage.job.PageTask;
import dev.weir.stage.job.Report;
import dev.weir.stage.job.StepTask;
import dev.weir.stage.job.Task;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import dev.weir.stage.job.progress.BatchChange;
import dev.weir.stage.job.progress.BatchRecord;
import dev.weir.stage.job.progress.ClosedFailures;
import dev.weir.stage.store.Counter;
import dev.weir.stage.store.StoredFormat;
import dev.weir.stage.store.Table;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The failures of a partition's batches that can still be closed, each with the task or the event
 * that a retry would send. A batch may have millions, so a <i>sweep</i> goes through them a few at
 * a time. For one thread.
 */
final class OpenFailures {
  static final StoredFormat<Failed> FAILED = new StoredFormat<>(Failed.class);
  private static final StoredFormat<Sweep> SWEEP = new StoredFormat<>(Sweep.class);
  private static final int AT_ONCE = 500;
  private static final int BYTES_AT_ONCE = 128 * 1024;

  private final CrawlContext context;
  private final Table table;
  private final Deque<Sweep> sweeps = new ArrayDeque<>();

  /** No list of closed failures is older than this key. */
  private byte[] oldestClosed = BatchKeys.CLOSED;

  /** What a sweep does with each failure. Stored by name. */
  enum Action {
    /** Sends its work again, and closes it. */
    RETRY,
    /** Closes it, as its watch has a new round. */
    CLOSE,
    /** Leaves it open for good. */
    DROP
  }

  /** It takes the entries under the prefix that were stored before it, as their numbers tell. */
  private record Sweep(
      String batch,
      long number,
      Action action,
      @Nullable Reason reason,
      byte[] prefix,
      byte[] from) {
    byte[] key() {
      return BatchKeys.under(BatchKeys.under(BatchKeys.SWEEPS, BatchCommand.key(batch)), number);
    }
  }

  OpenFailures(CrawlContext context) {
    this.context = context;
    table = context.table();
    table.scan(
        BatchKeys.SWEEPS,
        Table.end(BatchKeys.SWEEPS),
        (key, value) -> sweeps.add(SWEEP.read(value)));
  }

  void add(BatchRecord record, Failed failed) {
    byte[] prefix = BatchKeys.failures(record.batch, failed.watch());
    table.put(BatchKeys.under(prefix, record.serial++), FAILED.write(failed));
    countRetryable(record, failed, 1);
  }

  /** Tells a crawl that it need not keep its seen pages for this task. */
  void letGo(Failed failed) {
    Task task = failed.task();
    if (task != null && task.job().shape() != Job.Shape.SINGLE) {
      unpark(task.job(), null);
    }
  }

  void retry(BatchRecord record, @Nullable Reason reason) {
    begin(record, Action.RETRY, reason, BatchKeys.failures(record.batch, null));
  }

  void closeRoundsOf(BatchRecord record, String watch) {
    byte[] prefix = BatchKeys.failures(record.batch, watch);
    if (!record.failures.isEmpty() && table.hasPrefix(prefix)) {
      begin(record, Action.CLOSE, null, prefix);
    }
  }

  /** Returns false if there is nothing to drop. */
  boolean drop(BatchRecord record) {
    byte[] prefix = BatchKeys.failures(record.batch);
    boolean any = record.serial > 0 && table.hasPrefix(prefix);
    if (any) {
      begin(record, Action.DROP, null, prefix);
    }
    return any;
  }

  private void begin(BatchRecord record, Action action, @Nullable Reason reason, byte[] prefix) {
    add(new Sweep(record.batch, record.serial++, action, reason, prefix, prefix));
  }

  private void add(Sweep sweep) {
    table.put(sweep.key(), SWEEP.write(sweep));
    sweeps.add(sweep);
  }

  /** The batch whose sweep is next; null if there is none. */
  @Nullable String next() {
    return sweeps.isEmpty() ? null : sweeps.element().batch();
  }

  /** Goes on with the sweep of the {@link #next} batch. The caller saves its record. */
  void sweepSome(BatchRecord record) {
    Sweep sweep = sweeps.remove();
    List<Map.Entry<byte[], byte[]>> some =
        table.batch(sweep.from(), sweep.prefix(), AT_ONCE, BYTES_AT_ONCE);
    List<String> closed = new ArrayList<>();
    boolean ended = some.isEmpty();
    for (Map.Entry<byte[], byte[]> entry : some) {
      if (BatchKeys.number(entry.getKey()) > sweep.number()) {
        // Only a drop spans several watches, each with numbers of its own.
        ended |= sweep.action() != Action.DROP;
        continue;
      }
      Failed failed = FAILED.read(entry.getValue());
      if (sweep.reason() == null
          || failed.failures().stream().anyMatch(one -> one.reason() == sweep.reason())) {
        table.delete(entry.getKey());
        take(record, failed, sweep.action(), closed);
      }
    }
    publish(record, closed);
    if (ended) {
      table.delete(sweep.key());
      record.retrying -= sweep.action() == Action.RETRY ? 1 : 0;
    } else {
      byte[] from = Table.after(some.get(some.size() - 1).getKey());
      add(
          new Sweep(
              sweep.batch(), sweep.number(), sweep.action(), sweep.reason(), sweep.prefix(), from));
    }
  }

  private void take(BatchRecord record, Failed failed, Action action, List<String> closed) {
    countRetryable(record, failed, -1);
    if (action == Action.DROP) {
      letGo(failed);
      return;
    } else if (action == Action.RETRY) {
      sendAgain(record, failed);
    }
    for (BatchCommand.OpenFailure failure : failed.failures()) {
      BatchChange.add(record.failures, failure.reason(), -1);
      record.closedFailures++;
      closed.add(failure.id());
    }
  }

  /** An event is admitted anew, and so counts for itself. */
  private void sendAgain(BatchRecord record, Failed failed) {
    BatchCommand.SentEvent event = failed.event();
    if (event != null) {
      context.send(
          OutgoingRecord.keyed(
              OutgoingRecord.Channel.URLS, event.id(), event.value(), event.headers()));
      return;
    }
    Task task = Objects.requireNonNull(failed.task());
    record.open++;
    if (task.job().shape() != Job.Shape.SINGLE) {
      unpark(task.job(), task);
    } else if (task instanceof StepTask steps) {
      context.send(
          OutgoingRecord.of(
              new StepTask(task.job().asRetried(), steps.number(), steps.result(), steps.retry())));
    } else {
      context.send(
          OutgoingRecord.of(((PageTask) task).again(task.job().asRetried(), task.number(), null)));
    }
  }

  private void unpark(Job job, @Nullable Task task) {
    context.send(
        OutgoingRecord.of(new Report(job, 0, Cookies.NONE, List.of(new Note.Unparked(task)))));
  }

  private static void countRetryable(BatchRecord record, Failed failed, long more) {
    if (failed.watch() == null) {
      failed.failures().forEach(one -> BatchChange.add(record.retryable, one.reason(), more));
    }
  }

  private void publish(BatchRecord record, List<String> closed) {
    if (!closed.isEmpty()) {
      byte[] key = BatchKeys.under(BatchCommand.key(record.batch), record.serial++);
      context.send(
          OutgoingRecord.ofJobs(key, ClosedFailures.FORMAT.write(new ClosedFailures(closed))));
      table.put(
          BatchKeys.under(BatchKeys.under(BatchKeys.CLOSED, context.now()), key), Counter.write(0));
      record.updatedAt = Math.max(record.updatedAt, context.now());
    }
  }

  /** Deletes some of the lists of closed failures that are older than this time. */
  void expire(long before) {
    byte[] end = BatchKeys.under(BatchKeys.CLOSED, Math.max(0, before));
    for (Map.Entry<byte[], byte[]> entry :
        table.batch(oldestClosed, BatchKeys.CLOSED, AT_ONCE, Long.MAX_VALUE)) {
      byte[] key = entry.getKey();
      if (Arrays.compareUnsigned(key, end) > 0) {
        return;
      }
      table.delete(key);
      oldestClosed = key;
      context.send(
          OutgoingRecord.ofJobs(Arrays.copyOfRange(key, end.length + 1, key.length), new byte[0]));
    }
  }
}

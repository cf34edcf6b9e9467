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
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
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
  private static final long BETWEEN_EXPIRIES = Duration.ofDays(1).toMillis();
  private static final int AT_ONCE = 500;
  private static final int BYTES_AT_ONCE = 128 * 1024;

  private final CrawlContext context;
  private final Table table;

  /** Batches take turns, and the sweeps of one run in the order in which they were asked for. */
  private final Map<String, Deque<Sweep>> sweeps = new LinkedHashMap<>();

  /** No list of closed failures is older than this key. */
  private byte[] oldestClosed = BatchKeys.CLOSED;

  /** What a sweep does with each failure. Stored by name. */
  enum Action {
    /** Sends its work again, and closes it. */
    RETRY,
    /** Closes it, as its watch has a new round. */
    CLOSE,
    /** Leaves it open for good. */
    DROP,
    /** The same, if it is older than {@link BatchRecord#KEPT}. */
    EXPIRE;

    boolean drops() {
      return this == DROP || this == EXPIRE;
    }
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
      return BatchKeys.under(Table.under(BatchKeys.SWEEPS, BatchCommand.key(batch)), number);
    }

    Sweep after(byte[] key) {
      return new Sweep(batch, number, action, reason, prefix, Table.after(key));
    }
  }

  OpenFailures(CrawlContext context) {
    this.context = context;
    table = context.table();
    table.scan(
        BatchKeys.SWEEPS, Table.end(BatchKeys.SWEEPS), (key, value) -> enqueue(SWEEP.read(value)));
  }

  void add(BatchRecord record, Failed failed) {
    byte[] prefix = BatchKeys.failures(record.batch, failed.watch());
    table.put(BatchKeys.failure(prefix, record.serial++, context.now()), FAILED.write(failed));
    record.dropAt =
        record.dropAt != 0 ? record.dropAt : context.now() + BatchRecord.KEPT.toMillis();
    failed.countIn(record.retryable, 1);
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

  /** Stops the batch's retries, and drops all its failures. Returns false if it has none. */
  boolean drop(BatchRecord record) {
    byte[] prefix = BatchKeys.failures(record.batch);
    if (record.serial == 0 || !table.hasPrefix(prefix)) {
      return false;
    }
    for (Sweep sweep : List.copyOf(sweeps.getOrDefault(record.batch, new ArrayDeque<>()))) {
      if (sweep.action() == Action.RETRY) {
        end(record, sweep);
      }
    }
    begin(record, Action.DROP, null, prefix);
    return true;
  }

  /** Drops the old failures of a batch that stays in use. Returns false if it is not yet time. */
  boolean dropOld(BatchRecord record) {
    if (record.dropAt == 0 || context.now() < record.dropAt) {
      return false;
    }
    byte[] prefix = BatchKeys.failures(record.batch);
    record.dropAt = 0;
    if (table.hasPrefix(prefix)) {
      record.dropAt = context.now() + BETWEEN_EXPIRIES;
      begin(record, Action.EXPIRE, null, prefix);
    }
    return true;
  }

  private void begin(BatchRecord record, Action action, @Nullable Reason reason, byte[] prefix) {
    Sweep sweep = new Sweep(record.batch, record.serial++, action, reason, prefix, prefix);
    table.put(sweep.key(), SWEEP.write(sweep));
    enqueue(sweep);
  }

  private boolean enqueue(Sweep sweep) {
    return sweeps.computeIfAbsent(sweep.batch(), batch -> new ArrayDeque<>()).add(sweep);
  }

  private void end(BatchRecord record, Sweep sweep) {
    table.delete(sweep.key());
    record.retrying -= sweep.action() == Action.RETRY ? 1 : 0;
    sweeps.computeIfPresent(
        record.batch, (batch, own) -> own.remove(sweep) && own.isEmpty() ? null : own);
  }

  /** The batch whose sweep is next; null if there is none. */
  @Nullable String next() {
    return sweeps.isEmpty() ? null : sweeps.keySet().iterator().next();
  }

  /** Goes on with the sweep of the {@link #next} batch. The caller saves its record. */
  void sweepSome(BatchRecord record) {
    Deque<Sweep> own = Objects.requireNonNull(sweeps.remove(record.batch));
    sweeps.put(record.batch, own);
    Sweep sweep = own.element();
    List<Map.Entry<byte[], byte[]>> some =
        table.batch(sweep.from(), sweep.prefix(), AT_ONCE, BYTES_AT_ONCE);
    List<String> closed = new ArrayList<>();
    boolean ended = some.isEmpty();
    for (Map.Entry<byte[], byte[]> entry : some) {
      if (BatchKeys.number(entry.getKey()) > sweep.number()) {
        // Only a drop spans several watches, each with numbers of its own.
        ended |= !sweep.action().drops();
      } else if (sweep.action() != Action.EXPIRE
          || BatchKeys.time(entry.getKey()) <= context.now() - BatchRecord.KEPT.toMillis()) {
        Failed failed = FAILED.read(entry.getValue());
        if (sweep.reason() == null
            || failed.failures().stream().anyMatch(one -> one.reason() == sweep.reason())) {
          table.delete(entry.getKey());
          take(record, failed, sweep.action(), closed);
        }
      }
    }
    publish(record, closed);
    if (ended) {
      end(record, sweep);
    } else {
      Sweep rest = own.remove().after(some.get(some.size() - 1).getKey());
      table.put(rest.key(), SWEEP.write(rest));
      own.push(rest);
    }
  }

  private void take(BatchRecord record, Failed failed, Action action, List<String> closed) {
    failed.countIn(record.retryable, -1);
    if (action.drops()) {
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
          OutgoingRecord.of(
              ((PageTask) task)
                  .again(task.job().asRetried().retriedAt(context.now()), task.number(), null)));
    }
  }

  private void unpark(Job job, @Nullable Task task) {
    context.send(
        OutgoingRecord.of(new Report(job, 0, Cookies.NONE, List.of(new Note.Unparked(task)))));
  }

  private void publish(BatchRecord record, List<String> closed) {
    if (!closed.isEmpty()) {
      byte[] key = BatchKeys.under(BatchCommand.key(record.batch), record.serial++);
      context.send(
          OutgoingRecord.ofJobs(key, ClosedFailures.FORMAT.write(new ClosedFailures(closed))));
      table.put(
          Table.under(BatchKeys.under(BatchKeys.CLOSED, context.now()), key), Counter.write(0));
      record.updatedAt = Math.max(record.updatedAt, context.now());
    }
  }

  /** Deletes some lists of closed failures that are older than this. Says whether more may be. */
  boolean expire(long before) {
    byte[] end = BatchKeys.under(BatchKeys.CLOSED, Math.max(0, before));
    List<Map.Entry<byte[], byte[]>> some =
        table.batch(oldestClosed, BatchKeys.CLOSED, AT_ONCE, Long.MAX_VALUE);
    for (Map.Entry<byte[], byte[]> entry : some) {
      byte[] key = entry.getKey();
      if (Arrays.compareUnsigned(key, end) > 0) {
        return false;
      }
      table.delete(key);
      oldestClosed = key;
      context.send(
          OutgoingRecord.ofJobs(Arrays.copyOfRange(key, end.length + 1, key.length), new byte[0]));
    }
    return some.size() == AT_ONCE;
  }
}

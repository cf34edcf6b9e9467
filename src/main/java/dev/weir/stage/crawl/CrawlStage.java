package dev.weir.stage.crawl;

import dev.weir.event.Fault;
import dev.weir.stage.CrawlContext;
import dev.weir.stage.batch.Batches;
import dev.weir.stage.job.BatchCommand;
import dev.weir.stage.job.Cancel;
import dev.weir.stage.job.CancelMarks;
import dev.weir.stage.job.CrawlRecord;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.Report;
import dev.weir.stage.job.WatchCommand;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import dev.weir.stage.job.outgoing.RecordLimits;
import dev.weir.stage.store.DamagedValueException;
import dev.weir.stage.store.JobKeys;
import dev.weir.stage.store.StoredFormat;
import dev.weir.stage.store.Table;
import dev.weir.stage.store.Version1;
import dev.weir.stage.watch.Watches;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * The crawl stage of one partition. Work that is too long for one transaction, which is sending a
 * join's results or a watch's changes, or deleting a large job, is stored as a chore and done a
 * little at a time. For one thread.
 */
public final class CrawlStage {
  private static final byte[] CHORES = {'c'};
  private static final int DELETES_AT_ONCE = 2000;

  private static final StoredFormat<Chore> CHORE = new StoredFormat<>(Chore.class, Version1::chore);

  private final Table table;
  private final CancelMarks cancels;
  private final Watches watches;
  private final Batches batches;
  private final CrawlContext context;

  private final Deque<Chore> chores = new ArrayDeque<>();

  /**
   * With an empty {@code from}, sends a join's results or a round's changes. Else deletes a job's
   * keys from there.
   */
  private record Chore(Job job, byte[] from) {
    static Chore sending(Job job) {
      return new Chore(job, new byte[0]);
    }

    byte[] key() {
      return ByteBuffer.allocate(13).put(CHORES).put(job.key()).array();
    }
  }

  /**
   * Goes on from what the table holds.
   *
   * @param answered told of each job as it gets its last answer
   */
  public CrawlStage(
      Table table,
      RecordLimits limits,
      Consumer<OutgoingRecord> out,
      Consumer<Job> answered,
      LongSupplier millis) {
    this.table = table;
    context = new CrawlContext(table, limits, out, answered, millis);
    cancels = new CancelMarks(table, 'x', millis);
    watches = new Watches(context);
    batches = new Batches(context, cancels);
    table.scan(CHORES, Table.end(CHORES), (key, value) -> chores.add(CHORE.read(value)));
  }

  /** Takes a record of the crawl topic. Returns false if it is not one of Weir's. */
  public boolean accept(byte[] record, long offset) {
    CrawlRecord decoded;
    try {
      decoded = CrawlRecord.of(record);
    } catch (DamagedValueException e) {
      return false;
    }
    if (decoded instanceof Cancel cancel) {
      cancels.add(cancel);
      watches.cancel(cancel);
      batches.cancel(cancel);
    } else if (decoded instanceof BatchCommand command) {
      batches.accept(command, offset);
    } else if (decoded instanceof WatchCommand.Repeat repeat) {
      if (cancels.stops(repeat.job())) {
        Job job = repeat.job();
        context.send(context.limits().failure(job, job.failure(Fault.cancelled())));
      } else {
        watches.accept(repeat);
      }
      context.close(repeat.job(), null);
    } else if (decoded instanceof WatchCommand command) {
      watches.accept(command);
    } else {
      accept((Report) decoded);
    }
    return true;
  }

  /**
   * Deletes what has grown too old to matter, and sends the rounds that are due. Call it about once
   * a second.
   */
  public void tidy() {
    cancels.expire();
    watches.tidy();
    batches.tidy();
  }

  private void accept(Report report) {
    JobLedger ledger = new JobLedger(report.job(), context, watches.round(report.job()));
    boolean hadChore = ledger.state.joining && table.get(Chore.sending(report.job()).key()) != null;
    new ReportReader(report, ledger, context).read();
    JobLedger.Progress standing = ledger.settle();
    if (hadChore && ledger.state.dormant) {
      dropJoinChore(report.job());
    }
    if (standing == JobLedger.Progress.CLOSED) {
      close(ledger);
    } else if (standing == JobLedger.Progress.SENDING && !hadChore) {
      add(Chore.sending(report.job()));
    }
  }

  public boolean hasChores() {
    return !chores.isEmpty() || watches.hasChores() || batches.hasChores();
  }

  /** Does a few milliseconds of the next chore. Jobs are served round-robin. */
  public void doChore() {
    watches.doChore();
    batches.doChore();
    Chore chore = chores.poll();
    if (chore == null) {
      return;
    }
    if (chore.from().length > 0) {
      table.delete(chore.key());
      clear(chore.job(), chore.from());
      return;
    }
    JobLedger ledger = new JobLedger(chore.job(), context, watches.round(chore.job()));
    // A job that is sending its results or changes has no task left to tell it of a cancel.
    ledger.state.cancelled |= cancels.stops(chore.job());
    ledger.guarded(ledger::sendSome);
    JobLedger.Progress standing = ledger.settle();
    if (standing == JobLedger.Progress.SENDING) {
      chores.add(chore);
      return;
    }
    table.delete(chore.key());
    if (standing == JobLedger.Progress.CLOSED) {
      close(ledger);
    }
  }

  private void dropJoinChore(Job job) {
    table.delete(Chore.sending(job).key());
    chores.removeIf(
        c -> c.job().partition() == job.partition() && c.job().position() == job.position());
  }

  private void close(JobLedger ledger) {

    clear(ledger.job, ledger.jobKeys.prefix());
  }

  private void clear(Job job, byte[] from) {
    List<byte[]> keys = new ArrayList<>();
    byte[] end = Table.end(new JobKeys(job.key()).prefix());
    table.scan(from, end, (key, value) -> keys.add(key) && keys.size() < DELETES_AT_ONCE);
    keys.forEach(table::delete);
    if (keys.size() == DELETES_AT_ONCE) {
      add(new Chore(job, keys.get(keys.size() - 1)));
    }
  }

  private void add(Chore chore) {
    table.put(chore.key(), CHORE.write(chore));
    chores.add(chore);
  }
}

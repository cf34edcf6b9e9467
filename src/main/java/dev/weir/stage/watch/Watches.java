package dev.weir.stage.watch;

import dev.weir.event.UserObject;
import dev.weir.stage.CrawlContext;
import dev.weir.stage.job.Cancel;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.WatchCommand;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import dev.weir.stage.job.outgoing.OutgoingRecord.Channel;
import dev.weir.stage.job.watched.WatchId;
import dev.weir.stage.store.Counter;
import dev.weir.stage.store.JobKeys;
import dev.weir.stage.store.JobKeys.Kind;
import dev.weir.stage.store.Table;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The watches of one partition of the crawl stage: their rounds, memories and schedules. All of it
 * is in the stage's table, and so commits with the changes that it sends. For one thread.
 */
public final class Watches {
  private final CrawlContext context;
  private final Table table;
  private final Schedules schedules;
  private final Variants variants;
  private final MemoryEraser eraser;
  private final WatchedRows rows;
  private boolean moreDue;

  /** Goes on from what the table holds. */
  public Watches(CrawlContext context) {
    this.context = context;
    table = context.table();
    schedules = new Schedules(context, this);
    variants = new Variants(table, this, schedules);
    eraser = new MemoryEraser(table, this::publish);
    rows = new WatchedRows(context);
  }

  public void accept(WatchCommand command) {
    if (command instanceof WatchCommand.Start start) {
      begin(start.of(variants.choose(start.watch(), start.identity(), start.job())));
    } else if (command instanceof WatchCommand.Repeat repeat) {
      schedules.set(repeat.of(variants.choose(repeat.watch(), repeat.identity(), repeat.job())));
    } else if (command instanceof WatchCommand.Refused refused) {
      schedules.arrived(refused.watch());
      schedules.sendOwed(refused.watch());
    } else if (command instanceof WatchCommand.RowSeen seen) {
      rows.seen(seen);
    } else if (command instanceof WatchCommand.RowGone gone) {
      rows.gone(gone);
    } else if (command instanceof WatchCommand.RowsEnd end) {
      rows.end(end);
    } else if (command instanceof WatchCommand.Forget forget) {
      eraser.forget(forget.name());
      rows.forget(forget.name());
    } else if (command instanceof WatchCommand.Restore restore) {
      variants.beginRun();
      restore.entries().stream()
          .filter(saved -> WatchKeys.isMemory(saved.key()))
          .forEach(saved -> table.put(saved.key(), saved.value()));
    }
  }

  /** Deletes the schedules that the cancel stops. Their memories stay. */
  public void cancel(Cancel cancel) {
    schedules.cancel(cancel);
  }

  /** The job's round, or null if it has no watch. */
  public @Nullable Round round(Job job) {
    RoundState state =
        job.watch() == null
            ? null
            : table.get(new JobKeys(job.key()).key(Kind.ROUND), RoundState.FORMAT);
    return state == null ? null : new Round(context, this, state);
  }

  /** Sends some of the rounds that are due. Call it about once a second. */
  public void tidy() {
    moreDue = schedules.serveDue();
  }

  public boolean hasChores() {
    return moreDue || eraser.hasMore() || rows.hasMore();
  }

  /** Does a few milliseconds of work, if there is any. */
  public void doChore() {
    if (moreDue) {
      tidy();
    }
    if (eraser.hasMore()) {
      eraser.deleteSome();
    }
    if (rows.hasMore()) {
      rows.sweepSome();
    }
  }

  private void begin(WatchCommand.Start start) {
    WatchId watch = start.watch();
    Round.begin(context, this, start);
    countOpen(watch, 1);
    schedules.arrived(watch);
    publish(watch);
  }

  void closed(WatchId watch) {
    countOpen(watch, -1);
    variants.answered(watch);
    schedules.sendOwed(watch);
    publish(watch);
  }

  long epoch(String name) {
    return eraser.epoch(name);
  }

  boolean isOpen(WatchId watch) {
    return table.get(WatchKeys.openRounds(watch)) != null;
  }

  /** Keeps the open rounds from reporting anything more. Returns false if there is none. */
  boolean abandonOpenRounds(WatchId watch) {
    if (!isOpen(watch)) {
      return false;
    }
    WatchMemory memory = new WatchMemory(table, watch, epoch(watch.name()));
    WatchHead head = memory.head();
    head.believed = head.rounds + 1;
    memory.save(head);
    return true;
  }

  private void countOpen(WatchId watch, int more) {
    byte[] key = WatchKeys.openRounds(watch);
    long open = Counter.read(table.get(key)) + more;
    if (open > 0) {
      table.put(key, Counter.write(open));
    } else {
      table.delete(key);
    }
  }

  /**
   * Sends the watch's state to the status topic. If nothing is left of it, deletes it there and
   * frees its variant.
   */
  void publish(WatchId watch) {
    WatchHead head = new WatchMemory(table, watch, epoch(watch.name())).head();
    Schedules.Schedule schedule = schedules.get(watch.digest());
    WatchStatus status =
        new WatchStatus(
            watch.name(),
            UserObject.shorten(watch.url()),
            watch.variant(),
            schedule == null ? null : schedule.repeat().job().id(),
            schedule == null ? 0 : schedule.repeat().everyMillis(),
            schedule == null ? 0 : schedule.due(),
            isOpen(watch),
            head.records,
            head.last,
            head.lastEndedAt,
            head.past);
    boolean nothingLeft = schedule == null && head.rounds == 0;
    if (nothingLeft) {
      variants.release(watch);
    }
    byte[] value = nothingLeft ? new byte[0] : WatchStatus.FORMAT.write(status);
    context.send(
        OutgoingRecord.keyed(
            Channel.STATUS,
            WatchStatus.KEY_PREFIX + HexFormat.of().formatHex(watch.digest()),
            value,
            List.of()));
  }
}

package dev.weir.stage.watch;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.stage.CrawlContext;
import dev.weir.stage.job.Cancel;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.WatchCommand;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import dev.weir.stage.job.outgoing.OutgoingRecord.Channel;
import dev.weir.stage.job.watched.WatchId;
import dev.weir.stage.store.Counter;
import dev.weir.stage.store.StoredFormat;
import dev.weir.stage.store.Table;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The events that repeat. Each schedule is stored under its watch, and listed by due time and by
 * id. Memory holds only the earliest due time, so idle schedules cost nothing. For one thread.
 */
final class Schedules {
  /**
   * A round that was sent and has not begun after this long is taken to have expired. The time
   * counts only while this partition is open, as admission may be catching up after an outage.
   */
  private static final long START_TIMEOUT = Duration.ofMinutes(10).toMillis();

  private static final StoredFormat<Schedule> FORMAT = new StoredFormat<>(Schedule.class);

  /**
   * One repeating event.
   *
   * @param sentAt when a round was sent that has not begun yet, or 0
   * @param owed its first round waits for an open one to end
   */
  record Schedule(WatchCommand.Repeat repeat, long due, long sentAt, boolean owed) {}

  private final CrawlContext context;
  private final Watches watches;
  private final Table table;
  private final long openedAt;

  /** No schedule is due before this. */
  private long earliest;

  Schedules(CrawlContext context, Watches watches) {
    this.context = context;
    this.watches = watches;
    table = context.table();
    openedAt = context.now();
  }

  @Nullable Schedule get(byte[] watch) {
    return table.get(WatchKeys.schedule(watch), FORMAT);
  }

  /** Replaces the watch's schedule, and sends a first round as soon as none is open. */
  void set(WatchCommand.Repeat repeat) {
    byte[] watch = repeat.watch().digest();
    Schedule old = get(watch);
    if (old != null && repeat.job().precedes(old.repeat().job())) {
      return; // Events that have waited for their recipe come in any order.
    } else if (old != null) {
      delete(old);
    }
    table.put(idKey(repeat), Counter.write(0));
    turn(new Schedule(repeat, context.now(), old == null ? 0 : old.sentAt(), true));
  }

  void cancel(Cancel cancel) {
    byte[] prefix = WatchKeys.withId(cancel.id());
    List<Map.Entry<byte[], byte[]>> some = WatchKeys.batch(table, prefix, prefix);
    while (!some.isEmpty()) {
      for (Map.Entry<byte[], byte[]> entry : some) {
        Schedule schedule = Objects.requireNonNull(get(WatchKeys.digest(entry.getKey())));
        if (cancel.stops(schedule.repeat().job())) {
          delete(schedule);
          watches.publish(schedule.repeat().watch());
        }
      }
      some = WatchKeys.batch(table, Table.after(some.get(some.size() - 1).getKey()), prefix);
    }
  }

  /** An event of the watch has passed admission, or was refused there. */
  void arrived(WatchId watch) {
    Schedule schedule = get(watch.digest());
    if (schedule != null && schedule.sentAt() > 0) {
      put(new Schedule(schedule.repeat(), schedule.due(), 0, schedule.owed()));
    }
  }

  /** Sends the first round of a schedule that had to wait. */
  void sendOwed(WatchId watch) {
    Schedule schedule = get(watch.digest());
    if (schedule != null && schedule.owed()) {
      turn(schedule);
    }
  }

  /** Serves some schedules that are due, and says whether there may be more. */
  boolean serveDue() {
    long now = context.now();
    if (now < earliest) {
      return false;
    }
    List<Map.Entry<byte[], byte[]>> some =
        WatchKeys.batch(table, WatchKeys.due(earliest), WatchKeys.DUE);
    earliest = Long.MAX_VALUE;
    for (Map.Entry<byte[], byte[]> entry : some) {
      long due = Counter.read(entry.getValue());
      // A piece ends after a short time too, since events may be large.
      if (due > now || context.now() > now + 50) {
        earliest = Math.min(earliest, due);
        return due <= now;
      }
      turn(Objects.requireNonNull(get(WatchKeys.digest(entry.getKey()))));
    }
    if (!some.isEmpty()) {
      earliest = Counter.read(some.get(some.size() - 1).getValue());
    }
    return !some.isEmpty();
  }

  /** Sends a round unless one is open, and moves the schedule to its next time after now. */
  private void turn(Schedule schedule) {
    WatchCommand.Repeat repeat = schedule.repeat();
    long now = context.now();
    boolean busy =
        watches.isOpen(repeat.watch())
            || (schedule.sentAt() > 0
                && now - Math.max(schedule.sentAt(), openedAt) < START_TIMEOUT);
    if (!busy) {
      Job job = repeat.job();
      ObjectNode round = repeat.event().deepCopy();
      round.withObjectProperty("watch").put("variant", repeat.watch().label());
      context.send(OutgoingRecord.keyed(Channel.URLS, job.id(), Json.bytes(round), job.headers()));
    }
    long every = repeat.everyMillis();
    long due = schedule.due() + Math.max(0, Math.floorDiv(now - schedule.due(), every) + 1) * every;
    table.delete(dueKey(schedule));
    Schedule next =
        new Schedule(repeat, due, busy ? schedule.sentAt() : now, busy && schedule.owed());
    put(next);
    table.put(dueKey(next), Counter.write(due));
    earliest = Math.min(earliest, due);
    watches.publish(repeat.watch());
  }

  private void put(Schedule schedule) {
    table.put(WatchKeys.schedule(schedule.repeat().watch().digest()), FORMAT.write(schedule));
  }

  private void delete(Schedule schedule) {
    table.delete(WatchKeys.schedule(schedule.repeat().watch().digest()));
    table.delete(dueKey(schedule));
    table.delete(idKey(schedule.repeat()));
  }

  private static byte[] dueKey(Schedule schedule) {
    return Table.under(WatchKeys.due(schedule.due()), schedule.repeat().watch().digest());
  }

  private static byte[] idKey(WatchCommand.Repeat repeat) {
    return Table.under(WatchKeys.withId(repeat.job().id()), repeat.watch().digest());
  }
}

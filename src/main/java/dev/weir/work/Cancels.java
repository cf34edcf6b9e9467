package dev.weir.work;

import dev.weir.job.Cancel;
import dev.weir.job.Job;
import dev.weir.job.Order;
import dev.weir.job.Shelf;
import dev.weir.job.Table;
import dev.weir.job.Task;
import dev.weir.job.WireIn;
import dev.weir.job.WireOut;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One partition's cancels. Each is kept as a mark, for tasks that are still on their way, and a
 * sweep finds the tasks that are already stored. However many cancels come during one sweep, one
 * more serves them all. For the stream thread alone.
 */
final class Cancels {
  private static final byte[] MARKS = {'c'};
  private static final Duration KEPT = Duration.ofDays(1);
  private static final int STEP = 2000;

  private final Table table;
  private boolean any;
  private boolean sweepAgain;
  private byte @Nullable [] sweepAt;

  Cancels(Table table) {
    this.table = table;
    table.scan(
        MARKS,
        Table.end(MARKS),
        (key, value) -> {
          any = true;
          return false;
        });
    sweepAgain = any;
  }

  void add(Cancel cancel) {
    byte[] mark =
        new WireOut().number(System.currentTimeMillis()).bytes(cancel.toBytes()).toBytes();
    table.put(key(cancel.id()), mark);
    any = true;
    sweepAgain = true;
  }

  boolean stops(Job job) {
    byte[] mark = any ? table.get(key(job.id())) : null;
    if (mark == null) {
      return false;
    }
    WireIn in = new WireIn(mark);
    in.number();
    return ((Cancel) Order.of(in.bytes())).stops(job);
  }

  boolean sweeping() {
    return sweepAgain || sweepAt != null;
  }

  /** Goes a step through the stored tasks, and then through the marks, to delete old ones. */
  void sweep(BiConsumer<Task, Long> stop) {
    if (sweepAt == null) {
      sweepAt = Backlog.TASKS;
      sweepAgain = false;
    }
    boolean tasks = sweepAt[0] == Backlog.TASKS[0];
    List<Map.Entry<byte[], byte[]>> entries = new ArrayList<>();
    long[] room = {STEP};
    table.scan(
        sweepAt,
        Table.end(tasks ? Backlog.TASKS : MARKS),
        (key, value) -> {
          entries.add(Map.entry(key, value));
          room[0] -= 1 + value.length / 2048;
          return room[0] > 0;
        });
    long expired = System.currentTimeMillis() - KEPT.toMillis();
    for (Map.Entry<byte[], byte[]> entry : entries) {
      if (tasks) {
        Task task = (Task) Order.of(entry.getValue());
        if (stops(task.job())) {
          stop.accept(task, Backlog.sequenceInTaskKey(entry.getKey()));
        }
      } else if (new WireIn(entry.getValue()).number() < expired) {
        table.delete(entry.getKey());
      }
      sweepAt = Table.after(entry.getKey());
    }
    if (room[0] > 0) {
      sweepAt = tasks ? MARKS : null;
    }
  }

  private static byte[] key(String id) {
    return ByteBuffer.allocate(18).put(MARKS).put((byte) 0).put(Shelf.digest(id)).array();
  }
}

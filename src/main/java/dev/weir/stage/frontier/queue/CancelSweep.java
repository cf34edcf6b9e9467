package dev.weir.stage.frontier.queue;

import dev.weir.stage.job.Cancel;
import dev.weir.stage.job.CancelMarks;
import dev.weir.stage.job.FrontierRecord;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.Task;
import dev.weir.stage.store.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Applies cancels to one frontier partition. Each cancel is stored as a mark, which stops tasks
 * that arrive later. A sweep through the table finds the tasks that are already stored. All the
 * cancels that arrive during one sweep share the next. For the stream thread alone.
 */
final class CancelSweep {
  private static final int STEP = 2000;

  private final Table table;
  private final CancelMarks marks;
  private boolean sweepAgain;
  private byte @Nullable [] sweepAt;

  CancelSweep(Table table, LongSupplier millis) {
    this.table = table;
    marks = new CancelMarks(table, 'c', millis);
    sweepAgain = !marks.isEmpty();
  }

  void add(Cancel cancel) {
    marks.add(cancel);
    sweepAgain = true;
  }

  boolean stops(Job job) {
    return marks.stops(job);
  }

  boolean sweeping() {
    return sweepAgain || sweepAt != null;
  }

  void expire() {
    if (!sweeping()) {
      marks.expire();
    }
  }

  /** Goes a step through the stored tasks, and hands over the cancelled ones with their keys. */
  void sweep(BiConsumer<byte[], Task> stop) {
    if (sweepAt == null) {
      sweepAt = HostQueue.TASKS;
      sweepAgain = false;
    }
    List<Map.Entry<byte[], byte[]>> entries = new ArrayList<>();
    long[] room = {STEP};
    table.scan(
        sweepAt,
        Table.end(HostQueue.TASKS),
        (key, value) -> {
          entries.add(Map.entry(key, value));
          room[0] -= 1 + value.length / 2048;
          return room[0] > 0;
        });
    for (Map.Entry<byte[], byte[]> entry : entries) {
      Task task = (Task) FrontierRecord.of(entry.getValue());
      if (stops(task.job())) {
        stop.accept(entry.getKey(), task);
      }
      sweepAt = Table.after(entry.getKey());
    }
    if (room[0] > 0) {
      sweepAt = null;
    }
  }
}

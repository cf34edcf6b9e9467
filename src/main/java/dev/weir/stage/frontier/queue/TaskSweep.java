package dev.weir.stage.frontier.queue;

import dev.weir.stage.job.FrontierRecord;
import dev.weir.stage.job.Task;
import dev.weir.stage.store.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Goes through a partition's stored tasks, a step at a time, to find those that a cancel or a pause
 * is meant for. All that are asked for during one sweep share the next. For the stream thread
 * alone.
 */
final class TaskSweep {
  static final int STEP = 2000;

  private final Table table;
  private boolean again;
  private byte @Nullable [] at;

  TaskSweep(Table table) {
    this.table = table;
  }

  void request() {
    again = true;
  }

  boolean isRunning() {
    return again || at != null;
  }

  /** Hands over the next tasks, with their keys. The visitor may delete each. */
  void step(BiConsumer<byte[], Task> visitor) {
    if (at == null) {
      at = HostQueue.TASKS;
      again = false;
    }
    List<Map.Entry<byte[], byte[]>> entries = new ArrayList<>();
    long[] room = {STEP};
    table.scan(
        at,
        Table.end(HostQueue.TASKS),
        (key, value) -> {
          entries.add(Map.entry(key, value));
          room[0] -= 1 + value.length / 2048;
          return room[0] > 0;
        });
    for (Map.Entry<byte[], byte[]> entry : entries) {
      visitor.accept(entry.getKey(), (Task) FrontierRecord.of(entry.getValue()));
      at = Table.after(entry.getKey());
    }
    if (room[0] > 0) {
      at = null;
    }
  }
}

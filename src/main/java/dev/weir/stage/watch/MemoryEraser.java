package dev.weir.stage.watch;

import dev.weir.stage.job.watched.WatchId;
import dev.weir.stage.store.Counter;
import dev.weir.stage.store.StoredFormat;
import dev.weir.stage.store.Table;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Deletes what the watches of one name remember, for {@code weir forget}. The keys of a memory hold
 * the name's <i>epoch</i>, so raising that empties the memory at once. The old entries are then
 * deleted a batch at a time. For one thread.
 */
final class MemoryEraser {
  private static final StoredFormat<Sweep> FORMAT = new StoredFormat<>(Sweep.class);

  private final Table table;
  private final Consumer<WatchId> forgotten;
  private final Deque<Sweep> sweeps = new ArrayDeque<>();

  private record Sweep(byte[] prefix, byte[] from) {
    byte[] key() {
      return Table.under(WatchKeys.FORGOTTEN, prefix);
    }
  }

  /** {@code forgotten} is told of each watch whose memory is deleted. */
  MemoryEraser(Table table, Consumer<WatchId> forgotten) {
    this.table = table;
    this.forgotten = forgotten;
    table.scan(
        WatchKeys.FORGOTTEN,
        Table.end(WatchKeys.FORGOTTEN),
        (key, value) -> sweeps.add(FORMAT.read(value)));
  }

  long epoch(String name) {
    return Counter.read(table.get(WatchKeys.epoch(name)));
  }

  void forget(String name) {
    long epoch = epoch(name);
    byte[] prefix = WatchKeys.memories(name, epoch);
    if (table.hasPrefix(prefix)) {
      table.put(WatchKeys.epoch(name), Counter.write(epoch + 1));
      add(new Sweep(prefix, prefix));
    }
  }

  boolean hasMore() {
    return !sweeps.isEmpty();
  }

  void deleteSome() {
    Sweep sweep = sweeps.remove();
    List<Map.Entry<byte[], byte[]>> some = WatchKeys.batch(table, sweep.from(), sweep.prefix());
    for (Map.Entry<byte[], byte[]> entry : some) {
      table.delete(entry.getKey());
      WatchId watch = WatchMemory.headOf(sweep.prefix(), entry.getKey(), entry.getValue());
      if (watch != null) {
        forgotten.accept(watch);
      }
    }
    if (some.isEmpty()) {
      table.delete(sweep.key());
    } else {
      add(new Sweep(sweep.prefix(), Table.after(some.get(some.size() - 1).getKey())));
    }
  }

  private void add(Sweep sweep) {
    table.put(sweep.key(), FORMAT.write(sweep));
    sweeps.add(sweep);
  }
}

package dev.weir.stage.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.stage.job.progress.BatchChange;
import dev.weir.stage.job.progress.BatchRecord;
import dev.weir.stage.store.Counter;
import dev.weir.stage.store.Table;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Counts a batch's tasks in each queue, which says what the batch waits for. A few counts stand in
 * its record. The others have keys of their own, and move in as those queues empty, so that the one
 * host that holds a large batch up is named in the end.
 */
record BatchQueues(Table table, BatchRecord record) {
  private static final int IN_RECORD = 10;

  void add(Map<String, Long> changes) {
    changes.forEach(this::add);
    // Each search goes on from the last, since passing the keys deleted so far takes time.
    while (record.queues.size() < IN_RECORD && record.otherQueues > 0) {
      byte[] prefix = BatchKeys.queues(record.batch);
      String from = record.nextQueue;
      List<Map.Entry<byte[], byte[]>> found =
          table.batch(
              key(Objects.requireNonNullElse(from, "")),
              prefix,
              IN_RECORD - record.queues.size(),
              Long.MAX_VALUE);
      record.nextQueue = null;
      record.otherQueues = found.isEmpty() && from == null ? 0 : record.otherQueues - found.size();
      for (Map.Entry<byte[], byte[]> entry : found) {
        byte[] key = entry.getKey();
        record.nextQueue =
            new String(key, prefix.length + 1, key.length - prefix.length - 1, UTF_8);
        record.queues.put(record.nextQueue, Counter.read(entry.getValue()));
        table.delete(key);
      }
    }
  }

  private void add(String queue, long more) {
    boolean listed = record.queues.containsKey(queue);
    long before = listed || record.otherQueues == 0 ? 0 : Counter.read(table.get(key(queue)));
    if (listed || (before == 0 && record.queues.size() < IN_RECORD)) {
      BatchChange.add(record.queues, queue, more);
    } else if (before + more == 0) {
      table.delete(key(queue));
      record.otherQueues--;
    } else {
      table.put(key(queue), Counter.write(before + more));
      record.otherQueues += before == 0 ? 1 : 0;
    }
  }

  private byte[] key(String queue) {
    return Table.under(BatchKeys.queues(record.batch), queue.getBytes(UTF_8));
  }
}

package dev.weir.kafka.topology;

import dev.weir.stage.store.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the changelogs of small stores short. Compaction alone leaves a tombstone for every
 * finished page, for hours. So every two minutes a small store writes all its entries again, after
 * which the changelog's older records can be deleted. A local copy from before that point then
 * fails to catch up, and Streams restores it whole. For the stream thread alone.
 */
final class StoreSnapshots {
  private static final long INTERVAL = Duration.ofMinutes(2).toNanos();

  /**
   * Kafka frees a segment only once a later write has closed it, so snapshots go on for this many
   * rounds after the last work.
   */
  private static final int ROUNDS_AFTER_WORK = 6;

  private static final int MOST_BYTES = 2 * 1024 * 1024;
  private static final int ENTRY_OVERHEAD = 200;

  /** No store uses this key. Deleting it is the write of a store that is empty. */
  private static final byte[] UNUSED = {(byte) 0xFF};

  private final ThreadState thread;
  private final int partition;
  private final Map<TopicNames.Store, ? extends Table> tables;
  private long dueAt = System.nanoTime() + INTERVAL;
  private int roundsLeft = ROUNDS_AFTER_WORK;
  private @Nullable KafkaFuture<Map<TopicPartition, ListOffsetsResultInfo>> ends;

  StoreSnapshots(ThreadState thread, int partition, Map<TopicNames.Store, ? extends Table> tables) {
    this.thread = thread;
    this.partition = partition;
    this.tables = tables;
  }

  /** The stage has done some work. */
  void worked() {
    roundsLeft = ROUNDS_AFTER_WORK;
  }

  /**
   * Takes a snapshot if one is due, and returns where the changelogs may be cut once it has
   * committed.
   */
  List<Position.Trim> take() {
    if (ends == null && roundsLeft > 0 && System.nanoTime() - dueAt >= 0) {
      dueAt = System.nanoTime() + INTERVAL;
      ends =
          thread
              .admin
              .listOffsets(
                  tables.keySet().stream()
                      .collect(Collectors.toMap(this::changelog, store -> OffsetSpec.latest())))
              .all();
    }
    if (ends == null || !ends.isDone()) {
      return List.of();
    }
    Map<TopicPartition, ListOffsetsResultInfo> known =
        ends.toCompletionStage().toCompletableFuture().exceptionally(e -> Map.of()).join();
    ends = null;
    List<Position.Trim> trim = new ArrayList<>();
    tables.forEach(
        (store, table) -> {
          ListOffsetsResultInfo end = known.get(changelog(store));
          if (end != null && rewrite(table)) {
            trim.add(new Position.Trim(store, end.offset()));
          }
        });
    roundsLeft--;
    return trim;
  }

  /** Returns false, and writes nothing, if the store is too large. */
  private static boolean rewrite(Table table) {
    List<Map.Entry<byte[], byte[]>> entries = new ArrayList<>();
    long[] room = {MOST_BYTES};
    table.scan(
        new byte[] {0},
        UNUSED,
        (key, value) -> {
          entries.add(Map.entry(key, value));
          room[0] -= key.length + value.length + ENTRY_OVERHEAD;
          return room[0] > 0;
        });
    if (room[0] <= 0) {
      return false;
    }
    entries.forEach(entry -> table.put(entry.getKey(), entry.getValue()));
    table.delete(UNUSED);
    return true;
  }

  private TopicPartition changelog(TopicNames.Store store) {
    return new TopicPartition(thread.names.changelog(store), partition);
  }
}

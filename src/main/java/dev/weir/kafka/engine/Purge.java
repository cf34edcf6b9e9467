package dev.weir.kafka.engine;

import dev.weir.kafka.cluster.Offsets;
import dev.weir.kafka.lag.CommittedCounts;
import dev.weir.kafka.lag.OffsetPadding;
import dev.weir.kafka.topology.Position;
import dev.weir.kafka.topology.TopicNames;
import dev.weir.kafka.topology.TopicNames.Store;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.PolicyViolationException;

/**
 * Deletes what the stages have committed that they no longer need: the frontier and crawl records
 * that they have read, and the old parts of their changelogs. For one thread.
 */
final class Purge {
  /** Longer than a segment stays open, so that the next write closes it. */
  private static final long STILL_NANOS = Duration.ofMinutes(6).toNanos();

  private final TopicNames names;
  private final Offsets offsets;
  private final OffsetPadding padding;
  private final Map<TopicPartition, Long> purged = new HashMap<>();
  private final Map<TopicPartition, Long> movedAt = new HashMap<>();

  Purge(EngineTopics topics, OffsetPadding padding) {
    names = topics.settings.names();
    offsets = new Offsets(topics.admin);
    this.padding = padding;
  }

  void run(Map<CommittedCounts.Place, Position> positions) {
    Map<TopicPartition, Long> read = new HashMap<>();
    Map<TopicPartition, Long> trim = new HashMap<>();
    Map<String, String> ids = new HashMap<>();
    positions.forEach(
        (place, position) -> {
          String source = names.source(place.store());
          // Offsets from before a topic's id changed may name other records now.
          if (!ids.computeIfAbsent(source, t -> offsets.describe(t).topicId().toString())
              .equals(position.topicId())) {
            return;
          }
          position
              .trim()
              .forEach(
                  t ->
                      trim.put(
                          new TopicPartition(names.changelog(t.store()), place.partition()),
                          t.before()));
          if (place.store() != Store.ADMITTED) {
            read.put(new TopicPartition(source, place.partition()), position.next());
          }
        });
    long now = System.nanoTime();
    delete(read).forEach(partition -> movedAt.put(partition, now));
    try {
      delete(trim);
    } catch (AuthorizationException | PolicyViolationException e) {
      // Without the right, or on a topic that is only compacted, compaction does the work later.
      purged.putAll(trim);
    }
    closeSegments(now);
  }

  /** Returns the partitions that had something new to delete. */
  private Set<TopicPartition> delete(Map<TopicPartition, Long> before) {
    before.entrySet().removeIf(end -> end.getValue().equals(purged.getOrDefault(end.getKey(), 0L)));
    if (!before.isEmpty()) {
      offsets.deleteBefore(before);
      purged.putAll(before);
    }
    return before.keySet();
  }

  /**
   * Kafka keeps a partition's newest segment, deleted records and all, until a later write closes
   * it.
   */
  private void closeSegments(long now) {
    Map<TopicPartition, Long> still = new HashMap<>();
    movedAt.forEach(
        (partition, time) -> {
          if (now - time > STILL_NANOS) {
            still.put(partition, 1L);
          }
        });
    if (!still.isEmpty()) {
      movedAt.keySet().removeAll(still.keySet());
      padding.write(still);
    }
  }
}

package dev.weir.kafka.topology;

import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.CloseOptions.GroupMembershipOperation;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.NoOffsetForPartitionException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.ClusterResource;
import org.apache.kafka.common.ClusterResourceListener;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/**
 * The consumer that Streams reads its topics with. It never resets an offset by itself: each
 * stage's {@link PartitionReader} says where to read, and hears of a gap or a new topic. For the
 * stream thread alone.
 */
final class MainConsumer extends KafkaConsumer<byte[], byte[]> {
  private static final Duration ID_WAIT = Duration.ofSeconds(1);
  private static final Duration ID_RETRY = Duration.ofMillis(20);

  private final TopicIds ids;
  private final IdlePolling idlePolling;
  private final Runnable polling;
  private final Map<TopicPartition, PartitionReader> readers = new HashMap<>();

  /** The ids that all readers are known to follow. */
  private @Nullable Map<String, String> followed;

  /** Kafka tells a deserializer of this type about every metadata update. */
  private static final class Listening extends ByteArrayDeserializer
      implements ClusterResourceListener {
    private final TopicIds ids;

    Listening(TopicIds ids) {
      this.ids = ids;
    }

    @Override
    public void onUpdate(ClusterResource cluster) {
      ids.invalidate();
    }
  }

  /** {@code polling} runs at the start of each poll. */
  MainConsumer(
      Map<String, Object> config, TopicIds ids, IdlePolling idlePolling, Runnable polling) {
    super(withoutReset(config), new Listening(ids), new ByteArrayDeserializer());
    this.ids = ids;
    this.idlePolling = idlePolling;
    this.polling = polling;
  }

  private static Map<String, Object> withoutReset(Map<String, Object> config) {
    Map<String, Object> changed = new HashMap<>(config);
    changed.put("auto.offset.reset", "none");
    return changed;
  }

  /** Where one of the readers stands. It avoids the input topic, which users may have deleted. */
  Map<TopicPartition, OffsetAndMetadata> oneOffset(String input) {
    return readers.values().stream()
        .min(Comparator.comparing(reader -> reader.partition.topic().equals(input)))
        .map(reader -> Map.of(reader.partition, new OffsetAndMetadata(reader.position().next())))
        .orElse(Map.of());
  }

  /** See {@link TopicIds#inputIsGone}. With {@code lookAgain} it asks the cluster first. */
  boolean inputIsGone(boolean lookAgain) {
    if (lookAgain) {
      ids.invalidate();
    }
    ids.current(lookAgain ? ID_WAIT : Duration.ZERO);
    return ids.inputIsGone();
  }

  void add(PartitionReader reader) {
    readers.put(reader.partition, reader);
    followed = null;
    ids.invalidate();
  }

  void remove(PartitionReader reader) {
    readers.remove(reader.partition, reader);
  }

  @Override
  public ConsumerRecords<byte[], byte[]> poll(Duration asked) {
    polling.run();
    Duration wait = idlePolling.pollFor(asked, this);
    try {
      return wait == null ? ConsumerRecords.empty() : checked(super.poll(wait));
    } catch (NoOffsetForPartitionException e) {
      // These stay paused until their stages have opened, and have said where to read.
      e.partitions().forEach(partition -> seek(partition, 0));
    } catch (OffsetOutOfRangeException e) {
      outOfRange(e);
    }
    return ConsumerRecords.empty();
  }

  /** A member that stays has nothing to tell the broker, so it does not wait out its last fetch. */
  @Override
  public void close(CloseOptions options) {
    boolean stays = options.groupMembershipOperation() == GroupMembershipOperation.REMAIN_IN_GROUP;
    super.close(stays ? options.withTimeout(Duration.ZERO) : options);
  }

  /** Passes records on once they are known to come from the topics that the readers follow. */
  private ConsumerRecords<byte[], byte[]> checked(ConsumerRecords<byte[], byte[]> records) {
    Map<String, String> current = ids.current(records.isEmpty() ? Duration.ZERO : ID_WAIT);
    if (current == null || !(current.equals(followed) || adopt(current))) {
      records.partitions().forEach(p -> seek(p, records.records(p).get(0).offset()));
      if (current != null) {
        follow(current);
      } else if (!records.isEmpty()) {
        LockSupport.parkNanos(ID_RETRY.toNanos());
      }
      return ConsumerRecords.empty();
    }
    for (TopicPartition partition : records.partitions()) {
      List<ConsumerRecord<byte[], byte[]>> own = records.records(partition);
      PartitionReader reader = readers.get(partition);
      if (reader != null) {
        reader.fetched(own.get(own.size() - 1).offset());
      }
    }
    return records;
  }

  /** Whether no reader has to move, which is how it is after a usual start. */
  private boolean adopt(Map<String, String> current) {
    return readers.values().stream()
            .allMatch(reader -> reader.reads(current.get(reader.partition.topic())))
        && follow(current);
  }

  private boolean follow(Map<String, String> current) {
    boolean all = true;
    for (PartitionReader reader : readers.values()) {
      all &= reader.follow(Objects.requireNonNull(current.get(reader.partition.topic())));
    }
    followed = all ? current : null;
    return all;
  }

  /** Whatever is left undone here, the next fetch throws the same exception again. */
  private void outOfRange(OffsetOutOfRangeException e) {
    ids.invalidate();
    Map<String, String> current = ids.current(ID_WAIT);
    if (current == null || !follow(current)) {
      return;
    }
    try {
      e.offsetOutOfRangePartitions()
          .forEach(
              (partition, offset) -> {
                PartitionReader reader = readers.get(partition);
                if (reader == null) {
                  seek(partition, 0);
                } else {
                  reader.outOfRange(
                      offset,
                      e instanceof LogTruncationException cut
                          ? cut.divergentOffsets().get(partition)
                          : null);
                }
              });
    } catch (TimeoutException unanswered) {
      // The partition has no leader just now.
    }
  }
}

package dev.weir.kafka.topology;

import dev.weir.event.Reason;
import dev.weir.event.answer.Failure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.InvalidOffsetException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tracks a stage's {@link Position} in one partition, and moves the consumer there. It notices when
 * the topic was recreated, and reports records that Kafka deleted unread. For the stream thread
 * alone.
 */
final class PartitionReader {
  private static final Logger LOG = LoggerFactory.getLogger(PartitionReader.class);

  final TopicPartition partition;
  private final Consumer<byte[], byte[]> consumer;
  private final boolean input;
  private final List<Failure> losses = new ArrayList<>();
  private Position position;

  /** The offset after the last record that Streams has polled, whether processed or not. */
  private long fetched;

  /** Moves the consumer to where the stage left off. Only the input topic holds events. */
  PartitionReader(
      Consumer<byte[], byte[]> consumer,
      TopicPartition partition,
      boolean input,
      @Nullable Position stored) {
    this.consumer = consumer;
    this.partition = partition;
    this.input = input;
    position = stored != null ? stored : new Position(null, 0, 0, 0, List.of());
    // Version 1 stored a position only for the input, and only after a record. One at zero with no
    // id is from an instance that stopped before it had looked the ids up.
    boolean version1 = stored == null ? !input : stored.topicId() == null && stored.next() > 0;
    OffsetAndMetadata committed =
        version1 || input ? consumer.committed(Set.of(partition)).get(partition) : null;
    if (version1 && committed != null) {
      // Format version 1 left its progress to the group.
      position = position.at(Math.max(position.next(), committed.offset()), 0);
    }
    seek();
    if (committed != null && committed.offset() == position.next()) {
      // With the leader epoch in it, the consumer notices if the records before it were replaced.
      consumer.seek(partition, committed);
    }
  }

  Position position() {
    return position;
  }

  boolean isNew(long offset) {
    return offset >= position.next();
  }

  void processed(long offset, boolean beganJob) {
    position = position.at(offset + 1, beganJob ? 1 : 0);
  }

  void trim(List<Position.Trim> trim) {
    position = position.with(trim);
  }

  /** Takes the failures that report records which Kafka dropped unread. */
  List<Failure> takeLosses() {
    List<Failure> taken = List.copyOf(losses);
    losses.clear();
    return taken;
  }

  /**
   * Moves the position past the transaction markers and aborted records that the consumer has
   * skipped.
   */
  void passSkipped() {
    if (isDrained() && position.topicId() != null) {
      try {
        position =
            position.at(Math.max(position.next(), consumer.position(partition, Duration.ZERO)), 0);
      } catch (TimeoutException | InvalidOffsetException e) {
        // The consumer is checking its offset with a new leader, and the next poll says what came
        // of it.
      }
    }
  }

  void fetched(long lastOffset) {
    fetched = lastOffset + 1;
  }

  boolean reads(@Nullable String topicId) {
    return !TopicId.differ(position.topicId(), topicId);
  }

  /** Returns {@link #reads}. If that is false, it moves to the new topic as soon as it can. */
  boolean follow(String topicId) {
    if (reads(topicId)) {
      if (!TopicId.isKnown(position.topicId())) {
        position = position.rebased(topicId, position.next());
      }
      return true;
    }
    if (isDrained()) {
      if (partition.partition() == 0) {
        LOG.warn(
            "Topic {} was deleted and made again; Weir reads the new one from its start",
            partition.topic());
      }
      position = position.rebased(topicId, 0);
      seek();
    }
    return false;
  }

  /**
   * The partition no longer has the consumer's offset.
   *
   * @param diverged where its log now differs from what was read, if the consumer could tell
   */
  void outOfRange(long offset, @Nullable OffsetAndMetadata diverged) {
    if (!isDrained()) {
      return;
    }
    Set<TopicPartition> own = Set.of(partition);
    long start = consumer.beginningOffsets(own).getOrDefault(partition, 0L);
    if (offset < start) {
      // With no offsets from version 1, what is gone from an internal topic is what Weir had
      // purged.
      if (input || offset > 0) {
        lose(
            offset,
            start,
            "Kafka deleted %d records before Weir had read them".formatted(start - offset),
            input
                ? "raise the topic's retention, and send those events again"
                : "the events that they belong to will not be answered");
      }
      position = position.at(start, 0);
    } else {
      long end =
          diverged != null
              ? diverged.offset()
              : consumer.endOffsets(own).getOrDefault(partition, 0L);
      if (end >= offset) {
        return;
      }
      if (diverged == null) {
        lose(
            end,
            offset,
            "Kafka has lost the last %d records or more".formatted(offset - end),
            "any that were written after that loss, below offset %d, were not read".formatted(end));
      }
      position = position.at(offset, 0).rebased(Objects.requireNonNull(position.topicId()), end);
    }
    seek();
  }

  private void lose(long from, long to, String what, String remedy) {
    String message =
        "%s: offsets %d to %d of partition %d of %s; %s"
            .formatted(what, from, to - 1, partition.partition(), partition.topic(), remedy);
    LOG.warn("{}", message);
    String id = (input ? "" : partition.topic() + "-") + partition.partition() + "-" + from;
    losses.add(Failure.withoutPage(id, Reason.EXPIRED, message));
  }

  /** The position may jump only while Streams holds no record that is still to be processed. */
  private boolean isDrained() {
    return fetched <= position.next();
  }

  private void seek() {
    consumer.seek(partition, position.next());
    fetched = position.next();
  }
}

package dev.weir.kafka.lag;

import static dev.weir.kafka.cluster.Cluster.await;

import dev.weir.kafka.cluster.BackgroundDuty;
import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.cluster.Offsets;
import dev.weir.kafka.topology.Position;
import dev.weir.kafka.topology.TopicId;
import dev.weir.kafka.topology.TopicNames;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Commits the {@link Lag} for the group with no members. Every instance reports every partition:
 * each report is safe by itself, so they need no leader.
 */
public final class LagReporter implements AutoCloseable {
  private static final long COMMIT_MILLIS = 200;

  /** Committing this often, changed or not, also mends a group that was reset or deleted. */
  private static final long LOOK_MILLIS = 4000;

  private static final long MOST_PADDING = 100_000;

  private final TopicNames names;
  private final Offsets offsets;
  private final CommittedCounts counters;
  private final OffsetPadding padding;
  private final BackgroundDuty duty;
  private final Map<TopicPartition, Long> padded = new HashMap<>();
  private @Nullable TopicDescription input;
  private Map<TopicPartition, OffsetAndMetadata> committed = Map.of();
  private long committedAt;
  private long lookedAt;
  private volatile long finished;

  public LagReporter(
      Cluster cluster,
      Admin admin,
      TopicNames names,
      OffsetPadding padding,
      Consumer<Throwable> died) {
    this.names = names;
    this.padding = padding;
    offsets = new Offsets(admin);
    counters = new CommittedCounts(cluster, names);
    duty =
        new BackgroundDuty("lag reporting", cluster, Duration.ZERO, this::step, this::last, died);
  }

  /** The input records of all partitions that need nothing more. For any thread. */
  public long finished() {
    return finished;
  }

  /** Where every stage has committed. For any thread. */
  public Map<CommittedCounts.Place, Position> positions() {
    return counters.positions();
  }

  @Override
  public void close() {
    duty.close();
  }

  private void step() {
    if (Math.abs(System.currentTimeMillis() - lookedAt) > LOOK_MILLIS) {
      counters.findPartitions(offsets);
      lookAtInput();
      lookedAt = System.currentTimeMillis();
    }
    // A new count ends the wait early. Wait less if an earlier count is not yet committed.
    counters.read(Duration.ofMillis(current().equals(committed) ? LOOK_MILLIS / 4 : COMMIT_MILLIS));
    finished = current().values().stream().mapToLong(OffsetAndMetadata::offset).sum();
    if (Math.abs(System.currentTimeMillis() - committedAt) >= COMMIT_MILLIS) {
      commit();
    }
  }

  private void last() {
    try (counters) {
      counters.read(Duration.ofMillis(COMMIT_MILLIS));
      commit();
    }
  }

  private void commit() {
    long now = System.currentTimeMillis();
    if (counters.caughtUp() && (!current().equals(committed) || now - committedAt > LOOK_MILLIS)) {
      // An offset for a topic that has just been replaced could be beyond the new one's end.
      lookAtInput();
      Map<TopicPartition, OffsetAndMetadata> current = current();
      await(offsets.admin().alterConsumerGroupOffsets(names.lagGroup(), current).all());
      committed = current;
      committedAt = now;
      pad();
    }
  }

  private void lookAtInput() {
    TopicDescription found = offsets.describe(names.urls());
    if (input != null && TopicId.differ(input.topicId().toString(), found.topicId().toString())) {
      padded.clear();
    }
    input = found;
  }

  private Map<TopicPartition, OffsetAndMetadata> current() {
    return input == null ? Map.of() : offsets(counters.lag(), input);
  }

  /** The group's offsets. Each one's metadata says how far admit has read, for {@code Status}. */
  public static Map<TopicPartition, OffsetAndMetadata> offsets(Lag lag, TopicDescription input) {
    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
    String id = input.topicId().toString();
    for (int p = 0; p < input.partitions().size(); p++) {
      offsets.put(
          new TopicPartition(input.name(), p),
          new OffsetAndMetadata(Math.max(0, lag.offset(p, id)), Long.toString(lag.read(p, id))));
    }
    return offsets;
  }

  /**
   * No group can lag by more than its topic's end offset. So a new input topic gets an offset for
   * each job that is left from the old one.
   */
  private void pad() {
    Map<TopicPartition, Long> missing = new HashMap<>();
    String id = Objects.requireNonNull(input).topicId().toString();
    for (TopicPartition partition : committed.keySet()) {
      long offset = counters.lag().offset(partition.partition(), id);
      if (offset < 0
          && counters.lag().read(partition.partition(), id) > padded.getOrDefault(partition, -1L)) {
        missing.put(partition, Math.min(MOST_PADDING, -offset));
      }
    }
    if (!missing.isEmpty()) {
      padded.putAll(padding.write(missing));
    }
  }
}

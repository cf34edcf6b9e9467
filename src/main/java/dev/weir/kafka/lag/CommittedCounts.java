package dev.weir.kafka.lag;

import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.cluster.Offsets;
import dev.weir.kafka.topology.Position;
import dev.weir.kafka.topology.TopicNames;
import dev.weir.kafka.topology.TopicNames.Store;
import dev.weir.stage.store.Counter;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** What all stages of all instances have committed, from their counting stores' changelogs. */
public final class CommittedCounts implements AutoCloseable {
  private final KafkaConsumer<byte[], byte[]> consumer;
  private final Map<String, Store> stores;
  private final Lag lag = new Lag();
  private final Map<Place, Position> positions = new ConcurrentHashMap<>();

  /** The changelogs' ends at start. Before there, the counts are old, and the lag far too high. */
  private @Nullable Map<TopicPartition, Long> start;

  /** One partition of one stage, which its counting store stands for. */
  public record Place(Store store, int partition) {}

  /** For one thread, apart from {@link #positions}. */
  CommittedCounts(Cluster cluster, TopicNames names) {
    consumer = cluster.patientConsumer();
    stores = Store.COUNTING.stream().collect(Collectors.toMap(names::changelog, store -> store));
  }

  /** Counts that have been read up to the present. The caller closes them. */
  public static CommittedCounts now(Cluster cluster, TopicNames names, Offsets offsets) {
    CommittedCounts counters = new CommittedCounts(cluster, names);
    try {
      counters.findPartitions(offsets);
      while (!counters.caughtUp()) {
        counters.read(Duration.ofMillis(200));
      }
      return counters;
    } catch (RuntimeException e) {
      counters.close();
      throw e;
    }
  }

  /** Finds the changelogs' partitions. Call it before the first read, and again now and then. */
  void findPartitions(Offsets offsets) {
    List<TopicPartition> changelogs = offsets.partitions(stores.keySet());
    if (changelogs.size() != consumer.assignment().size()) {
      consumer.assign(changelogs);
    }
    if (start == null) {
      start = consumer.endOffsets(changelogs);
    }
  }

  void read(Duration wait) {
    for (ConsumerRecord<byte[], byte[]> record : consumer.poll(wait)) {
      Store store = stores.get(record.topic());
      if (store == null || record.value() == null) {
        continue;
      }
      if (Position.isKey(store, record.key())) {
        Position position = Position.FORMAT.read(record.value());
        positions.put(new Place(store, record.partition()), position);
        if (store == Store.ADMITTED) {
          lag.admitted(record.partition(), position);
        }
      } else {
        lag.closed(
            store,
            record.partition(),
            ByteBuffer.wrap(record.key()).getInt(),
            Counter.read(record.value()));
      }
    }
  }

  boolean caughtUp() {
    return start != null
        && start.entrySet().stream().allMatch(e -> consumer.position(e.getKey()) >= e.getValue());
  }

  public Lag lag() {
    return lag;
  }

  /** A live view, for any thread. */
  public Map<Place, Position> positions() {
    return positions;
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}

package dev.weir.service;

import static dev.weir.service.Cluster.await;

import dev.weir.topology.Count;
import dev.weir.topology.Names;
import dev.weir.topology.Names.Store;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Follows the counters' changelogs and commits the {@link Lag} for the group with no members. Every
 * instance reports every partition: each report is safe by itself, so they need no leader.
 */
final class LagReporter implements AutoCloseable {
  private static final long COMMIT_MILLIS = 200;
  private static final long LOOK_MILLIS = 4000;

  /** Committing now and then keeps the offsets from expiring. */
  private static final long REFRESH_MILLIS = 30_000;

  private final Names names;
  private final Offsets offsets;
  private final KafkaConsumer<byte[], byte[]> consumer;
  private final Map<String, Store> stores;
  private final Lag lag = new Lag();
  private final Loop loop;
  private List<TopicPartition> inputs = List.of();

  /** The changelogs' ends at start. Before there, the counts are old, and the lag far too high. */
  private @Nullable Map<TopicPartition, Long> start;

  /** Where Streams stood, and how far its counter's changelog went just after. */
  private Map<TopicPartition, Long> engineOffsets = Map.of();

  private Map<TopicPartition, Long> counterEnds = Map.of();
  private Map<TopicPartition, OffsetAndMetadata> committed = Map.of();
  private long committedAt;
  private long lookedAt;
  private volatile long finished;

  LagReporter(Cluster cluster, Admin admin, Names names) {
    this.names = names;
    offsets = new Offsets(admin);
    consumer = cluster.consumer();
    stores =
        Stream.of(Store.ADMITTED, Store.FETCHED, Store.CRAWLED)
            .collect(Collectors.toMap(names::changelog, store -> store));
    loop = new Loop("lag reporting", cluster, Duration.ZERO, this::step, this::last);
  }

  /** The input records of all partitions that need nothing more. For any thread. */
  long finished() {
    return finished;
  }

  @Override
  public void close() {
    loop.close();
  }

  private void step() {
    long now = System.currentTimeMillis();
    if (Math.abs(now - lookedAt) > LOOK_MILLIS) {
      look();
      lookedAt = now;
    }
    read();
    if (Math.abs(System.currentTimeMillis() - committedAt) >= COMMIT_MILLIS) {
      commit();
    }
  }

  private void last() {
    try {
      read();
      commit();
    } finally {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }

  /** Finds new partitions, and offsets that Streams has passed without seeing a record. */
  private void look() {
    List<TopicPartition> all =
        offsets.partitions(
            Stream.concat(stores.keySet().stream(), Stream.of(names.urls())).toList());
    inputs = of(all, Set.of(names.urls()));
    List<TopicPartition> changelogs = of(all, stores.keySet());
    if (changelogs.size() != consumer.assignment().size()) {
      consumer.assign(changelogs);
    }
    if (start == null) {
      start = consumer.endOffsets(changelogs);
    } else if (engineOffsets.isEmpty()) {
      Map<TopicPartition, Long> passed = offsets.committed(names.engineGroup(), inputs);
      if (passed.entrySet().stream()
          .anyMatch(e -> lag.isNews(e.getKey().partition(), e.getValue()))) {
        counterEnds = offsets.ends(of(all, Set.of(names.changelog(Store.ADMITTED))));
        engineOffsets = new HashMap<>(passed);
        engineOffsets.keySet().removeIf(input -> input.partition() >= counterEnds.size());
      }
    }
  }

  private void read() {
    for (ConsumerRecord<byte[], byte[]> record : consumer.poll(pause())) {
      Store store = stores.get(record.topic());
      if (store != null) {
        lag.read(
            store, record.partition(), Count.partition(record.key()), Count.of(record.value()));
      }
    }
    if (!engineOffsets.isEmpty() && reached(counterEnds)) {
      engineOffsets.forEach((input, offset) -> lag.passed(input.partition(), offset));
      engineOffsets = Map.of();
    }
    finished = inputs.stream().mapToLong(input -> lag.offset(input.partition())).sum();
  }

  /** A count that comes ends the wait, but one that has come may still be due for its commit. */
  private Duration pause() {
    boolean due =
        finished != committed.values().stream().mapToLong(OffsetAndMetadata::offset).sum();
    return Duration.ofMillis(due || committed.isEmpty() ? COMMIT_MILLIS : LOOK_MILLIS / 4);
  }

  private void commit() {
    Map<TopicPartition, OffsetAndMetadata> current = new HashMap<>();
    inputs.forEach(p -> current.put(p, new OffsetAndMetadata(lag.offset(p.partition()))));
    long now = System.currentTimeMillis();
    if (start != null
        && reached(start)
        && (!current.equals(committed) || now - committedAt > REFRESH_MILLIS)) {
      await(offsets.admin().alterConsumerGroupOffsets(names.lagGroup(), current).all());
      committed = current;
      committedAt = now;
    }
  }

  private boolean reached(Map<TopicPartition, Long> ends) {
    return ends.entrySet().stream().allMatch(e -> consumer.position(e.getKey()) >= e.getValue());
  }

  private static List<TopicPartition> of(List<TopicPartition> all, Set<String> topics) {
    return all.stream().filter(partition -> topics.contains(partition.topic())).toList();
  }
}

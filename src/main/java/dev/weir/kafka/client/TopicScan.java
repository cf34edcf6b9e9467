package dev.weir.kafka.client;

import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.cluster.Offsets;
import dev.weir.kafka.topology.Pipeline;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Reads what topics hold, outside any group. For one thread at a time. */
public final class TopicScan implements AutoCloseable {
  /** Longer than it takes Kafka to abort the transaction of an instance that has died. */
  static final Duration PATIENCE = Duration.ofSeconds(45);

  /** A poll that meets only a transaction's marker waits this long before it tells of that. */
  private static final Duration POLL = Duration.ofMillis(2);

  private static final int FIRST_STRIDE = 200;
  private static final int LONGEST_STRIDE = 200_000;

  final Cluster cluster;
  final Offsets offsets;
  private final Map<IsolationLevel, KafkaConsumer<byte[], byte[]>> consumers =
      new EnumMap<>(IsolationLevel.class);

  /** The offsets of a partition from {@code from} up to, but without, {@code to}. */
  record Span(TopicPartition partition, long from, long to) {
    Span after(long offset) {
      return new Span(partition, Math.max(from, offset), to);
    }

    Span before(long offset) {
      return new Span(partition, from, Math.min(to, offset));
    }
  }

  public TopicScan(Cluster cluster) {
    this.cluster = cluster;
    offsets = new Offsets(cluster.admin());
  }

  /**
   * Gives the topic's partitions, or throws. A producer might have the cluster create the topic.
   */
  public List<TopicPartition> requireTopic(String topic) {
    return offsets.existing(List.of(topic));
  }

  /** All that a topic holds now, open transactions included. */
  List<Span> whole(String topic) {
    return whole(requireTopic(topic));
  }

  /** The same for the partition in which Weir puts this key. */
  Span whole(String topic, byte[] key) {
    int count = requireTopic(topic).size();
    return whole(List.of(new TopicPartition(topic, Pipeline.partitionOf(key, count)))).get(0);
  }

  private List<Span> whole(List<TopicPartition> partitions) {
    Map<TopicPartition, Long> starts = offsets.starts(partitions);
    return offsets.ends(partitions).entrySet().stream()
        .map(end -> new Span(end.getKey(), starts.getOrDefault(end.getKey(), 0L), end.getValue()))
        .toList();
  }

  /**
   * Hands over the committed records of the spans, until the reader returns false. It waits for
   * open transactions to end, and throws if one holds it up for too long.
   */
  void read(List<Span> spans, Predicate<ConsumerRecord<byte[], byte[]>> reader) {
    read(spans, IsolationLevel.READ_COMMITTED, reader);
  }

  /**
   * As {@link #readAll}, but waits for no transaction. What stands behind an open one goes to
   * {@code unsure}, whether it is committed, open or aborted.
   */
  void readWithoutWaiting(
      List<Span> spans,
      Consumer<ConsumerRecord<byte[], byte[]>> sure,
      Consumer<ConsumerRecord<byte[], byte[]>> unsure) {
    List<Span> filled = spans.stream().filter(span -> span.from < span.to).toList();
    Map<TopicPartition, Long> stable =
        offsets.stableEnds(filled.stream().map(Span::partition).toList());
    readAll(
        filled.stream().map(span -> span.before(stable.getOrDefault(span.partition, 0L))).toList(),
        sure);
    read(
        filled.stream().map(span -> span.after(stable.getOrDefault(span.partition, 0L))).toList(),
        IsolationLevel.READ_UNCOMMITTED,
        always(unsure));
  }

  private void read(
      List<Span> spans, IsolationLevel level, Predicate<ConsumerRecord<byte[], byte[]>> reader) {
    Map<TopicPartition, Long> ends = new HashMap<>();
    spans.stream()
        .filter(span -> span.from < span.to)
        .forEach(span -> ends.put(span.partition, span.to));
    if (ends.isEmpty()) {
      return;
    }
    KafkaConsumer<byte[], byte[]> consumer =
        consumers.computeIfAbsent(level, cluster::briefConsumer);
    consumer.assign(ends.keySet());
    spans.stream()
        .filter(span -> span.from < span.to)
        .forEach(span -> consumer.seek(span.partition, span.from));
    long left = Long.MAX_VALUE;
    long movedAt = System.nanoTime();
    while (left > 0 && System.nanoTime() - movedAt < PATIENCE.toNanos()) {
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
        long end = ends.getOrDefault(new TopicPartition(record.topic(), record.partition()), 0L);
        if (record.offset() < end && !reader.test(record)) {
          return;
        }
      }
      long before = left;
      left =
          ends.entrySet().stream()
              .mapToLong(end -> Math.max(0, end.getValue() - consumer.position(end.getKey())))
              .sum();
      movedAt = left == before ? movedAt : System.nanoTime();
    }
    if (left > 0) {
      throw new TimeoutException("reading " + spans.get(0).partition().topic() + " is held up");
    }
  }

  /** As {@link #read}, to the end. */
  void readAll(List<Span> spans, Consumer<ConsumerRecord<byte[], byte[]>> reader) {
    read(spans, always(reader));
  }

  private static <T> Predicate<T> always(Consumer<T> reader) {
    return record -> {
      reader.accept(record);
      return true;
    };
  }

  /**
   * Hands over the wanted records, the newest first, until the reader returns false.
   *
   * @return whether it has come to the start of the span
   */
  boolean readBackwards(
      Span span,
      Predicate<ConsumerRecord<byte[], byte[]>> wanted,
      Predicate<ConsumerRecord<byte[], byte[]>> reader) {
    long to = span.to;
    for (int stride = FIRST_STRIDE; to > span.from; stride = Math.min(4 * stride, LONGEST_STRIDE)) {
      long from = Math.max(span.from, to - stride);
      Deque<ConsumerRecord<byte[], byte[]>> found = new ArrayDeque<>();
      readAll(
          List.of(new Span(span.partition, from, to)),
          record -> {
            if (wanted.test(record)) {
              found.push(record);
            }
          });
      if (!found.stream().allMatch(reader)) {
        return false;
      }
      to = from;
    }
    return true;
  }

  /** The value at a place that {@link Answer#place} has named; null if it is no longer there. */
  public byte @Nullable [] at(String topic, int partition, long offset) {
    List<byte[]> found = new ArrayList<>();
    readAll(
        whole(topic).stream()
            .filter(span -> span.partition.partition() == partition)
            .map(span -> span.after(offset).before(offset + 1))
            .toList(),
        record -> found.add(record.value()));
    return found.isEmpty() ? null : found.get(0);
  }

  /** Hands over the values that have been written since this time. */
  public void since(String topic, long millis, Consumer<byte[]> reader) {
    for (Span span : whole(topic)) {
      long first = offsets.firstAt(span.partition, millis);
      if (first >= 0) {
        readAll(List.of(span.after(first)), record -> reader.accept(record.value()));
      }
    }
  }

  /** The last value of each wanted key, unless that was a deletion. */
  Map<String, byte[]> latest(String topic, Predicate<String> wanted) {
    Map<String, byte[]> latest = new HashMap<>();
    readAll(
        whole(topic),
        record -> {
          String key = new String(record.key(), StandardCharsets.UTF_8);
          if (wanted.test(key)) {
            latest.compute(key, (same, before) -> record.value());
          }
        });
    return latest;
  }

  /** The earliest time of the first records at these offsets; the maximum if there are none. */
  long oldestTimestamp(Map<TopicPartition, Long> from) {
    Map<TopicPartition, Long> ends = offsets.stableEnds(from.keySet());
    long[] oldest = {Long.MAX_VALUE};
    from.forEach(
        (partition, offset) ->
            read(
                List.of(new Span(partition, offset, ends.getOrDefault(partition, 0L))),
                record -> {
                  oldest[0] =
                      record.timestamp() < 0 ? oldest[0] : Math.min(oldest[0], record.timestamp());
                  return false;
                }));
    return oldest[0];
  }

  @Override
  public void close() {
    consumers.values().forEach(consumer -> consumer.close(CloseOptions.timeout(Duration.ZERO)));
    offsets.admin().close(Duration.ZERO);
  }
}

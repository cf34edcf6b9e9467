package dev.weir.kafka.client;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Reads a topic from its end, a page at a time, and merges its partitions by time. */
public record NewestFirst(TopicScan scan, String topic) {
  private static final int PAGE_BYTES = 1 << 20;

  /** A page ends after so many records in all, whether or not it has a wanted one. */
  private static final int MOST_RECORDS = 200_000;

  /**
   * Some values, the newest first.
   *
   * @param before by partition, the offset before which the older ones lie; empty if there are none
   */
  public record Values(List<byte[]> values, Map<Integer, Long> before) {}

  /** Up to {@code most} values, from the end or else before an earlier page's offsets. */
  public Values read(
      Map<Integer, Long> before, int most, BiPredicate<byte @Nullable [], byte[]> wanted) {
    List<TopicScan.Span> spans =
        scan.whole(topic).stream()
            .map(span -> span.before(before.getOrDefault(span.partition().partition(), span.to())))
            .toList();
    List<ConsumerRecord<byte[], byte[]>> found = new ArrayList<>();
    Map<Integer, Long> next = new TreeMap<>();
    // A partition that has more to give may have records that are as new as this.
    long horizon = Long.MIN_VALUE;
    for (TopicScan.Span span : spans) {
      TopicScan.Span part = span.after(span.to() - MOST_RECORDS / spans.size());
      List<ConsumerRecord<byte[], byte[]>> own = new ArrayList<>();
      long[] bytes = {0};
      boolean isAll =
          scan.readBackwards(
              part,
              record -> record.value() != null && wanted.test(record.key(), record.value()),
              record -> {
                own.add(record);
                bytes[0] += record.value().length;
                return own.size() < most && bytes[0] < PAGE_BYTES;
              });
      next.put(
          span.partition().partition(), isAll ? part.from() : own.get(own.size() - 1).offset());
      found.addAll(own);
      horizon = isAll ? horizon : Math.max(horizon, own.get(own.size() - 1).timestamp());
    }
    List<ConsumerRecord<byte[], byte[]>> merged = merged(found);
    int taken = 0;
    while (taken < Math.min(most, merged.size())
        && (taken == 0 || merged.get(taken).timestamp() >= horizon)) {
      taken++;
    }
    merged
        .subList(taken, merged.size())
        .forEach(left -> next.merge(left.partition(), left.offset() + 1, Math::max));
    boolean isEnd =
        spans.stream()
            .allMatch(span -> next.getOrDefault(span.partition().partition(), 0L) <= span.from());
    return new Values(
        merged.subList(0, taken).stream().map(ConsumerRecord::value).toList(),
        isEnd ? Map.of() : next);
  }

  /** Each partition's records keep their order, even where their times do not. */
  private static List<ConsumerRecord<byte[], byte[]>> merged(
      List<ConsumerRecord<byte[], byte[]>> records) {
    Map<Integer, Long> earliest = new HashMap<>();
    IdentityHashMap<ConsumerRecord<byte[], byte[]>, Long> times = new IdentityHashMap<>();
    records.forEach(
        one -> times.put(one, earliest.merge(one.partition(), one.timestamp(), Math::min)));
    return records.stream()
        .sorted(Comparator.<ConsumerRecord<byte[], byte[]>, Long>comparing(times::get).reversed())
        .toList();
  }
}

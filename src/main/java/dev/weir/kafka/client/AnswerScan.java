package dev.weir.kafka.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.kafka.client.TopicScan.Span;
import dev.weir.kafka.topology.TopicNames;
import dev.weir.stage.job.outgoing.OutgoingRecord.Channel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * Reads a batch's results or failures, a page at a time. They share a key, and so a partition. It
 * starts at the time when the batch began, and stops when it has met as many as the batch's record
 * counts, so other batches' answers before and after them cost nothing.
 */
public record AnswerScan(TopicScan scan, TopicNames names) {
  private static final int PAGE_BYTES = 1 << 20;

  /** A page that has an answer ends after so many records, so that it comes soon. */
  private static final int RECORDS_PER_PAGE = 20_000;

  /** Even an empty page ends after so many. */
  private static final int MOST_RECORDS = 2_000_000;

  /**
   * Where a page ends.
   *
   * @param met how many of the batch's answers lie before the offsets
   * @param offsets of the partitions that have been read
   */
  public record Cursor(long met, Map<Integer, Long> offsets) {
    public static final Cursor START = new Cursor(0, Map.of());
  }

  /** {@code atEnd} says that the topic has nothing more to read at present. */
  public record Slice(List<byte[]> answers, Cursor next, boolean atEnd) {}

  /**
   * The answers of one batch on one topic.
   *
   * @param since none is older
   * @param total how many its record counts
   * @param wanted picks those that a page shows
   */
  public record Answers(
      String batch, Channel channel, long since, long total, Predicate<byte[]> wanted) {}

  /** Reads up to {@code most} wanted answers. */
  public Slice read(Answers batch, Cursor after, int most) {
    byte[] key = batch.batch().getBytes(UTF_8);
    Span own = scan.whole(names.topic(batch.channel()), key);
    Gatherer page = new Gatherer(key, batch, after.met(), most);
    Map<Integer, Long> offsets = new TreeMap<>(after.offsets());
    readOn(own, batch, page, offsets);
    if (!page.full) {
      // The key had another partition before the topic got more.
      for (Span other : scan.whole(names.topic(batch.channel()))) {
        if (!page.full && !other.partition().equals(own.partition())) {
          readOn(other, batch, page, offsets);
        }
      }
    }
    return new Slice(page.answers, new Cursor(page.met, offsets), !page.full);
  }

  private void readOn(Span span, Answers batch, Gatherer page, Map<Integer, Long> offsets) {
    int partition = span.partition().partition();
    long from =
        Objects.requireNonNullElseGet(
            offsets.get(partition), () -> scan.offsets.firstAt(span.partition(), batch.since()));
    if (from >= 0) {
      scan.read(List.of(span.after(from)), page::take);
      offsets.put(partition, page.full ? page.next : Math.max(from, span.to()));
    }
  }

  private static final class Gatherer {
    final List<byte[]> answers = new ArrayList<>();
    long met;
    long next;
    boolean full;
    private final byte[] key;
    private final Answers batch;
    private final long most;
    private long bytes;
    private long records;

    Gatherer(byte[] key, Answers batch, long met, long most) {
      this.key = key;
      this.batch = batch;
      this.met = met;
      this.most = most;
    }

    boolean take(ConsumerRecord<byte[], byte[]> record) {
      if (Arrays.equals(record.key(), key) && record.value() != null) {
        met++;
        if (batch.wanted().test(record.value())) {
          answers.add(record.value());
          bytes += record.value().length;
        }
      }
      next = record.offset() + 1;
      records++;
      full =
          answers.size() >= most
              || met >= batch.total()
              || bytes >= PAGE_BYTES
              || records >= (answers.isEmpty() ? MOST_RECORDS : RECORDS_PER_PAGE);
      return !full;
    }
  }
}

package dev.weir.kafka.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.kafka.client.TopicScan.Span;
import dev.weir.kafka.topology.TopicNames;
import dev.weir.stage.job.outgoing.OutgoingRecord.Channel;
import dev.weir.stage.job.progress.BatchRecord;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * Reads a batch's results or failures, a page at a time. They share a key, and so a partition. It
 * starts at the time when the batch began, and stops when it has met as many as the batch's record
 * counts, so other batches' answers before and after them cost nothing.
 */
public record AnswerScan(TopicScan scan, TopicNames names) {
  private static final int PAGE_BYTES = 8 << 20;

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

  /** Reads up to {@code most} answers, of the {@code total} that the batch's record counts. */
  public Slice read(BatchRecord batch, Channel channel, long total, Cursor after, int most) {
    byte[] key = batch.batch.getBytes(UTF_8);
    Span own = scan.whole(names.topic(channel), key);
    Gatherer page = new Gatherer(key, Math.min(most, total - after.met()));
    Map<Integer, Long> offsets = new TreeMap<>(after.offsets());
    readOn(own, batch, page, offsets);
    if (!page.full) {
      // The key had another partition before the topic got more.
      for (Span other : scan.whole(names.topic(channel))) {
        if (!page.full && !other.partition().equals(own.partition())) {
          readOn(other, batch, page, offsets);
        }
      }
    }
    return new Slice(
        page.answers, new Cursor(after.met() + page.answers.size(), offsets), !page.full);
  }

  private void readOn(Span span, BatchRecord batch, Gatherer page, Map<Integer, Long> offsets) {
    int partition = span.partition().partition();
    long from =
        Objects.requireNonNullElseGet(
            offsets.get(partition), () -> scan.offsets.firstAt(span.partition(), batch.startedAt));
    if (from >= 0) {
      scan.read(List.of(span.after(from)), page::take);
      offsets.put(partition, page.full ? page.next : Math.max(from, span.to()));
    }
  }

  private static final class Gatherer {
    final List<byte[]> answers = new ArrayList<>();
    long next;
    boolean full;
    private final byte[] key;
    private final long most;
    private long bytes;
    private long records;

    Gatherer(byte[] key, long most) {
      this.key = key;
      this.most = most;
    }

    boolean take(ConsumerRecord<byte[], byte[]> record) {
      if (Arrays.equals(record.key(), key) && record.value() != null) {
        answers.add(record.value());
        bytes += record.value().length;
      }
      next = record.offset() + 1;
      records++;
      full =
          answers.size() >= most
              || bytes >= PAGE_BYTES
              || records >= (answers.isEmpty() ? MOST_RECORDS : RECORDS_PER_PAGE);
      return !full;
    }
  }
}

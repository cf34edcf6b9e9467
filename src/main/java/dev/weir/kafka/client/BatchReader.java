package dev.weir.kafka.client;

import dev.weir.event.Reason;
import dev.weir.kafka.client.TopicScan.Span;
import dev.weir.kafka.topology.TopicNames;
import dev.weir.stage.admit.Admission;
import dev.weir.stage.admit.ClientHeaders;
import dev.weir.stage.admit.UnreadEvents;
import dev.weir.stage.batch.BatchNews;
import dev.weir.stage.job.BatchCommand;
import dev.weir.stage.job.CrawlRecord;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.outgoing.OutgoingRecord.Channel;
import dev.weir.stage.job.progress.BatchChange;
import dev.weir.stage.job.progress.BatchRecord;
import dev.weir.stage.job.progress.ClosedFailures;
import dev.weir.stage.store.DamagedValueException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * Reads the records of batches, and brings them up to the present.
 *
 * <p>A change passes three places: it is unread in the input topic, then news in the crawl topic,
 * and then part of the record. Each reading begins where the one before it is known to end, so a
 * change that moves meanwhile is counted once. A batch is therefore never finished while an event
 * that was sent earlier lacks an answer.
 */
public record BatchReader(TopicScan scan, TopicNames names) {
  /**
   * A batch as it stands.
   *
   * @param unread those of its events that no instance has admitted yet
   * @param certain false if some of those stand behind an open transaction, and may be aborted
   */
  public record Found(BatchRecord record, long unread, boolean certain) {}

  /** A record of the crawl topic that changes a batch. */
  private record News(long offset, String batch, Consumer<BatchRecord> change) {}

  /** Its record does not {@link BatchRecord#exists exist} if nothing is known of the batch. */
  public Found read(String batch) {
    byte[] key = BatchCommand.key(batch);
    Map<TopicPartition, Long> admitted = Status.admitted(scan, names);
    List<News> news = news(List.of(scan.whole(names.topic(Channel.CRAWL), key)), batch::equals);
    Map<String, BatchRecord> records = new HashMap<>(Map.of(batch, BatchRecord.of(batch)));
    scan.readBackwards(
        scan.whole(names.topic(Channel.JOBS), key),
        other -> Arrays.equals(key, other.key()),
        record -> {
          if (record.value() != null) {
            records.put(batch, BatchRecord.FORMAT.read(record.value()));
          }
          return false;
        });
    return update(records, 0, news, admitted, batch::equals).get(0);
  }

  /** The batches with a wanted name that have changed last, the latest first. */
  public List<Found> recent(int most, Predicate<String> wanted) {
    Map<TopicPartition, Long> admitted = Status.admitted(scan, names);
    List<News> news = news(scan.whole(names.topic(Channel.CRAWL)), wanted);
    Map<String, BatchRecord> records = new HashMap<>();
    boolean all = true;
    for (Span span : scan.whole(names.topic(Channel.JOBS))) {
      Set<ByteBuffer> seen = new HashSet<>();
      int enough = records.size() + most;
      all &=
          scan.readBackwards(
              span,
              record -> record.key() != null && record.key().length == BatchCommand.KEY_BYTES,
              record -> {
                if (seen.add(ByteBuffer.wrap(record.key())) && record.value() != null) {
                  BatchRecord read = BatchRecord.FORMAT.read(record.value());
                  if (wanted.test(read.batch)) {
                    records.put(read.batch, read);
                  }
                }
                return records.size() < enough;
              });
    }
    // Only if all records were read is a batch without one known to be new.
    return update(records, all ? most : 0, news, admitted, wanted).stream()
        .filter(found -> found.record().exists())
        .sorted(Comparator.comparingLong((Found found) -> found.record().updatedAt).reversed())
        .limit(most)
        .toList();
  }

  /** The {@code failureId}s of the batch's failures that are no longer open. */
  public Set<String> closedFailures(BatchRecord batch) {
    Set<String> ids = new HashSet<>();
    if (batch.closedFailures > 0) {
      byte[] key = BatchCommand.key(batch.batch);
      int length = key.length;
      Span span = scan.whole(names.topic(Channel.JOBS), key);
      scan.readAll(
          List.of(span.after(scan.offsets.firstAt(span.partition(), batch.startedAt))),
          record -> {
            byte[] other = record.key();
            if (record.value() != null
                && other.length > length
                && Arrays.equals(key, 0, length, other, 0, length)) {
              ids.addAll(ClosedFailures.FORMAT.read(record.value()).ids());
            }
          });
    }
    return ids;
  }

  private List<News> news(List<Span> crawl, Predicate<String> wanted) {
    List<News> found = new ArrayList<>();
    scan.readAll(
        crawl,
        record -> {
          CrawlRecord read = ofBatches(record);
          if (read instanceof BatchCommand.News news) {
            news.changes().stream()
                .filter(change -> wanted.test(change.batch))
                .forEach(
                    change ->
                        found.add(
                            new News(record.offset(), change.batch, batch -> add(batch, change))));
          } else if (read instanceof BatchCommand.Failed failed && wanted.test(failed.batch())) {
            Map<Reason, Long> counts = new HashMap<>();
            failed.countIn(counts, 1);
            found.add(
                new News(
                    record.offset(),
                    failed.batch(),
                    batch ->
                        counts.forEach(
                            (reason, more) -> BatchChange.add(batch.retryable, reason, more))));
          }
        });
    return found;
  }

  /** Null for a record about anything else. The crawl stage reports one that is not Weir's. */
  private static @Nullable CrawlRecord ofBatches(ConsumerRecord<byte[], byte[]> record) {
    byte[] key = record.key();
    if (key == null
        || record.value() == null
        || (key.length != BatchCommand.KEY_BYTES && !Arrays.equals(key, BatchNews.KEY))) {
      return null;
    }
    try {
      return CrawlRecord.of(record.value());
    } catch (DamagedValueException e) {
      return null;
    }
  }

  private static void add(BatchRecord record, BatchChange change) {
    record.add(change);
    change.queues.forEach((queue, count) -> record.queues.merge(queue, count, Long::sum));
  }

  /** Adds what the records lack, and begins records for so many {@code more} batches. */
  private List<Found> update(
      Map<String, BatchRecord> records,
      int more,
      List<News> news,
      Map<TopicPartition, Long> admitted,
      Predicate<String> mayBegin) {
    int most = records.size() + more;
    Function<String, @Nullable BatchRecord> recordOf =
        batch ->
            records.size() < most && mayBegin.test(batch)
                ? records.computeIfAbsent(batch, BatchRecord::of)
                : records.get(batch);
    for (News one : news) {
      BatchRecord record = recordOf.apply(one.batch());
      if (record != null && one.offset() >= record.folded) {
        one.change().accept(record);
      }
    }
    Map<String, Long> unread = new HashMap<>();
    List<Span> input =
        scan.whole(names.urls()).stream()
            .map(span -> span.after(admitted.getOrDefault(span.partition(), 0L)))
            .toList();
    Set<String> unsure = new HashSet<>();
    Predicate<Admission.Input> wanted =
        most == 1 && more == 0
            ? UnreadEvents.mayName(records.keySet().iterator().next())
            : any -> true;
    BiConsumer<ConsumerRecord<byte[], byte[]>, Boolean> reader =
        (event, sure) -> {
          Admission.Input next = inputOf(event);
          BatchChange change = wanted.test(next) ? UnreadEvents.foresee(next) : null;
          BatchRecord record = change == null ? null : recordOf.apply(change.batch);
          if (change != null && record != null && isUnread(record, event, input)) {
            record.add(change);
            unread.merge(change.batch, change.events, Long::sum);
            if (!sure) {
              unsure.add(change.batch);
            }
          }
        };
    scan.readWithoutWaiting(
        input, event -> reader.accept(event, true), event -> reader.accept(event, false));
    return records.values().stream()
        .map(
            record ->
                new Found(
                    record, unread.getOrDefault(record.batch, 0L), !unsure.contains(record.batch)))
        .toList();
  }

  /** A record that has read beyond the partition's end speaks of a topic that was made anew. */
  private static boolean isUnread(
      BatchRecord record, ConsumerRecord<byte[], byte[]> event, List<Span> input) {
    long read = record.read.getOrDefault(event.partition(), 0L);
    return event.offset() >= read
        || input.stream()
            .anyMatch(
                span -> span.partition().partition() == event.partition() && span.to() < read);
  }

  private static Admission.Input inputOf(ConsumerRecord<byte[], byte[]> event) {
    Header request = event.headers().lastHeader(ClientHeaders.REQUEST);
    List<Job.Header> headers =
        request == null ? List.of() : List.of(new Job.Header(request.key(), request.value()));
    return new Admission.Input(
        event.partition(),
        event.offset(),
        0,
        event.timestamp(),
        event.key(),
        event.value(),
        headers);
  }
}

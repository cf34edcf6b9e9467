package dev.weir.kafka.client;

import dev.weir.kafka.lag.CommittedCounts;
import dev.weir.kafka.topology.Position;
import dev.weir.kafka.topology.TopicId;
import dev.weir.kafka.topology.TopicNames;
import dev.weir.kafka.topology.TopicNames.Store;
import dev.weir.stage.admit.Admission;
import dev.weir.stage.crawl.CrawlStage;
import dev.weir.stage.frontier.queue.FetchStage;
import dev.weir.stage.job.CrawlRecord;
import dev.weir.stage.job.FrontierRecord;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.Report;
import dev.weir.stage.job.Task;
import dev.weir.stage.job.outgoing.OutgoingRecord.Channel;
import dev.weir.stage.store.DamagedValueException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Finds the unfinished work of one id. A job is always in some place: unread in the input, on its
 * way in an internal topic, or in a store, whose changelog shows it. They are read in the order in
 * which work moves, and the topics from where the stages stood at the start, so work that moves
 * meanwhile is still found.
 */
final class OpenWork {
  private record TaskId(int partition, long position, long number) {
    static TaskId of(Job job, long number) {
      return new TaskId(job.partition(), job.position(), number);
    }
  }

  private final TopicScan scan;
  private final TopicNames names;
  private final Map<CommittedCounts.Place, Position> positions;
  private final String id;

  /**
   * The id's first bytes, one character each. Decoding only the records that hold them saves most
   * of the time.
   */
  private final String needle;

  private final Set<TaskId> pages = new HashSet<>();

  /** Jobs for which the crawl stage has work, each under the number 0. */
  private final Set<TaskId> crawling = new HashSet<>();

  private boolean mayJoin;

  OpenWork(
      TopicScan scan, TopicNames names, Map<CommittedCounts.Place, Position> positions, String id) {
    this.scan = scan;
    this.names = names;
    this.positions = positions;
    this.id = id;
    // CBOR splits a long text into pieces.
    byte[] bytes = id.getBytes(StandardCharsets.UTF_8);
    needle = new String(bytes, 0, Math.min(bytes.length, 64), StandardCharsets.ISO_8859_1);
  }

  /** The outputs are counted last, so they are complete if no page was waiting. */
  Progress read() {
    long events = readEvents();
    long waiting = countPages();
    return new Progress(events, waiting, count(Channel.RESULTS), count(Channel.FAILURES));
  }

  private long count(Channel outputs) {
    byte[] key = id.getBytes(StandardCharsets.UTF_8);
    AtomicLong count = new AtomicLong();
    scan.readAll(
        names.topic(outputs),
        partition -> 0,
        record -> count.addAndGet(Arrays.equals(record.key(), key) ? 1 : 0));
    return count.get();
  }

  /** Returns how many events have the id. */
  private long readEvents() {
    AtomicLong events = new AtomicLong();
    String topicId = scan.offsets.describe(names.urls()).topicId().toString();
    scan.readAll(
        names.urls(),
        partition -> 0,
        record -> {
          if (id.equals(eventId(record))) {
            events.incrementAndGet();
            mayJoin |= holds(record.value(), "\"join\"") || holds(record.value(), "\"watch\"");
            Position admit =
                positions.get(new CommittedCounts.Place(Store.ADMITTED, record.partition()));
            boolean sameTopic = admit != null && !TopicId.differ(admit.topicId(), topicId);
            if (admit == null || !sameTopic || record.offset() >= admit.next()) {
              long base = admit == null ? 0 : admit.base() + (sameTopic ? 0 : admit.next());
              pages.add(new TaskId(record.partition(), base + record.offset(), 0));
            }
          }
        });
    mayJoin |= events.get() == 0;
    return events.get();
  }

  /** The id that the outputs of an input record have; null for a cancel. */
  static @Nullable String eventId(ConsumerRecord<byte[], byte[]> record) {
    return Admission.id(
        new Admission.Input(
            record.partition(), record.offset(), 0, 0, record.key(), record.value(), List.of()));
  }

  /** A job that has no page waiting, and is not answered, counts as one. */
  private long countPages() {
    readFrontier();
    pages.addAll(
        stored(
            Store.QUEUES,
            record -> FetchStage.isTaskKey(record.key()) ? task(record.value()) : null));
    readFrontier(); // A page may have left its store for another queue meanwhile.
    scan.readAll(
        names.topic(Channel.CRAWL),
        partition -> next(Store.CRAWLED, partition),
        record -> {
          if (decode(record.value(), CrawlRecord::of) instanceof Report report
              && report.job().id().equals(id)) {
            crawling.add(TaskId.of(report.job(), 0));
          }
        });
    if (mayJoin) {
      crawling.addAll(
          stored(
              Store.JOBS,
              record -> {
                Job job = decode(record.value(), value -> CrawlStage.joining(record.key(), value));
                return job != null && job.id().equals(id) ? TaskId.of(job, 0) : null;
              }));
    }
    pages.forEach(page -> crawling.remove(new TaskId(page.partition(), page.position(), 0)));
    return (long) pages.size() + crawling.size();
  }

  private void readFrontier() {
    scan.readAll(
        names.topic(Channel.FRONTIER),
        partition -> next(Store.FETCHED, partition),
        record -> {
          TaskId page = task(record.value());
          if (page != null) {
            pages.add(page);
          }
        });
  }

  /** Replays a store's changelog, and keeps only the entries that give a page. */
  private Collection<TaskId> stored(
      Store store, Function<ConsumerRecord<byte[], byte[]>, @Nullable TaskId> pageOf) {
    Map<ByteBuffer, TaskId> entries = new HashMap<>();
    scan.readAll(
        names.changelog(store),
        partition -> 0,
        record ->
            entries.compute(ByteBuffer.wrap(record.key()), (key, before) -> pageOf.apply(record)));
    return entries.values();
  }

  private @Nullable TaskId task(byte @Nullable [] value) {
    return decode(value, FrontierRecord::of) instanceof Task task && task.job().id().equals(id)
        ? TaskId.of(task.job(), task.number())
        : null;
  }

  private <T> @Nullable T decode(byte @Nullable [] value, Function<byte[], @Nullable T> decoder) {
    try {
      return value != null && holds(value, needle) ? decoder.apply(value) : null;
    } catch (DamagedValueException notWeirs) {
      return null;
    }
  }

  private static boolean holds(byte @Nullable [] value, String text) {
    return value != null && new String(value, StandardCharsets.ISO_8859_1).contains(text);
  }

  private long next(Store stage, int partition) {
    Position position = positions.get(new CommittedCounts.Place(stage, partition));
    return position == null ? 0 : position.next();
  }
}

package dev.weir.kafka.topology;

import dev.weir.event.Reason;
import dev.weir.event.answer.Failure;
import dev.weir.stage.batch.BatchNews;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import dev.weir.stage.store.BufferedTable;
import dev.weir.stage.store.Counter;
import dev.weir.stage.store.StorageException;
import dev.weir.stage.store.Table;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.streams.errors.TaskCorruptedException;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/**
 * Connects one stage's {@link Handler} to Streams, from a processor's {@code init} to its {@code
 * close}. It keeps the position in the topic, opens the stores, sends records and counts answered
 * jobs. A punctuator, the <i>tick</i>, runs only while there is work.
 */
final class Stage {
  private static final Duration TICK = Duration.ofMillis(2);
  private static final Duration TIDY = Duration.ofSeconds(1);

  /** A stage's logic, from one {@code init} of a Streams task to its {@code close}. */
  interface Handler {
    /** Returns whether the record began a job. */
    boolean process(Record<byte[], byte[]> record, long offset);

    /** Does a bounded amount of work, and says whether it wants another tick. */
    default boolean tick() {
      return false;
    }

    /** Runs once a second, even while there is no work. */
    default void tidy() {}

    default void close() {}
  }

  /** What this stage has done to batches in the open transaction. */
  final BatchNews news;

  private final ProcessorContext<byte[], OutgoingRecord> context;
  private final ThreadState thread;
  private final CommitPolicy.Ticks ticks;
  private final Map<TopicNames.Store, BufferedTable> tables = new EnumMap<>(TopicNames.Store.class);
  private final CommitHook beforeCommit;
  private final Table counts;
  private final byte[] positionKey;
  private final PartitionReader reader;
  private final StoreSnapshots snapshots;
  private final Map<Integer, Long> closedJobs = new HashMap<>();
  private final Map<OutgoingRecord.Channel, String> sinks =
      new EnumMap<>(OutgoingRecord.Channel.class);
  private final Handler handler;
  private final Cancellable tidying;
  private @Nullable Position saved;
  private @Nullable Cancellable ticking;

  Stage(
      ProcessorContext<byte[], OutgoingRecord> context,
      ThreadState thread,
      String name,
      String topic,
      TopicNames.Store counters,
      Function<Stage, Handler> handlers) {
    this.context = context;
    this.thread = thread;
    ticks = thread.commits.new Ticks();
    news = new BatchNews(context::currentSystemTimeMs);
    for (OutgoingRecord.Channel channel : OutgoingRecord.Channel.values()) {
      sinks.put(channel, sink(name, channel));
    }
    int partition = context.taskId().partition();
    snapshots = new StoreSnapshots(thread, partition, tables);
    counts = table(counters);
    positionKey = Position.key(counters, partition);
    byte[] stored = counts.get(positionKey);
    saved = stored == null ? null : Position.FORMAT.read(stored);
    reader =
        new PartitionReader(
            thread.consumer,
            new TopicPartition(topic, partition),
            counters == TopicNames.Store.ADMITTED,
            saved);
    handler = handlers.apply(this);
    flush(); // After init, Streams takes writes again only once a record or a tick has come.
    beforeCommit = CommitHook.of(context, name);
    beforeCommit.runs(() -> atomically(this::flush));
    thread.consumer.add(reader);
    thread.news.add(news);
    tidying =
        context.schedule(TIDY, PunctuationType.WALL_CLOCK_TIME, time -> atomically(this::tidy));
    markActive();
    wake();
  }

  static String sink(String stage, OutgoingRecord.Channel channel) {
    return stage + "-to-" + channel;
  }

  /** The key of an input partition in a counting store. */
  static byte[] key(int partition) {
    return ByteBuffer.allocate(4).putInt(partition).array();
  }

  /**
   * Runs work that must commit whole or not at all. Streams answers a timeout or a corrupt task by
   * rolling back the one task and committing the shared transaction, with the records that the task
   * has already sent, which it then sends again. Any other exception aborts the transaction.
   */
  static void atomically(Runnable work) {
    try {
      work.run();
    } catch (StorageException e) {
      RuntimeException cause = (RuntimeException) Objects.requireNonNull(e.getCause());
      throw cause instanceof TimeoutException || cause instanceof TaskCorruptedException
          ? new IllegalStateException("a stage was cut short between two records", cause)
          : cause;
    }
  }

  int partition() {
    return reader.partition.partition();
  }

  /** See {@link Position#base}. */
  long base() {
    return reader.position().base();
  }

  Table table(TopicNames.Store store) {
    BufferedTable table =
        new BufferedTable(new StoreTable(context, store), thread.commits::written);
    tables.put(store, table);
    return table;
  }

  /** Handles a record, unless it has been handled before. A commit may follow at once. */
  void process(Record<byte[], byte[]> record) {
    long offset = context.recordMetadata().orElseThrow().offset();
    if (!reader.isNew(offset)) {
      return;
    }
    boolean beganJob = handler.process(record, offset);
    reader.processed(offset, beganJob);
    save();
    changed();
    wake();
  }

  /** Reports a record in an internal topic that names no job to fail. */
  void reportForeignRecord(long offset) {
    String message =
        "offset %d of %s is not a record of Weir's, and was skipped; nothing else may write to that topic"
            .formatted(offset, reader.partition);
    fail(Failure.withoutPage(reader.partition + "-" + offset, Reason.INVALID_EVENT, message));
  }

  void send(OutgoingRecord outgoing) {
    OutgoingRecord record = outgoing.routed();
    RecordHeaders headers = new RecordHeaders();
    record.headers().forEach(header -> headers.add(header.key(), header.value()));
    if (record.topic() != null) {
      thread.rowTopics.accept(record.topic());
    }
    try {
      context.forward(
          new Record<>(record.key(), record, context.currentSystemTimeMs(), headers),
          sinks.get(record.channel()));
      thread.meters.sent(record);
    } catch (RuntimeException e) {
      throw new StorageException(e);
    }
    news.sent(record);
    thread.commits.changed();
    snapshots.worked();
  }

  /** The job has its last answer in this transaction. */
  void answered(Job job) {
    if (!job.retried()) {
      closedJobs.merge(job.partition(), 1L, Long::sum);
    }
    news.answered(job);
    thread.commits.changed();
  }

  /** Work has changed the tables. */
  void changed() {
    thread.commits.changed();
    snapshots.worked();
    markActive();
  }

  /** See {@link CommitPolicy#saturated}. */
  void saturated() {
    thread.commits.saturated();
  }

  /** Work moved on, so the next tick should come soon. */
  void markActive() {
    thread.idlePolling.markActive();
  }

  void close() {
    beforeCommit.runs(() -> {});
    stopTicking();
    tidying.cancel();
    thread.consumer.remove(reader);
    thread.news.remove(news);
    handler.close();
  }

  private void flush() {
    tables.values().forEach(BufferedTable::flush);
  }

  private void fail(Failure failure) {
    send(thread.limits.failure(List.of(), null, failure, UnaryOperator.identity()));
  }

  private void wake() {
    if (ticking == null) {
      ticking =
          context.schedule(TICK, PunctuationType.WALL_CLOCK_TIME, time -> atomically(this::tick));
    }
  }

  private void tick() {
    boolean more = handler.tick();
    save();
    if (ticks.due()) {
      context.commit();
    }
    if (!more && !thread.commits.pending()) {
      stopTicking();
    }
  }

  private void stopTicking() {
    ticks.end();
    if (ticking != null) {
      ticking.cancel();
      ticking = null;
    }
  }

  private void tidy() {
    handler.tidy();
    reader.passSkipped();
    List<Position.Trim> trim = snapshots.take();
    if (!trim.isEmpty()) {
      reader.trim(trim);
    }
    save();
    if (thread.commits.pending()) {
      wake();
    }
  }

  /** Puts what is only in memory into the transaction. */
  private void save() {
    reader.takeLosses().forEach(this::fail);
    if (!reader.position().equals(saved)) {
      Position position = reader.position();
      saved = position;
      counts.putLazily(positionKey, () -> Position.FORMAT.write(position));
    }
    closedJobs.forEach(
        (partition, jobs) ->
            counts.put(
                key(partition), Counter.write(Counter.read(counts.get(key(partition))) + jobs)));
    closedJobs.clear();
  }
}

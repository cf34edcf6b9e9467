package dev.weir.kafka.engine;

import dev.weir.kafka.cluster.BackgroundDuty;
import dev.weir.kafka.cluster.Offsets;
import dev.weir.kafka.lag.ActivitySample;
import dev.weir.kafka.lag.CommittedCounts;
import dev.weir.kafka.lag.LagReporter;
import dev.weir.kafka.lag.OffsetPadding;
import dev.weir.kafka.topics.OutputTopics;
import dev.weir.kafka.topics.Topics;
import dev.weir.kafka.topology.Pipeline;
import dev.weir.kafka.topology.Position;
import dev.weir.kafka.topology.TopicNames;
import dev.weir.page.runtime.Meters;
import dev.weir.stage.admit.Admission;
import dev.weir.stage.admit.InstanceOffer;
import dev.weir.stage.frontier.queue.FetchStages;
import dev.weir.stage.frontier.queue.QueueSummary;
import dev.weir.stage.job.outgoing.OutgoingRecord.Channel;
import dev.weir.stage.store.UnknownFormatException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.CloseOptions.GroupMembershipOperation;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The pipeline on Kafka Streams, with its background duties. If Streams stops, as it does after a
 * long outage or when the input topic grows, the engine checks the topics and starts it again.
 */
public final class Engine implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Engine.class);
  private static final Duration HAND_OVER = Duration.ofSeconds(15);
  private static final Duration CLOSING_STORES = Duration.ofSeconds(5);
  private static final Duration STABLE = Duration.ofMinutes(10);
  private static final int MOST_RESTARTS = 8;

  private final EngineSettings settings;
  private final DataFolder data;
  private final Meters meters;
  private final EngineTopics topics;
  private final FetchStages fetchStages;
  private final LagReporter lag;
  private final Housekeeping housekeeping;
  private final @Nullable Ownership ownership;
  private final CompletableFuture<Throwable> failure = new CompletableFuture<>();
  private volatile @Nullable KafkaStreams streams;
  private volatile boolean closed;
  private int restarts;
  private long restartedAt = System.nanoTime();

  /** Starts it. The caller closes the workers, the topics and the folder, after this. */
  public Engine(EngineTopics topics, DataFolder data, FetchStages fetchStages, Meters meters)
      throws IOException {
    this.topics = topics;
    this.data = data;
    this.fetchStages = fetchStages;
    this.meters = meters;
    settings = topics.settings;
    String id = data.instanceId();
    StreamsConfig config = StreamsSettings.of(topics, data);
    ownership =
        settings.service()
            ? new Ownership(
                topics, id, StreamsSettings.session(config), fetchStages, failure::complete)
            : null;
    start(config);
    TopicNames names = settings.names();
    String writer = names.engineGroup() + "-" + id;
    OffsetPadding padding = new OffsetPadding(topics.cluster, writer + "-lag");
    lag = new LagReporter(topics.cluster, topics.admin, names, padding, failure::complete);
    Purge purge = new Purge(topics, new OffsetPadding(topics.cluster, writer + "-purge"));
    housekeeping =
        new Housekeeping(
            topics, id, fetchStages, () -> purge.run(lag.positions()), failure::complete);
  }

  /** Completes with the cause if the engine stops for good. */
  public CompletableFuture<Throwable> failure() {
    return failure;
  }

  /** Whether it holds its share of the work and reaches the cluster. */
  public boolean ready() {
    KafkaStreams current = streams;
    return current != null
        && current.state() == KafkaStreams.State.RUNNING
        && (!settings.service() || housekeeping.inContact());
  }

  /** The topics of the recipes' outputs. */
  public OutputTopics outputTopics() {
    return topics.outputs();
  }

  /** The input records that need nothing more, in the whole deployment. */
  public long finished() {
    return lag.finished();
  }

  /** How many offsets the input topic has used, in all its partitions. */
  public long inputEnd() {
    Offsets offsets = new Offsets(topics.admin);
    return offsets.ends(offsets.partitions(List.of(settings.names().urls()))).values().stream()
        .mapToLong(Long::longValue)
        .sum();
  }

  /** The unanswered events of the whole deployment, as a service last measured them. */
  public long backlog() {
    return housekeeping.backlog();
  }

  /** What this instance's partitions hold. */
  public QueueSummary summary() {
    return fetchStages.summary().values().stream().reduce(QueueSummary.NONE, QueueSummary::plus);
  }

  /** From now on, tells the service's clients what this instance offers and does. */
  public void tell(Supplier<InstanceOffer> offer, Supplier<ActivitySample.Work> totals) {
    housekeeping.tell(offer, totals);
  }

  /**
   * Shows the entries under a prefix of the crawl stage's table. It is for a run whose events are
   * all answered, and first waits until that stage has read all that was sent to it.
   */
  public void scanCrawlTable(byte[] prefix, BiConsumer<byte[], byte[]> reader) {
    TopicNames names = settings.names();
    Offsets offsets = new Offsets(topics.admin);
    TopicPartition crawl = new TopicPartition(names.topic(Channel.CRAWL), 0);
    CommittedCounts.Place stage = new CommittedCounts.Place(TopicNames.Store.CRAWLED, 0);
    while (true) {
      // The last offset is the marker of a transaction.
      long end = offsets.ends(List.of(crawl)).getOrDefault(crawl, 0L) - 1;
      Position position = lag.positions().get(stage);
      if (position != null && position.next() >= end) {
        break;
      } else if (failure.isDone()) {
        throw new KafkaException(failure.join());
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
    }
    Pipeline.scan(Objects.requireNonNull(streams), TopicNames.Store.JOBS, prefix, reader);
  }

  /** Commits, and leaves the group so that others take over at once. */
  @Override
  public void close() {
    stop(GroupMembershipOperation.LEAVE_GROUP, HAND_OVER);
    if (ownership != null) {
      ownership.close();
    }
    housekeeping.close();
    lag.close();
  }

  /**
   * The least that a process must do before it exits. RocksDB's threads work for as long as a store
   * is open, and can abort the process while the library is torn down.
   */
  public void closeStores() {
    stop(GroupMembershipOperation.REMAIN_IN_GROUP, CLOSING_STORES);
  }

  private void stop(GroupMembershipOperation membership, Duration wait) {
    KafkaStreams last;
    synchronized (this) {
      closed = true;
      last = streams;
    }
    if (last != null) {
      last.close(CloseOptions.timeout(wait).withGroupMembershipOperation(membership));
    }
  }

  private synchronized void start(StreamsConfig config) throws IOException {
    if (closed) {
      return;
    }
    data.loadRocksDb();
    Topics.Layout layout = topics.layout();
    Admission admission = new Admission(settings.defaults(), layout.limits(), settings.batching());
    KafkaStreams next =
        Pipeline.create(
            config,
            settings.names(),
            layout.ids(),
            topics.admin,
            admission,
            fetchStages,
            layout.limits(),
            meters,
            topics.outputs()::writing);
    // Each stream thread reports the fault that stops them all.
    AtomicBoolean stopping = new AtomicBoolean();
    next.setUncaughtExceptionHandler(
        fault -> {
          if (!stopping.getAndSet(true) || isFinal(fault)) {
            BackgroundDuty.once("restart", () -> restart(next, fault));
          }
          return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
    streams = next;
    next.start();
  }

  private void restart(KafkaStreams stopped, Throwable fault) {
    if (closed) {
      return;
    }
    if (isFinal(fault) || tooManyRestarts()) {
      failure.complete(fault);
      return;
    }
    LOG.warn("Starting the pipeline again after: {}", topics.cluster.explain(fault), fault);
    try {
      stopped.close();
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(250L << restarts));
      topics.prepareAgain();
      start(StreamsSettings.of(topics, data));
    } catch (IOException | RuntimeException e) {
      failure.complete(e);
    }
  }

  private synchronized boolean tooManyRestarts() {
    long now = System.nanoTime();
    restarts = now - restartedAt > STABLE.toNanos() ? 0 : restarts + 1;
    restartedAt = now;
    return restarts > (settings.service() ? MOST_RESTARTS : 2);
  }

  private static boolean isFinal(Throwable fault) {
    for (Throwable cause = fault; cause != null; cause = cause.getCause()) {
      if (cause instanceof Error
          || cause instanceof AuthenticationException
          || cause instanceof AuthorizationException
          || cause instanceof UnknownFormatException) {
        return true;
      }
    }
    return false;
  }
}

package dev.weir.kafka.engine;

import dev.weir.fetch.http.Fetcher;
import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.cluster.Offsets;
import dev.weir.kafka.cluster.SetupException;
import dev.weir.kafka.lag.LagReporter;
import dev.weir.kafka.lag.Padding;
import dev.weir.kafka.topics.LostTopics;
import dev.weir.kafka.topics.Rights;
import dev.weir.kafka.topics.Topics;
import dev.weir.kafka.topology.Pipeline;
import dev.weir.kafka.topology.TopicNames;
import dev.weir.kafka.topology.TopicNames.Store;
import dev.weir.page.runtime.Meters;
import dev.weir.stage.admit.Admission;
import dev.weir.stage.frontier.queue.QueueSummary;
import dev.weir.stage.store.UnknownFormatException;
import dev.weir.work.Workers;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.CloseOptions.GroupMembershipOperation;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One instance of Weir on a cluster. If Streams stops, as it does after a long outage or when the
 * input topic grows, the engine checks the topics and starts it again.
 */
public final class Engine implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Engine.class);
  private static final Duration HAND_OVER = Duration.ofSeconds(15);
  private static final Duration CLOSING_STORES = Duration.ofSeconds(5);
  private static final Duration STABLE = Duration.ofMinutes(10);
  private static final int MOST_RESTARTS = 8;

  private final Cluster cluster;
  private final EngineSettings settings;
  private final DataFolder data;
  private final Meters meters;
  private final Admin admin;
  private final LostTopics lostTopics;
  private final Topics.Layout layout;
  private final Workers workers;
  private final LagReporter lag;
  private final Housekeeping housekeeping;
  private final @Nullable Ownership ownership;
  private final CompletableFuture<Throwable> failure = new CompletableFuture<>();
  private volatile @Nullable KafkaStreams streams;
  private volatile boolean closed;
  private int restarts;
  private long restartedAt = System.nanoTime();

  /**
   * Returns once the topics are ready; a service waits for that as long as it takes. The caller
   * closes the fetcher and the folder, after this.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The actions only complete the failure.
  public Engine(
      Cluster cluster, EngineSettings settings, DataFolder data, Fetcher fetcher, Meters meters)
      throws IOException {
    this.cluster = cluster;
    this.settings = settings;
    this.data = data;
    this.meters = meters;
    admin = cluster.admin();
    if (!settings.service()) {
      // A new broker makes its offsets and transactions topics when first asked, so ask early.
      admin.listConsumerGroupOffsets(settings.names().engineGroup());
      admin.describeTransactions(List.of(settings.names().engineGroup()));
    }
    lostTopics = new LostTopics(cluster, admin, settings.names());
    try {
      layout = patiently(this::prepareTopics);
    } catch (RuntimeException e) {
      admin.close(Duration.ZERO);
      throw e;
    }
    workers = new Workers(settings.work(), fetcher, layout.limits(), meters);
    workers.failure().thenAccept(failure::complete);
    TopicNames names = settings.names();
    String id = data.instanceId();
    StreamsConfig config = config();
    if (settings.service()) {
      ownership =
          new Ownership(
              cluster,
              admin,
              names,
              id,
              StreamsSettings.session(config),
              workers,
              failure::complete);
    } else {
      ownership = null;
      workers
          .stuck()
          .thenAccept(
              cause ->
                  failure.complete(new SetupException("the run cannot go on, because " + cause)));
    }
    start(config);
    String writer = names.engineGroup() + "-" + id;
    lag =
        new LagReporter(
            cluster, admin, names, new Padding(cluster, writer + "-lag"), failure::complete);
    Purge purge = new Purge(names, new Offsets(admin), new Padding(cluster, writer + "-purge"));
    housekeeping =
        new Housekeeping(
            cluster,
            admin,
            names,
            workers,
            () -> purge.run(lag.positions()),
            this::followTopics,
            settings.service(),
            failure::complete);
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

  /** The input records that need nothing more, in the whole deployment. */
  public long finished() {
    return lag.finished();
  }

  /** The unanswered events of the whole deployment, as a service last measured them. */
  public long backlog() {
    return housekeeping.backlog();
  }

  public int browserPages() {
    return workers.browserPages();
  }

  public int inFlight() {
    return workers.inFlight();
  }

  /** What this instance's partitions hold. */
  public QueueSummary summary() {
    return workers.summary().values().stream().reduce(QueueSummary.NONE, QueueSummary::plus);
  }

  /** Commits, and leaves the group so that others take over at once. */
  @Override
  public void close() {
    stop(GroupMembershipOperation.LEAVE_GROUP, HAND_OVER);
    workers.close();
    if (ownership != null) {
      ownership.close();
    }
    housekeeping.close();
    lag.close();
    admin.close(Duration.ZERO);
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

  /** Nobody else reaches the broker of a run, so only a service can have lost a topic. */
  private Topics.Layout prepareTopics() {
    Topics topics = new Topics(admin, settings.names());
    if (!settings.service()) {
      return topics.prepare(settings.partitions(), settings.maxResult());
    }
    new Rights(settings.names()).checkGroups(admin);
    lostTopics.checkAtStart();
    Topics.Layout found = topics.prepare(settings.partitions(), settings.maxResult());
    lostTopics.remember(found.ids());
    return found;
  }

  private void followTopics() {
    try {
      lostTopics.checkAgainst(layout.ids());
    } catch (SetupException e) {
      failure.complete(e);
      return;
    }
    new Topics(admin, settings.names()).followInput();
  }

  private Topics.Layout patiently(Supplier<Topics.Layout> preparation) {
    for (int attempt = 0; ; attempt++) {
      try {
        return preparation.get();
      } catch (RetriableException e) {
        if (closed || (!settings.service() && attempt == 3)) {
          throw e;
        }
        LOG.warn("Waiting for the cluster: {}", cluster.explain(e));
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(200));
      }
    }
  }

  private StreamsConfig config() throws IOException {
    return StreamsSettings.of(
        cluster,
        settings.names(),
        layout.limits(),
        data.stores(
            Objects.requireNonNull(layout.ids().get(settings.names().changelog(Store.QUEUES)))),
        data.instanceId());
  }

  private synchronized void start(StreamsConfig config) throws IOException {
    if (closed) {
      return;
    }
    data.loadRocksDb();
    Admission admission = new Admission(settings.defaults(), layout.limits());
    KafkaStreams next =
        Pipeline.create(
            config,
            settings.names(),
            layout.ids(),
            admin,
            admission,
            workers,
            layout.limits(),
            meters);
    next.setUncaughtExceptionHandler(
        fault -> {
          Thread restart = new Thread(() -> restart(next, fault), "weir-restart");
          restart.setDaemon(true);
          restart.start();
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
    LOG.warn("Starting the pipeline again after: {}", cluster.explain(fault), fault);
    try {
      stopped.close();
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(250L << restarts));
      patiently(
          () -> {
            lostTopics.checkAgainst(layout.ids());
            return prepareTopics();
          });
      start(config());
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

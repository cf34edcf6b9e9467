package dev.weir.kafka.engine;

import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.cluster.SetupException;
import dev.weir.kafka.topics.AclCheck;
import dev.weir.kafka.topics.LostTopics;
import dev.weir.kafka.topics.OutputTopics;
import dev.weir.kafka.topics.Topics;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.errors.RetriableException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The topics of an {@link Engine}: made ready before it starts, and checked while it runs. */
public final class EngineTopics implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(EngineTopics.class);

  final Cluster cluster;
  final EngineSettings settings;
  final Admin admin;
  private final LostTopics lostTopics;
  private final Topics.Layout layout;
  private final OutputTopics outputs;
  private volatile boolean closed;

  /** Returns once the topics are ready. A service waits for that until it is interrupted. */
  public EngineTopics(Cluster cluster, EngineSettings settings) {
    this.cluster = cluster;
    this.settings = settings;
    admin = cluster.admin();
    if (!settings.service()) {
      // A new broker makes its offsets and transactions topics when first asked, so ask early.
      admin.listConsumerGroupOffsets(settings.names().engineGroup());
      admin.describeTransactions(List.of(settings.names().engineGroup()));
    }
    lostTopics = new LostTopics(cluster, admin, settings.names());
    try {
      layout = patiently(this::prepare);
    } catch (RuntimeException e) {
      admin.close(Duration.ZERO);
      throw e;
    }
    outputs =
        new OutputTopics(
            admin, settings.names(), settings.size().partitions(), layout.limits().result());
  }

  /** The topics of the recipes' outputs. */
  public OutputTopics outputs() {
    return outputs;
  }

  /** The topics as they were found at the start. */
  public Topics.Layout layout() {
    return layout;
  }

  /** Takes up new input partitions, or tells {@code lost} that a topic is no longer the same. */
  void follow(Consumer<Throwable> lost) {
    try {
      lostTopics.checkAgainst(layout.ids());
    } catch (SetupException e) {
      lost.accept(e);
      return;
    }
    new Topics(admin, settings.names()).followInput();
    outputs.restoreWritten();
  }

  /** Makes the topics ready for a restart, provided that they are still the same ones. */
  void prepareAgain() {
    patiently(
        () -> {
          lostTopics.checkAgainst(layout.ids());
          return prepare();
        });
  }

  /** Nobody else reaches the broker of a run, so only a service can have lost a topic. */
  private Topics.Layout prepare() {
    Topics topics = new Topics(admin, settings.names());
    if (!settings.service()) {
      return topics.prepare(settings.size().partitions(), settings.maxResult());
    }
    new AclCheck(settings.names()).checkGroups(admin);
    lostTopics.checkAtStart();
    Topics.Layout found = topics.prepare(settings.size().partitions(), settings.maxResult());
    lostTopics.remember(found.ids());
    return found;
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

  @Override
  public void close() {
    closed = true;
    admin.close(Duration.ZERO);
  }
}

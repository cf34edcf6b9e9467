package dev.weir.kafka.broker;

import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import kafka.server.BrokerServer;
import kafka.server.ControllerServer;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.server.Server$;
import kafka.server.SharedServer;
import kafka.server.StandardFaultHandlerFactory;
import org.apache.kafka.common.errors.BrokerIdNotRegisteredException;
import org.apache.kafka.common.message.RequestHeaderData;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.controller.ControllerRequestContext;
import org.apache.kafka.image.MetadataImage;
import org.apache.kafka.raft.QuorumConfig;
import org.apache.kafka.server.ServerSocketFactory;
import org.slf4j.LoggerFactory;

/**
 * A controller and a broker in one process, as {@link KafkaRaftServer} starts them, except that the
 * broker's previous registration is removed before it starts again.
 *
 * <p>Otherwise the new broker first leads every partition in the old one's name, and then loses
 * them all when the old session ends. A transaction coordinator takes a partition with no leader
 * for a deleted one, and drops its commit marker. So a commit that a crash interrupted would never
 * reach its partitions: readers would hang there, or a later abort would undo it. This is Kafka's
 * bug KAFKA-20734, in 4.3.0 to 4.3.2 and 4.4.0. With a release that mends it, {@link
 * KafkaRaftServer} is safe to use.
 */
public final class KafkaNode implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofMinutes(2);

  private final ControllerServer controller;
  private final BrokerServer broker;

  /** Returns once the broker takes requests. With {@code ranBefore}, it unregisters first. */
  KafkaNode(KafkaConfig config, boolean ranBefore) {
    var stored =
        KafkaRaftServer.initializeLogDirs(
            config, LoggerFactory.getLogger(KafkaRaftServer.class), "");
    String cluster = stored._1().clusterId().orElseThrow();
    SharedServer shared =
        new SharedServer(
            config,
            stored._1(),
            Time.SYSTEM,
            Server$.MODULE$.initializeMetrics(config, Time.SYSTEM, cluster),
            CompletableFuture.completedFuture(
                QuorumConfig.parseVoterConnections(config.quorumConfig().voters())),
            List.of(),
            new StandardFaultHandlerFactory(),
            ServerSocketFactory.INSTANCE);
    controller = new ControllerServer(shared, KafkaRaftServer.configSchema(), stored._2());
    broker = new BrokerServer(shared);
    controller.startup();
    if (ranBefore) {
      unregister(config.nodeId());
    }
    broker.startup();
  }

  @Override
  public void close() {
    broker.shutdown();
    controller.shutdown();
    broker.awaitShutdown();
    controller.awaitShutdown();
  }

  private void unregister(int id) {
    await(controller.controller()::isActive);
    var request =
        new ControllerRequestContext(
            new RequestHeaderData(), KafkaPrincipal.ANONYMOUS, OptionalLong.empty());
    try {
      controller.controller().unregisterBroker(request, id).join();
    } catch (CompletionException e) {
      // The previous run may have ended before it registered.
      if (!(e.getCause() instanceof BrokerIdNotRegisteredException)) {
        throw e;
      }
    }
    // The broker starts from this same image, which follows the controller's log a moment later.
    await(
        () -> {
          MetadataImage image = controller.metadataCache().currentImage();
          return !image.isEmpty() && image.cluster().broker(id) == null;
        });
  }

  private static void await(BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > TIMEOUT.toNanos()) {
        throw new IllegalStateException("the embedded broker's controller did not start");
      }
      LockSupport.parkNanos(Duration.ofMillis(2).toNanos());
    }
  }
}

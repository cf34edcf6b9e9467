package dev.weir.kafka.broker;

import com.yammer.metrics.core.Metric;
import com.yammer.metrics.core.MetricName;
import com.yammer.metrics.core.MetricsRegistryListener;
import com.yammer.metrics.core.Stoppable;
import dev.weir.event.Flag;
import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.cluster.SetupException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kafka.server.KafkaConfig;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;
import org.apache.kafka.server.metrics.KafkaYammerMetrics;

/**
 * A real one-node KRaft broker in this process, on loopback, tuned to start fast and stay small.
 */
public final class EmbeddedBroker implements AutoCloseable {
  /**
   * Makes the broker write each batch to the disk before it acknowledges it. Kafka otherwise counts
   * on replicas to outlive a power cut, and this broker has none.
   */
  public static final Map<String, String> SYNCED = Map.of("log.flush.interval.messages", "1");

  private static final String LOOPBACK = "127.0.0.1";
  private static final String META = "meta.properties";

  /** Its only client is a loopback hop away, so waiting before a retry gains nothing. */
  private static final Map<String, String> CLIENT =
      Map.of(
          "retry.backoff.ms", "10",
          "retry.backoff.max.ms", "100",
          "reconnect.backoff.ms", "10",
          "reconnect.backoff.max.ms", "1000");

  /** The session all but never ends: see {@link KafkaNode} for what a fenced broker can lose. */
  private static final String SETTINGS =
      """
      node.id=1
      process.roles=broker,controller
      controller.listener.names=CONTROLLER
      listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
      offsets.topic.replication.factor=1
      offsets.topic.num.partitions=1
      offsets.topic.segment.bytes=4194304
      offsets.retention.minutes=5256000
      transaction.state.log.replication.factor=1
      transaction.state.log.min.isr=1
      transaction.state.log.num.partitions=1
      transaction.state.log.segment.bytes=4194304
      transaction.abort.timed.out.transaction.cleanup.interval.ms=1000
      share.coordinator.state.topic.replication.factor=1
      share.coordinator.state.topic.min.isr=1
      group.initial.rebalance.delay.ms=0
      group.coordinator.threads=1
      group.coordinator.append.linger.ms=0
      add.partitions.to.txn.retry.backoff.ms=2
      broker.session.timeout.ms=2000000000
      broker.heartbeat.interval.ms=1000
      metadata.max.idle.interval.ms=0
      log.cleaner.dedupe.buffer.size=8388608
      log.index.size.max.bytes=1048576
      log.retention.check.interval.ms=30000
      log.segment.delete.delay.ms=1000
      num.network.threads=1
      num.io.threads=2
      background.threads=2
      socket.send.buffer.bytes=-1
      socket.receive.buffer.bytes=-1
      controlled.shutdown.enable=false
      metric.reporters=
      metrics.jmx.exclude=.*
      """;

  static {
    // The broker logs through SLF4J, but looks for Log4j, which would complain that it is absent.
    System.setProperty("log4j.provider", "org.apache.logging.log4j.simple.internal.SimpleProvider");
    KafkaYammerMetrics.defaultRegistry().addListener(new StopMeters());
  }

  private final KafkaNode node;
  private final String bootstrap;

  /**
   * Starts on the data in a folder, which it formats if it is new.
   *
   * @param port 0 for a free one
   * @param extra broker settings that replace Weir's
   */
  public EmbeddedBroker(Path folder, int port, Map<String, String> extra) throws IOException {
    String controller;
    try (ServerSocket first = bind(port);
        ServerSocket second = bind(0)) {
      bootstrap = LOOPBACK + ":" + first.getLocalPort();
      controller = LOOPBACK + ":" + second.getLocalPort();
    }
    Map<String, String> config = new HashMap<>();
    SETTINGS.lines().map(line -> line.split("=", 2)).forEach(s -> config.put(s[0], s[1]));
    config.put("log.dirs", folder.toAbsolutePath().toString());
    config.put("listeners", "PLAINTEXT://" + bootstrap + ",CONTROLLER://" + controller);
    config.put("controller.quorum.voters", "1@" + controller);
    config.putAll(extra);
    KafkaYammerMetrics.INSTANCE.configure(config);
    if (folder.toAbsolutePath().toString().contains(",")) {
      throw new SetupException(
          "Kafka cannot keep its data in " + folder + ", as the path has a comma; choose another");
    }
    boolean ranBefore = Files.exists(folder.resolve(META)) && !isHalfFormatted(folder);
    if (!ranBefore) {
      Files.deleteIfExists(folder.resolve(META));
      format(folder.toAbsolutePath().toString());
      if (isHalfFormatted(folder)) {
        throw new IOException("cannot write to " + folder + ": No space left on device");
      }
    }
    node = new KafkaNode(new KafkaConfig(config, false), ranBefore);
  }

  /** Does the slow one-time work of a start, for a caller that has a core to spare meanwhile. */
  public static void warmUp() {
    var unused =
        List.of(
            KafkaConfig.configDef(), ApiKeys.values(), ManagementFactory.getPlatformMBeanServer());
  }

  public Cluster cluster() {
    return new Cluster(bootstrap, CLIENT);
  }

  @Override
  public void close() {
    node.close();
  }

  /** Nothing reads the broker's hundreds of meters, and each has a timer that would wake it. */
  private static final class StopMeters implements MetricsRegistryListener {
    @Override
    public void onMetricAdded(MetricName name, Metric metric) {
      if (metric instanceof Stoppable meter) {
        meter.stop();
      }
    }

    @Override
    public void onMetricRemoved(MetricName name) {}
  }

  private static ServerSocket bind(int port) {
    try {
      return new ServerSocket(port, 1, InetAddress.getByName(LOOPBACK));
    } catch (IOException | IllegalArgumentException e) {
      throw new SetupException(
          "the broker cannot listen on port %s (%s); choose another %s"
              .formatted(port, e.getMessage(), Flag.PORT),
          e);
    }
  }

  /** On a full disk, Kafka's formatter leaves an empty file and reports nothing. */
  private static boolean isHalfFormatted(Path folder) throws IOException {
    // A broker that has started has made this file, and its folder must never be formatted again.
    return Files.size(folder.resolve(META)) == 0
        && !Files.exists(folder.resolve("recovery-point-offset-checkpoint"));
  }

  private static void format(String folder) throws IOException {
    try {
      new Formatter()
          .setPrintStream(
              new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8))
          .setNodeId(1)
          .setClusterId(Uuid.randomUuid().toString())
          .addDirectory(folder)
          .setMetadataLogDirectory(folder)
          .setControllerListenerName("CONTROLLER")
          .setReleaseVersion(MetadataVersion.latestProduction())
          .run();
    } catch (Exception e) {
      throw new IOException("cannot format " + folder, e);
    }
  }
}

package dev.weir.cluster;

import static dev.weir.cluster.Deployment.get;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringReader;
import java.io.Writer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.config.ConfigResource;

/**
 * The fault run's Kafka cluster, with a process for each node. A cluster of one is Weir's embedded
 * broker. In a larger one each node is Kafka's ordinary server, as both broker and controller, and
 * its id is its place in {@link #nodes}.
 */
final class Brokers implements AutoCloseable {
  private static final int REPLICAS = 3;
  private static final int MIN_IN_SYNC = 2;

  /** Sessions, heartbeats and elections keep Kafka's defaults. */
  private static final String SETTINGS =
      """
      process.roles=broker,controller
      controller.listener.names=CONTROLLER
      listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
      default.replication.factor=%1$d
      min.insync.replicas=%2$d
      offsets.topic.replication.factor=%1$d
      transaction.state.log.replication.factor=%1$d
      transaction.state.log.min.isr=%2$d
      # Fewer threads and partitions, and a smaller buffer, as all nodes share one small machine.
      num.network.threads=1
      num.io.threads=2
      group.coordinator.threads=1
      offsets.topic.num.partitions=3
      transaction.state.log.num.partitions=3
      log.cleaner.dedupe.buffer.size=33554432
      # Readers wait for a dead instance's transaction until this check aborts it.
      transaction.abort.timed.out.transaction.cleanup.interval.ms=1000
      """
          .formatted(REPLICAS, MIN_IN_SYNC);

  final List<Jvm> nodes = new ArrayList<>();
  final String bootstrap;

  /** The nodes are not yet started. The JVM flags are for those of a replicated cluster. */
  Brokers(Path folder, int count, List<String> flags) throws IOException {
    assertThat(count == 1 || count >= REPLICAS).as("1 broker, or %d or more", REPLICAS).isTrue();
    List<Integer> ports = freePorts(2 * count);
    List<String> addresses = ports.stream().map(port -> "127.0.0.1:" + port).toList();
    bootstrap = String.join(",", addresses.subList(0, count));
    if (count == 1) {
      nodes.add(Jvm.broker(folder.resolve("broker"), ports.get(0)));
      return;
    }
    String voters =
        IntStream.range(0, count)
            .mapToObj(id -> id + "@" + addresses.get(count + id))
            .collect(Collectors.joining(","));
    for (int id = 0; id < count; id++) {
      Path own = Files.createDirectories(folder.resolve("broker-" + id));
      Properties settings = new Properties();
      settings.load(new StringReader(SETTINGS));
      settings.putAll(Broker.SETTINGS);
      settings.put("node.id", "" + id);
      settings.put("log.dirs", "" + own.resolve("data"));
      settings.put("controller.quorum.voters", voters);
      settings.put(
          "listeners",
          "PLAINTEXT://" + addresses.get(id) + ",CONTROLLER://" + addresses.get(count + id));
      Path file = own.resolve("server.properties");
      try (Writer out = Files.newBufferedWriter(file)) {
        settings.store(out, null);
      }
      nodes.add(Jvm.node(own, file, flags));
    }
  }

  boolean replicated() {
    return nodes.size() > 1;
  }

  /** Whether every replica has caught up, so that the cluster can lose any one node. */
  boolean inSync(Admin admin) {
    return partitions(admin).stream().allMatch(p -> p.isr().size() == p.replicas().size());
  }

  /** The id of the leader of each partition that has one. */
  List<Integer> leaders(Admin admin) {
    return partitions(admin).stream()
        .filter(p -> p.leader() != null)
        .map(p -> p.leader().id())
        .toList();
  }

  /** Asserts that Weir's topics and Kafka's own are as replicated as the cluster's defaults say. */
  void assertReplicated(Admin admin) {
    Set<String> topics = topics(admin);
    assertThat(topics).contains("__consumer_offsets", "__transaction_state");
    assertThat(partitions(admin)).allSatisfy(p -> assertThat(p.replicas()).hasSize(REPLICAS));
    var resources =
        topics.stream().map(name -> new ConfigResource(ConfigResource.Type.TOPIC, name)).toList();
    get(admin.describeConfigs(resources).all())
        .forEach(
            (topic, config) ->
                assertThat(config.get("min.insync.replicas").value())
                    .as("min.insync.replicas of %s", topic.name())
                    .isEqualTo("" + MIN_IN_SYNC));
  }

  @Override
  public void close() {
    nodes.forEach(Jvm::close);
  }

  private static Set<String> topics(Admin admin) {
    return get(admin.listTopics(new ListTopicsOptions().listInternal(true)).names());
  }

  private static List<TopicPartitionInfo> partitions(Admin admin) {
    return get(admin.describeTopics(topics(admin)).allTopicNames()).values().stream()
        .flatMap(topic -> topic.partitions().stream())
        .toList();
  }

  /** Holds all the ports at once, so that no two are the same. */
  private static List<Integer> freePorts(int count) throws IOException {
    List<ServerSocket> sockets = new ArrayList<>();
    try {
      while (sockets.size() < count) {
        sockets.add(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
      }
      return sockets.stream().map(ServerSocket::getLocalPort).toList();
    } finally {
      for (ServerSocket socket : sockets) {
        socket.close();
      }
    }
  }
}

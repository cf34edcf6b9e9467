package dev.weir.cli.options;

import dev.weir.cli.process.ClusterException;
import dev.weir.input.InputException;
import dev.weir.input.settings.PropertiesFile;
import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.topology.TopicNames;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which deployment, on which cluster. */
public final class ClusterOptions {
  public static final int PORT = 9092;
  private static final int CONNECT_MILLIS = 2000;
  private static final String BUSY_MILLIS = "45000";

  @Option(
      names = "--bootstrap",
      paramLabel = "HOST:PORT",
      description = "The Kafka cluster. Default: 127.0.0.1:9092; for serve, an embedded broker.")
  @Nullable String bootstrap;

  @Option(
      names = "--kafka-config",
      paramLabel = "FILE",
      description = "Kafka client properties, such as those for SASL and TLS.")
  @Nullable Path config;

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "The prefix of every topic and group. Default: weir.")
  String name = "weir";

  public TopicNames names() {
    if (!name.matches("[A-Za-z0-9][A-Za-z0-9._-]{0,99}")) {
      throw new InputException("--name may hold up to 100 letters, digits, dots, dashes and _");
    }
    return new TopicNames(name);
  }

  /** The cluster that the options name, or null if they name none. */
  public @Nullable Cluster named() {
    Map<String, String> settings = config == null ? Map.of() : PropertiesFile.read(config);
    String servers = bootstrap != null ? bootstrap : settings.get("bootstrap.servers");
    if (servers == null && config != null) {
      throw new InputException(
          "--kafka-config needs --bootstrap, or bootstrap.servers in " + config);
    }
    if (servers != null
        && !Stream.of(servers.split(",")).allMatch(s -> s.strip().matches("|.+:\\d{1,5}"))) {
      throw new InputException("--bootstrap needs HOST:PORT, such as localhost:9092");
    }
    return servers == null ? null : new Cluster(servers, settings);
  }

  /** A broker that takes connections may only be busy, so it gets longer than an absent one. */
  static Cluster patient(Cluster cluster) {
    if (!listens(cluster)) {
      return cluster;
    }
    Map<String, String> settings = new HashMap<>(cluster.settings());
    settings.putIfAbsent(
        "request.timeout.ms", settings.getOrDefault("default.api.timeout.ms", BUSY_MILLIS));
    return new Cluster(cluster.bootstrap(), settings);
  }

  private static boolean listens(Cluster cluster) {
    return Stream.of(cluster.bootstrap().split(",")).anyMatch(ClusterOptions::listens);
  }

  private static boolean listens(String server) {
    try (Socket socket = new Socket()) {
      String host = Utils.getHost(server.strip());
      Integer port = Utils.getPort(server.strip());
      if (host == null || port == null) {
        return false;
      }
      socket.connect(new InetSocketAddress(host, port), CONNECT_MILLIS);
      return true;
    } catch (IOException | IllegalArgumentException e) {
      return false;
    }
  }

  /** Runs a client's work on the cluster, and puts its faults into plain words. */
  public int call(ToIntFunction<Cluster> client) {
    Cluster cluster =
        patient(Objects.requireNonNullElse(named(), new Cluster("127.0.0.1:" + PORT, Map.of())));
    try {
      return client.applyAsInt(cluster);
    } catch (KafkaException e) {
      boolean absent = e instanceof TimeoutException && !listens(cluster);
      throw absent
          ? new ClusterException(
              "Kafka at "
                  + cluster
                  + " does not answer; start it or weir serve, or check --bootstrap",
              e)
          : new ClusterException(cluster, e);
    }
  }
}

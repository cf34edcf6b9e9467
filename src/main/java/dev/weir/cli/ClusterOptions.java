package dev.weir.cli;

import dev.weir.cli.input.InputException;
import dev.weir.cli.input.PropertiesFile;
import dev.weir.service.Cluster;
import dev.weir.topology.Names;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToIntFunction;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which deployment, on which cluster. */
final class ClusterOptions {
  static final int PORT = 9092;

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

  Names names() {
    if (!name.matches("[A-Za-z0-9][A-Za-z0-9._-]{0,99}")) {
      throw new InputException("--name may hold up to 100 letters, digits, dots, dashes and _");
    }
    return new Names(name);
  }

  /** The cluster that the options name, or null if they name none. */
  @Nullable Cluster named() {
    Map<String, String> settings = config == null ? Map.of() : PropertiesFile.read(config);
    String servers = bootstrap != null ? bootstrap : settings.get("bootstrap.servers");
    if (servers == null && config != null) {
      throw new InputException(
          "--kafka-config needs --bootstrap, or bootstrap.servers in " + config);
    }
    return servers == null ? null : new Cluster(servers, settings);
  }

  /** Runs a client's work on the cluster, and puts its faults into plain words. */
  int call(ToIntFunction<Cluster> client) {
    Cluster cluster =
        Objects.requireNonNullElse(named(), new Cluster("127.0.0.1:" + PORT, Map.of()));
    try {
      return client.applyAsInt(cluster);
    } catch (KafkaException e) {
      throw new ClusterException(cluster, e);
    }
  }
}

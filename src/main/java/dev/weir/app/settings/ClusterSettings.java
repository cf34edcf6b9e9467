package dev.weir.app.settings;

import dev.weir.event.Flag;
import dev.weir.input.InputException;
import dev.weir.input.settings.PropertiesFile;
import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.topology.TopicNames;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which deployment, on which cluster.
 *
 * @param config a file of Kafka client properties
 * @param name the prefix of every topic and group
 */
public record ClusterSettings(@Nullable String bootstrap, @Nullable Path config, String name) {
  public static final String NAME = "weir";

  /** Where a service's embedded broker listens, and where clients look if no cluster is named. */
  public static final int PORT = 9092;

  public TopicNames names() {
    if (!name.matches("[A-Za-z0-9][A-Za-z0-9._-]{0,99}")) {
      throw new InputException(
          Flag.NAME + " may hold up to 100 letters, digits, dots, dashes and _");
    }
    return new TopicNames(name);
  }

  /**
   * The cluster that the settings name, or else the embedded broker of a service on this machine.
   */
  public Cluster namedOrLocal() {
    return Objects.requireNonNullElse(named(), new Cluster("127.0.0.1:" + PORT, Map.of()));
  }

  /** The cluster that the settings name, or null if they name none. */
  public @Nullable Cluster named() {
    Map<String, String> settings = config == null ? Map.of() : PropertiesFile.read(config);
    String servers = bootstrap != null ? bootstrap : settings.get("bootstrap.servers");
    if (servers == null && config != null) {
      throw new InputException(
          Flag.KAFKA_CONFIG + " needs " + Flag.BOOTSTRAP + ", or bootstrap.servers in " + config);
    }
    if (servers != null
        && !Stream.of(servers.split(",")).allMatch(s -> s.strip().matches("|.+:\\d{1,5}"))) {
      throw new InputException(Flag.BOOTSTRAP + " needs HOST:PORT, such as localhost:9092");
    }
    return servers == null ? null : new Cluster(servers, settings);
  }
}

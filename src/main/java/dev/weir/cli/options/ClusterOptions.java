package dev.weir.cli.options;

import dev.weir.app.settings.ClusterSettings;
import dev.weir.event.Flag;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which deployment, on which cluster. */
public final class ClusterOptions {
  @Option(
      names = Flag.BOOTSTRAP,
      paramLabel = "HOST:PORT",
      description = "The Kafka cluster. Default: 127.0.0.1:9092; for serve, an embedded broker.")
  @Nullable String bootstrap;

  @Option(
      names = Flag.KAFKA_CONFIG,
      paramLabel = "FILE",
      description = "Kafka client properties, such as those for SASL and TLS.")
  @Nullable Path config;

  @Option(
      names = Flag.NAME,
      paramLabel = "NAME",
      description = "The prefix of every topic and group. Default: weir.")
  String name = ClusterSettings.NAME;

  public ClusterSettings settings() {
    return new ClusterSettings(bootstrap, config, name);
  }
}

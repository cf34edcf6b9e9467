package dev.weir.app.settings;

import dev.weir.event.Flag;
import dev.weir.input.InputException;
import dev.weir.page.site.secret.Secret;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How one instance of the service runs.
 *
 * @param cluster if it names none, the instance starts an embedded broker on {@code port}
 * @param schemaRegistry its URL, for recipes that write Avro
 * @param data a folder of this instance's own
 * @param partitions for new topics; null for the default
 * @param httpPort for health checks and metrics; null for none
 */
public record ServeSettings(
    ScrapeSettings scrape,
    QuerySettings query,
    ClusterSettings cluster,
    @Nullable String schemaRegistry,
    int port,
    Path data,
    @Nullable Integer partitions,
    String httpHost,
    @Nullable Integer httpPort) {
  public static final Path DATA = Path.of("weir-data");
  public static final String HTTP_HOST = "127.0.0.1";
  private static final int CLUSTER_PARTITIONS = 8;

  /** Refuses a wrong number of partitions, and a secret header, which any host would get. */
  public void check() {
    for (Map.Entry<String, String> header : scrape.network().headers().entrySet()) {
      String name = header.getKey();
      InputException.require(
          !Secret.isInHeader(name, header.getValue()),
          "%1$s %2$s would go to every host that an event names; put it under its host in a %3$s file, as in example.org: {headers: {%2$s: \"${SECRET}\"}}"
              .formatted(Flag.HEADER, name, Flag.SITES));
    }

    if (partitions != null) {
      ScrapeSettings.requireUpTo(1000, partitions, Flag.PARTITIONS);
    }
  }

  public int partitions(boolean embedded) {
    return Objects.requireNonNullElse(partitions, embedded ? 1 : CLUSTER_PARTITIONS);
  }
}

package dev.weir.kafka;

import dev.weir.app.Closer;
import dev.weir.app.engine.Instance;
import dev.weir.app.engine.Setup;
import dev.weir.app.engine.Wiring;
import dev.weir.app.serve.Metrics;
import dev.weir.app.settings.QuerySettings;
import dev.weir.app.settings.ScrapeSettings;
import dev.weir.app.settings.ScrapeSettings.Browser;
import dev.weir.app.settings.ScrapeSettings.Cache;
import dev.weir.app.settings.ScrapeSettings.Folders;
import dev.weir.app.settings.ScrapeSettings.Limits;
import dev.weir.app.settings.ScrapeSettings.Network;
import dev.weir.app.settings.ScrapeSettings.Pace;
import dev.weir.fetch.http.Fetcher;
import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.engine.DataFolder;
import dev.weir.kafka.engine.Engine;
import dev.weir.kafka.engine.EngineSize;
import dev.weir.kafka.topology.TopicNames;
import dev.weir.page.runtime.Meters;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** An instance of the service inside the tests' JVM, which may load from loopback at full speed. */
public final class ServedEngine implements AutoCloseable {
  public final Engine engine;
  public final Fetcher fetcher;
  private final Closer parts = new Closer();

  /** With one partition, no default query, and no wait for a host that stops answering. */
  public ServedEngine(Cluster cluster, TopicNames names, Path folder, Metrics metrics)
      throws IOException {
    this(
        cluster,
        names,
        1,
        folder,
        loopback(new Pace(8, 4, Duration.ZERO, 0, Duration.ZERO, true), Duration.ofSeconds(30)),
        QuerySettings.NONE.withMaxPages(10),
        metrics);
  }

  public ServedEngine(
      Cluster cluster,
      TopicNames names,
      int partitions,
      Path folder,
      ScrapeSettings settings,
      QuerySettings query,
      Meters meters)
      throws IOException {
    Setup setup = Setup.of(settings);
    Instance instance;
    try {
      DataFolder data = parts.add(new DataFolder(folder));
      instance =
          new Wiring(setup, setup.defaults(query), page -> false, meters, parts)
              .service(
                  data, cluster, 0, names, EngineSize.ofService(partitions, cluster.settings()));
    } catch (IOException | RuntimeException e) {
      parts.closeAfter(e);
      throw e;
    }
    engine = instance.engine();
    fetcher = instance.fetcher();
    if (meters instanceof Metrics metrics) {
      metrics.watch(instance, () -> true, () -> true);
    }
  }

  /** Settings that allow loopback and use no proxy, with this timeout for everything. */
  public static ScrapeSettings loopback(Pace pace, Duration timeout) {
    return new ScrapeSettings(
        pace,
        new Limits(
            timeout, timeout, timeout, Limits.DEFAULT.maxBody(), null, Limits.DEFAULT.maxFile()),
        new Network(
            Map.of(),
            Fetcher.USER_AGENT,
            List.of(""),
            false,
            List.of("127.0.0.0/8"),
            null,
            null,
            true),
        Browser.DEFAULT,
        Folders.NONE,
        Cache.NONE,
        null);
  }

  @Override
  public void close() {
    parts.close();
  }
}

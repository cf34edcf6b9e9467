package dev.weir.kafka;

import dev.weir.event.Json;
import dev.weir.fetch.http.FetchLimits;
import dev.weir.fetch.http.FetchSettings;
import dev.weir.fetch.http.Fetcher;
import dev.weir.fetch.net.DnsResolver;
import dev.weir.fetch.net.Proxies;
import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.engine.DataFolder;
import dev.weir.kafka.engine.Engine;
import dev.weir.kafka.engine.EngineSettings;
import dev.weir.kafka.monitor.Metrics;
import dev.weir.kafka.topology.TopicNames;
import dev.weir.page.browser.devtools.BrowserSettings;
import dev.weir.page.runtime.WorkSettings;
import dev.weir.page.site.Site;
import dev.weir.page.site.Sites;
import dev.weir.stage.admit.Defaults;
import dev.weir.stage.frontier.pace.Politeness;
import dev.weir.step.Steps;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** An engine with its metrics, wired as {@code weir serve} does it, that may load from loopback. */
public final class ServedEngine implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);
  private static final int BODY = 1 << 20;

  public final Engine engine;
  private final DataFolder data;
  public final Fetcher fetcher;

  public ServedEngine(Cluster cluster, TopicNames names, Path folder, Metrics metrics)
      throws IOException {
    data = new DataFolder(folder);
    fetcher =
        new Fetcher(
            new FetchSettings(
                TIMEOUT,
                BODY,
                FetchLimits.ample(8),
                "test",
                List.of("127.0.0.1/32"),
                false,
                null,
                folder),
            DnsResolver::system);
    Politeness politeness = new Politeness(8, 4, Duration.ZERO);
    Sites sites = new Sites(Site.of(politeness, 0, true, "test", Proxies.of(List.of())));
    WorkSettings work =
        new WorkSettings(
            politeness,
            () -> sites,
            Duration.ZERO,
            Map.of(),
            task -> false,
            BODY,
            TIMEOUT,
            Steps.NONE,
            TIMEOUT,
            folder,
            null,
            null,
            0,
            null,
            new BrowserSettings(null, 1, true, Duration.ofSeconds(30)));
    Defaults defaults =
        new Defaults(null, Map.of(), Json.object().put("maxPages", 10), Steps.NONE, false);
    try {
      EngineSettings settings = new EngineSettings(names, 1, null, defaults, work, true);
      engine = new Engine(cluster, settings, data, fetcher, metrics);
    } catch (RuntimeException e) {
      fetcher.close();
      data.close();
      throw e;
    }
    metrics.watch(engine, fetcher, data, () -> true);
  }

  @Override
  public void close() {
    engine.close();
    fetcher.close();
    data.close();
  }
}

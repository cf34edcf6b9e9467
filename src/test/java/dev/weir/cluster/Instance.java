package dev.weir.cluster;

import static dev.weir.cluster.Deployment.eventually;
import static dev.weir.cluster.Deployment.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.event.Json;
import dev.weir.fetch.http.FetchLimits;
import dev.weir.fetch.http.FetchSettings;
import dev.weir.fetch.http.Fetcher;
import dev.weir.fetch.net.DnsResolver;
import dev.weir.fetch.net.Proxies;
import dev.weir.kafka.engine.DataFolder;
import dev.weir.kafka.engine.Engine;
import dev.weir.kafka.engine.EngineSettings;
import dev.weir.page.browser.devtools.BrowserSettings;
import dev.weir.page.runtime.Meters;
import dev.weir.page.runtime.WorkSettings;
import dev.weir.page.site.Sites;
import dev.weir.recipe.query.Query;
import dev.weir.stage.admit.Defaults;
import dev.weir.stage.frontier.pace.Politeness;
import dev.weir.stage.frontier.queue.QueueSummary;
import dev.weir.step.Steps;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The service inside the tests' JVM, with {@code //title} as its default query. */
final class Instance implements AutoCloseable {
  static final int PARTITIONS = 2;
  static final int PER_HOST = 4;

  private final DataFolder data;
  private final Fetcher fetcher;
  private final Engine engine;

  Instance(Deployment deployment, Path folder) throws IOException {
    this(deployment, folder, Meters.NONE);
  }

  /** Returns once it is ready. */
  Instance(Deployment deployment, Path folder, Meters meters) throws IOException {
    data = new DataFolder(folder);
    long maxBody = 16 << 20;
    String agent = Fetcher.USER_AGENT;
    List<String> loopback = List.of("127.0.0.0/8");
    Duration timeout = Deployment.PATIENCE;
    fetcher =
        new Fetcher(
            new FetchSettings(
                timeout, maxBody, FetchLimits.ample(64), agent, loopback, false, null, folder),
            DnsResolver::system);
    Query title = Query.compile(json("'//title'"), "extract");
    Defaults defaults = new Defaults(title, Map.of(), Json.object(), Steps.NONE, false);
    Politeness politeness = new Politeness(64, PER_HOST, Duration.ZERO);
    Sites sites =
        new Sites(dev.weir.page.site.Site.of(politeness, 0, true, agent, Proxies.of(List.of())));
    WorkSettings work =
        new WorkSettings(
            politeness,
            () -> sites,
            Duration.ofMinutes(10),
            Map.of(),
            task -> false,
            maxBody,
            timeout,
            Steps.NONE,
            timeout,
            folder,
            null,
            null,
            0,
            null,
            new BrowserSettings(null, 1, true, Duration.ofSeconds(30)));
    EngineSettings settings =
        new EngineSettings(deployment.names, PARTITIONS, null, defaults, work, true);
    try {
      engine = new Engine(deployment.cluster(), settings, data, fetcher, meters);
    } catch (RuntimeException e) {
      fetcher.close();
      data.close();
      throw e;
    }
    eventually().until(engine::ready);
  }

  Engine engine() {
    return engine;
  }

  QueueSummary summary() {
    return engine.summary();
  }

  /** Closes it, whether it has failed or not. */
  void stop() {
    engine.close();
    fetcher.close();
    data.close();
  }

  @Override
  public void close() {
    stop();
    assertThat(engine.failure()).isNotDone();
  }
}

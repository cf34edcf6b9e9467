package dev.weir.service;

import dev.weir.fetch.FetchSettings;
import dev.weir.fetch.Fetcher;
import dev.weir.frontier.Politeness;
import dev.weir.job.Defaults;
import dev.weir.step.Steps;
import dev.weir.topology.Names;
import dev.weir.work.WorkSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** An engine with its metrics, wired as {@code weir serve} does it, that may load from loopback. */
final class ServedEngine implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);
  private static final int BODY = 1 << 20;

  final Engine engine;
  private final DataFolder data;
  final Fetcher fetcher;

  ServedEngine(Cluster cluster, Names names, Path folder, Metrics metrics) throws IOException {
    data = new DataFolder(folder);
    fetcher =
        new Fetcher(
            new FetchSettings(
                TIMEOUT, BODY, 8, "test", List.of("127.0.0.1/32"), null, null, folder));
    WorkSettings work =
        new WorkSettings(
            new Politeness(8, 4, Duration.ZERO),
            0,
            Duration.ZERO,
            false,
            "test",
            Map.of(),
            visit -> false,
            BODY,
            TIMEOUT,
            Steps.NONE,
            TIMEOUT,
            folder);
    Defaults defaults = new Defaults(null, Map.of(), List.of(), 10, Steps.NONE);
    try {
      EngineSettings settings = new EngineSettings(names, 1, null, defaults, work, true);
      engine = new Engine(cluster, settings, data, fetcher, metrics);
    } catch (RuntimeException e) {
      fetcher.close();
      data.close();
      throw e;
    }
    metrics.watch(engine, fetcher, data);
  }

  @Override
  public void close() {
    engine.close();
    fetcher.close();
    data.close();
  }
}

package dev.weir.cluster;

import static dev.weir.cluster.Deployment.eventually;
import static dev.weir.cluster.Deployment.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.extract.Query;
import dev.weir.fetch.FetchSettings;
import dev.weir.fetch.Fetcher;
import dev.weir.frontier.Politeness;
import dev.weir.job.Defaults;
import dev.weir.service.DataFolder;
import dev.weir.service.Engine;
import dev.weir.service.EngineSettings;
import dev.weir.step.Steps;
import dev.weir.work.Activity;
import dev.weir.work.Meters;
import dev.weir.work.WorkSettings;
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
        new Fetcher(new FetchSettings(timeout, maxBody, 64, agent, loopback, null, null, folder));
    Query title = Query.compile(json("'//title'"), "extract");
    Defaults defaults = new Defaults(title, Map.of(), List.of(), Defaults.MAX_PAGES, Steps.NONE);
    Politeness politeness = new Politeness(64, PER_HOST, Duration.ZERO);
    WorkSettings work =
        new WorkSettings(
            politeness,
            0,
            Duration.ofMinutes(10),
            false,
            agent,
            Map.of(),
            visit -> false,
            maxBody,
            timeout,
            Steps.NONE,
            timeout,
            folder);
    EngineSettings settings =
        new EngineSettings(deployment.names, PARTITIONS, null, defaults, work, true);
    engine = new Engine(deployment.cluster(), settings, data, fetcher, meters);
    eventually().until(engine::ready);
  }

  Engine engine() {
    return engine;
  }

  Activity activity() {
    return engine.activity();
  }

  @Override
  public void close() {
    engine.close();
    fetcher.close();
    data.close();
    assertThat(engine.failure()).isNotDone();
  }
}

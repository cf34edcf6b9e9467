package dev.weir.cluster;

import static dev.weir.cluster.Deployment.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.app.settings.QuerySettings;
import dev.weir.app.settings.ScrapeSettings.Pace;
import dev.weir.kafka.ServedEngine;
import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.engine.Engine;
import dev.weir.page.runtime.Meters;
import dev.weir.stage.frontier.queue.QueueSummary;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The service inside the tests' JVM, with {@code //title} as its default query. */
final class Instance implements AutoCloseable {
  static final int PARTITIONS = 2;
  static final int PER_HOST = 4;

  private final ServedEngine served;
  private final Engine engine;

  Instance(Deployment deployment, Path folder) throws IOException {
    this(deployment, folder, Meters.NONE);
  }

  Instance(Deployment deployment, Path folder, Meters meters) throws IOException {
    this(deployment, folder, meters, 1);
  }

  /** Returns once it is ready. */
  Instance(Deployment deployment, Path folder, Meters meters, int threads) throws IOException {
    Pace pace = new Pace(64, PER_HOST, Duration.ZERO, 0, null, true);
    QuerySettings title = new QuerySettings("//title", null, null, false, List.of(), null, null);
    served =
        new ServedEngine(
            new Cluster(deployment.bootstrap, Map.of("num.stream.threads", "" + threads)),
            deployment.names,
            PARTITIONS,
            folder,
            ServedEngine.loopback(pace, Deployment.PATIENCE),
            title,
            meters);
    engine = served.engine;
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
    served.close();
  }

  @Override
  public void close() {
    stop();
    assertThat(engine.failure()).isNotDone();
  }
}

package dev.weir.app.engine;

import dev.weir.app.Closer;
import dev.weir.app.ClusterException;
import dev.weir.app.settings.ClusterSettings;
import dev.weir.fetch.http.Fetcher;
import dev.weir.kafka.broker.EmbeddedBroker;
import dev.weir.kafka.cluster.BackgroundDuty;
import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.cluster.SetupException;
import dev.weir.kafka.engine.DataFolder;
import dev.weir.kafka.engine.Engine;
import dev.weir.kafka.engine.EngineSettings;
import dev.weir.kafka.engine.EngineSize;
import dev.weir.kafka.engine.EngineTopics;
import dev.weir.kafka.topology.TopicNames;
import dev.weir.page.runtime.Meters;
import dev.weir.recipe.extract.Extractor;
import dev.weir.stage.admit.Admission;
import dev.weir.stage.admit.Defaults;
import dev.weir.stage.job.PageTask;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import dev.weir.stage.job.outgoing.RecordLimits;
import dev.weir.stage.job.progress.Batching;
import dev.weir.stage.store.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * Builds the engine, for every use. The stages and the workers are always the same: an {@link
 * Instance} runs them on Kafka, and a {@link DryRun} runs them in memory.
 *
 * @param trusted the pages that the address guard lets pass
 * @param parts takes all that is opened here, so the caller can close it even after a failed start
 */
public record Wiring(
    Setup setup, Defaults defaults, Predicate<PageTask> trusted, Meters meters, Closer parts) {
  /** A run's records never expire, so it can resume late. Small segments free the disk sooner. */
  private static final Map<String, String> RUN_BROKER =
      Map.of("log.retention.ms", "-1", "log.segment.bytes", "67108864");

  /** Starts the instance of a single run: one partition, on an embedded broker of its own. */
  public Instance run(DataFolder data, Batching batching) throws IOException {
    CompletableFuture<Fetcher> fetcher = warmUp(data);
    Cluster cluster = parts.add(new EmbeddedBroker(data.broker(), 0, RUN_BROKER)).cluster();
    TopicNames names = new TopicNames(ClusterSettings.NAME);
    return start(
        cluster,
        new EngineSettings(names, EngineSize.RUN, setup.maxResult(), defaults, batching, false),
        data,
        fetcher);
  }

  /**
   * Starts an instance of a service, and waits for its cluster as long as that takes.
   *
   * @param outside null for an embedded broker on {@code port}
   */
  public Instance service(
      DataFolder data, @Nullable Cluster outside, int port, TopicNames names, EngineSize size)
      throws IOException {
    CompletableFuture<Fetcher> fetcher = warmUp(data);
    Cluster cluster =
        outside != null
            ? outside
            : parts.add(new EmbeddedBroker(data.broker(), port, EmbeddedBroker.SYNCED)).cluster();
    var settings =
        new EngineSettings(names, size, setup.maxResult(), defaults, Batching.BY_ID, true);
    return start(cluster, settings, data, fetcher);
  }

  /** Starts a dry run on these tables. Its listener sees every record, the internal ones too. */
  public DryRun dryRun(
      Path folder,
      Fetcher fetcher,
      RecordLimits limits,
      Table queues,
      Table jobs,
      Consumer<OutgoingRecord> listener)
      throws IOException {
    return parts.add(
        new DryRun(defaults, limits, workers(folder, fetcher, limits), queues, jobs, listener));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The actions only complete the failure.
  private Instance start(
      Cluster cluster, EngineSettings settings, DataFolder data, CompletableFuture<Fetcher> fetcher)
      throws IOException {
    try {
      EngineTopics topics = parts.add(new EngineTopics(cluster, settings));
      Workers workers = workers(data.root(), fetcher.join(), topics.layout().limits());
      Engine engine = parts.add(new Engine(topics, data, workers.stages(), meters));
      workers.failure().thenAccept(engine.failure()::complete);
      if (!settings.service()) {
        // A service waits out trouble on its own machine, but somebody is waiting for a run.
        workers
            .stuck()
            .thenApply(cause -> new SetupException("the run cannot go on, because " + cause))
            .thenAccept(engine.failure()::complete);
      }
      return new Instance(cluster, settings.names(), engine, workers, fetcher.join(), data);
    } catch (KafkaException | CompletionException e) {
      throw ClusterException.of(cluster, e);
    }
  }

  private Workers workers(Path folder, Fetcher fetcher, RecordLimits limits) throws IOException {
    return parts.add(
        new Workers(
            setup.work(folder, defaults.plugins(), trusted),
            new Admission(defaults, limits),
            fetcher,
            limits,
            meters));
  }

  /** Loads the broker's classes on another core, for a caller that has its input to check first. */
  public static void warmUpBroker() {
    BackgroundDuty.once("warm-up", EmbeddedBroker::warmUp);
  }

  /** Loads the large libraries on another core, while the broker starts. */
  @SuppressWarnings("FutureReturnValueIgnored") // Closing does not wait for a start.
  private CompletableFuture<Fetcher> warmUp(DataFolder data) {
    CompletableFuture<Fetcher> fetcher = new CompletableFuture<>();
    parts.add(() -> fetcher.thenAccept(Fetcher::close));
    BackgroundDuty.once(
        "warm-up",
        () -> {
          try {
            data.loadRocksDb();
            fetcher.complete(setup.fetcher(data.root()));
            Extractor.warmUp();
          } catch (IOException | RuntimeException | LinkageError e) {
            fetcher.completeExceptionally(e);
          }
        });
    return fetcher;
  }
}

package dev.weir.cli;

import dev.weir.cli.options.ClusterOptions;
import dev.weir.cli.options.HandleBudget;
import dev.weir.cli.options.QueryOptions;
import dev.weir.cli.options.WorkOptions;
import dev.weir.cli.process.ClusterException;
import dev.weir.cli.process.Exit;
import dev.weir.cli.process.Logs;
import dev.weir.cli.run.WarmUp;
import dev.weir.fetch.http.Fetcher;
import dev.weir.input.InputException;
import dev.weir.input.settings.SitesFile;
import dev.weir.kafka.broker.EmbeddedBroker;
import dev.weir.kafka.cluster.BackgroundDuty;
import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.engine.DataFolder;
import dev.weir.kafka.engine.Engine;
import dev.weir.kafka.engine.EngineSettings;
import dev.weir.kafka.monitor.Metrics;
import dev.weir.kafka.monitor.Monitor;
import dev.weir.kafka.topics.Replication;
import dev.weir.kafka.topology.TopicNames;
import dev.weir.output.terminal.Terminal;
import dev.weir.stage.admit.Defaults;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs one instance of the service until a signal stops it. */
@Command(
    name = "serve",
    description = "Runs the service, on a Kafka cluster or on an embedded broker.",
    footer = {
      "%nExamples:",
      "  weir serve --xpath //title",
      "  weir serve --bootstrap kafka:9092 --kafka-config client.properties \\",
      "      --recipes recipes --data /var/lib/weir --http-port 8080"
    })
final class ServeCommand implements Callable<Integer> {
  private static final int CLUSTER_PARTITIONS = 8;
  private static final String STOPPED = "Weir has stopped.";

  @Mixin ClusterOptions target;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "The embedded broker's, on loopback. Default: 9092.")
  int port = ClusterOptions.PORT;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Local state, one folder for each instance. Default: weir-data.")
  Path data = Path.of("weir-data");

  @Option(
      names = "--partitions",
      paramLabel = "N",
      description = "For new topics; the most instances that share work. Default: 8; embedded, 1.")
  @Nullable Integer partitions;

  @Option(
      names = "--http-port",
      paramLabel = "PORT",
      description = "Serve /healthz, /readyz and /metrics here. Default: off.")
  @Nullable Integer httpPort;

  @Option(
      names = "--http-host",
      paramLabel = "ADDRESS",
      description = "The address for --http-port. Default: 127.0.0.1.")
  String httpHost = "127.0.0.1";

  @Mixin QueryOptions query;
  @Mixin WorkOptions work;

  /** Read by the thread that handles a signal. */
  private volatile boolean started;

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The action ends the process or does nothing.
  public Integer call() throws IOException {
    work.check();
    work.refuseCredentials();
    if (partitions != null && (partitions < 1 || partitions > 1000)) {
      throw new InputException("--partitions must be from 1 to 1000");
    }
    TopicNames names = target.names();
    Cluster outside = target.named();
    Defaults defaults = query.defaults(work.recipes(), work.steps());
    Stream.concat(Stream.ofNullable(defaults.query()), defaults.recipes().values().stream())
        .forEach(work::checkFiles);
    int most = Objects.requireNonNullElse(partitions, outside == null ? 1 : CLUSTER_PARTITIONS);
    work.fit(HandleBudget.engine(most, outside == null));
    Exit.onBrokerFailure(data);
    CompletableFuture<Boolean> signal = Exit.signal();
    signal.thenRun(this::stopIfStarting);
    try (DataFolder folder = new DataFolder(data)) {
      if (work.log == null) {
        Logs.to(folder.root().resolve("weir.log"), work.verbose);
      }
      CompletableFuture<Fetcher> warm = WarmUp.engine(folder, work.fetch(folder.root()));
      EngineSettings settings =
          new EngineSettings(
              names,
              most,
              work.maxResult(),
              defaults,
              work.work(folder.root(), defaults.plugins(), task -> false),
              true);
      Metrics metrics = new Metrics(defaults.recipes());
      try (Monitor monitor = httpPort == null ? null : new Monitor(httpHost, httpPort, metrics);
          EmbeddedBroker broker =
              outside != null
                  ? null
                  : new EmbeddedBroker(folder.broker(), port, EmbeddedBroker.SYNCED);
          Fetcher fetcher = warm.join()) {
        Cluster cluster = broker != null ? broker.cluster() : Objects.requireNonNull(outside);
        try (Engine engine = new Engine(cluster, settings, folder, fetcher, metrics);
            BackgroundDuty reload = watchSites(cluster, engine)) {
          metrics.watch(
              engine,
              fetcher,
              folder,
              () -> reload == null || ((SitesFile) work.sites()).isSound());
          started = true;
          if (outside != null) {
            Replication.warnIfSingle(outside, names);
          }
          serve(cluster, names, engine, monitor, signal);
        } catch (KafkaException e) {
          throw new ClusterException(cluster, e);
        }
      }
    }
    Terminal.STDERR.line(STOPPED);
    return 0;
  }

  private @Nullable BackgroundDuty watchSites(Cluster cluster, Engine engine) {
    return work.sites() instanceof SitesFile file
        ? new BackgroundDuty(
            "reading sites",
            cluster,
            Duration.ofSeconds(1),
            file::refresh,
            () -> {},
            engine.failure()::complete)
        : null;
  }

  /** The wait for a cluster has no end, and until it is over there is no work to hand over. */
  private void stopIfStarting() {
    if (!started) {
      Logs.mute();
      Terminal.STDERR.line(STOPPED);
      Exit.now(0);
    }
  }

  private void serve(
      Cluster cluster,
      TopicNames names,
      Engine engine,
      @Nullable Monitor monitor,
      CompletableFuture<Boolean> signal) {
    CompletableFuture<Object> stop = CompletableFuture.anyOf(signal, engine.failure());
    String probes = "";
    if (monitor != null) {
      monitor.watch(engine);
      probes = "; health and metrics are on http://" + httpHost + ":" + monitor.port();
    }
    while (!engine.ready() && !stop.isDone()) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
    }
    if (!stop.isDone()) {
      Terminal.STDERR.line(
          "Weir is ready for events on " + names.urls() + " at " + cluster + probes);
    }
    if (stop.join() instanceof Throwable fault) {
      throw new ClusterException(cluster, fault);
    }
  }
}

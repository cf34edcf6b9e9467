package dev.weir.cli;

import dev.weir.app.serve.Service;
import dev.weir.app.settings.ClusterSettings;
import dev.weir.app.settings.ServeSettings;
import dev.weir.cli.options.ClusterOptions;
import dev.weir.cli.options.QueryOptions;
import dev.weir.cli.options.WebOptions;
import dev.weir.cli.options.WorkOptions;
import dev.weir.cli.process.Exit;
import dev.weir.cli.process.Logs;
import dev.weir.cli.process.OldGeneration;
import dev.weir.event.Flag;
import dev.weir.output.terminal.Terminal;
import dev.weir.web.WebServer;
import dev.weir.web.WebSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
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
  private static final String STOPPED = "Weir has stopped.";

  @Mixin ClusterOptions target;

  @Option(
      names = Flag.SCHEMA_REGISTRY,
      paramLabel = "URL",
      description = "For recipes whose output is Avro.")
  @Nullable String schemaRegistry;

  @Option(
      names = Flag.PORT,
      paramLabel = "PORT",
      description = "The embedded broker's, on loopback. Default: 9092.")
  int port = ClusterSettings.PORT;

  @Option(
      names = Flag.DATA,
      paramLabel = "DIR",
      description = "Local state, one folder for each instance. Default: weir-data.")
  Path data = ServeSettings.DATA;

  @Option(
      names = Flag.PARTITIONS,
      paramLabel = "N",
      description = "For new topics; the most instances that share work. Default: 8; embedded, 1.")
  @Nullable Integer partitions;

  @Option(
      names = Flag.HTTP_PORT,
      paramLabel = "PORT",
      description = "Serve /healthz, /readyz and /metrics here. Default: off.")
  @Nullable Integer httpPort;

  @Option(
      names = Flag.HTTP_HOST,
      paramLabel = "ADDRESS",
      description = "The address for --http-port. Default: 127.0.0.1.")
  String httpHost = ServeSettings.HTTP_HOST;

  @Mixin WebOptions web;
  @Mixin QueryOptions query;
  @Mixin WorkOptions work;

  /** Read by the thread that handles a signal. */
  private volatile boolean started;

  @Override
  public Integer call() throws IOException {
    ServeSettings settings =
        new ServeSettings(
            work.settings(null),
            query.settings(),
            target.settings(),
            schemaRegistry,
            port,
            data,
            partitions,
            httpHost,
            httpPort);
    WebSettings api = web.port == null ? null : web.settings(settings.scrape().folders().recipes());
    boolean logs = work.startLog();
    OldGeneration.watch();
    try (Service service =
            new Service(settings, Terminal.STDERR, folder -> starting(folder, logs), Exit::halt);
        WebServer server = api == null ? null : new WebServer(api, service.cluster())) {
      started = true;
      if (server != null) {
        WebCommand.announce(server);
      }
      service.await(Exit.signal(), this::announce);
    }
    Terminal.STDERR.line(STOPPED);
    return 0;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The action ends the process or does nothing.
  private void starting(Path folder, boolean logs) {
    Exit.signal().thenRun(this::stopIfStarting);
    if (!logs) {
      Logs.to(folder.resolve("weir.log"), work.verbose);
    }
  }

  /** The wait for a cluster has no end, and until it is over there is no work to hand over. */
  private void stopIfStarting() {
    if (!started) {
      Logs.mute();
      Terminal.STDERR.line(STOPPED);
      Exit.now(0);
    }
  }

  private void announce(Service.Address address) {
    String probes =
        address.httpPort().isEmpty()
            ? ""
            : "; health and metrics are on http://%s:%s"
                .formatted(httpHost, address.httpPort().getAsInt());
    Terminal.STDERR.line(
        "Weir is ready for events on " + address.topic() + " at " + address.bootstrap() + probes);
  }
}

package dev.weir.cli;

import dev.weir.cli.options.ClusterOptions;
import dev.weir.cli.options.WebOptions;
import dev.weir.cli.process.Exit;
import dev.weir.cli.process.Logs;
import dev.weir.cli.process.OldGeneration;
import dev.weir.event.Flag;
import dev.weir.output.terminal.Terminal;
import dev.weir.web.WebServer;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Serves the HTTP API until a signal stops it. */
@Command(
    name = "web",
    description =
        "Serves the console and the HTTP API of a running service. It keeps no state, so any number of copies can run.",
    footer = {
      "%nEvery request needs the token in WEIR_WEB_TOKEN. Without that, one is made and printed."
          + " WEIR_WEB_READ_TOKEN may only read.",
      "%nExamples:",
      "  weir web",
      "  weir web --bootstrap kafka:9092 --web-host 0.0.0.0 --web-name weir.example.org"
    })
final class WebCommand implements Callable<Integer> {
  @Mixin WebOptions web;
  @Mixin ClusterOptions target;

  @Option(
      names = Flag.RECIPES,
      paramLabel = "DIR",
      description = "The service's folder of recipes, for the editor to open and save them.")
  @Nullable Path recipes;

  @Option(
      names = "--log",
      paramLabel = "FILE",
      description = "Write a log, with Kafka's lines; - for standard error.")
  @Nullable Path log;

  @Override
  public Integer call() {
    if (log != null) {
      Logs.to(log, false);
    }
    OldGeneration.watch();
    CompletableFuture<?> stop = Exit.signal();
    try (WebServer server = new WebServer(web.settings(recipes), target.settings())) {
      announce(server);
      stop.join();
    }
    return 0;
  }

  static void announce(WebServer server) {
    Terminal.STDERR.line("The HTTP API is at " + server.link());
  }
}

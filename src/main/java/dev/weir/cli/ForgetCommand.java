package dev.weir.cli;

import dev.weir.app.client.Client;
import dev.weir.app.run.StateFile;
import dev.weir.cli.options.ClusterOptions;
import dev.weir.event.WatchSpec;
import dev.weir.output.terminal.Terminal;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Empties the memory of a watch, in a service or in a run's --state folder. */
@Command(
    name = "forget",
    description = "Empties a watch's memory, so that its next round reports every record as new.",
    footer = {
      "%nExamples:",
      "  weir forget prices --bootstrap kafka:9092",
      "  weir forget prices --state shop"
    })
final class ForgetCommand implements Callable<Integer> {
  @Parameters(paramLabel = "NAME", description = "The name of the watch.")
  String name = "";

  @Option(
      names = "--state",
      paramLabel = "DIR",
      description = "Forget in this folder of weir run, not in a service.")
  @Nullable Path state;

  @Mixin ClusterOptions target;

  @Override
  public Integer call() {
    WatchSpec.name(name, "NAME");
    if (state == null) {
      try (Client client = new Client(target.settings())) {
        client.forget(name);
      }
      Terminal.STDERR.line("Asked to forget " + name + ". A schedule goes on until weir cancel.");
      return 0;
    }
    boolean known = StateFile.forget(state, name);
    Terminal.STDERR.line(
        known ? "Forgot " + name + "." : "weir: " + state + " has no watch named " + name);
    return known ? 0 : 1;
  }
}

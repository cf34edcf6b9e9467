package dev.weir.cli;

import dev.weir.app.jobs.AnswerWait;
import dev.weir.app.jobs.Send;
import dev.weir.cli.options.ClusterOptions;
import dev.weir.cli.options.InputOptions;
import dev.weir.cli.options.QueryOptions;
import dev.weir.cli.options.WatchOptions;
import dev.weir.cli.options.WorkOptions;
import dev.weir.event.Flag;
import dev.weir.output.terminal.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Produces events for a running service. */
@Command(
    name = "send",
    description = "Sends the input as events to a running service.",
    footer = {
      "%nExamples:",
      "  weir send https://example.org/ --css h1",
      "  weir send urls.txt --css h1 --batch monday --priority low",
      "  weir send https://example.org/ --css h1 --watch news --every 6h --batch news",
      "  weir send https://example.org/shop --recipe-name products",
      "  weir send urls.csv --id sku --recipe product.yaml --bootstrap kafka:9092"
    })
final class SendCommand implements Callable<Integer> {
  @Mixin InputOptions input;
  @Mixin QueryOptions query;

  @Option(
      names = Flag.RECIPE_NAME,
      paramLabel = "NAME",
      description = "Use this recipe of the service's " + Flag.RECIPES + ".")
  @Nullable String recipeName;

  @Mixin WatchOptions watching;

  @Option(
      names = {"-H", Flag.HEADER},
      paramLabel = "'NAME: VALUE'",
      description = "Add a header to each event's request. Repeat it for several.")
  List<String> headers = new ArrayList<>();

  @Option(
      names = "--batch",
      paramLabel = "ID",
      description = "Give every event this id, which makes them one job.")
  @Nullable String batch;

  @Option(
      names = "--wait",
      description = "End when the events are answered, with the exit code of weir run.")
  boolean wait;

  @Mixin ClusterOptions target;

  @Override
  public Integer call() {
    Send.Settings settings =
        new Send.Settings(
            input.settings(),
            query.settings(),
            recipeName,
            watching.settings(),
            WorkOptions.headers(Flag.HEADER, headers),
            batch,
            target.settings());
    if (!wait) {
      Send.events(settings, Main.console(), this::report);
      return 0;
    }
    AnswerWait.Outcome outcome = Send.andWait(settings, Main.console(), this::report);
    outcome.report().forEach(Terminal.STDERR::line);
    return outcome.complete() ? 0 : 1;
  }

  private void report(long sent) {
    String events = sent == 1 ? " event to " : " events to ";
    Terminal.STDERR.line("Sent " + sent + events + target.settings().names().urls() + ".");
  }
}

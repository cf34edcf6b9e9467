package dev.weir.cli;

import dev.weir.app.client.Post;
import dev.weir.app.client.Tail;
import dev.weir.app.settings.OutputSettings;
import dev.weir.cli.options.ClusterOptions;
import dev.weir.cli.options.DatabaseOptions;
import dev.weir.cli.options.OutputOptions;
import dev.weir.cli.options.WorkOptions;
import dev.weir.cli.process.Exit;
import dev.weir.event.Flag;
import dev.weir.input.InputException;
import dev.weir.output.terminal.Terminal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Prints what a service has committed. */
@Command(
    name = "tail",
    description =
        "Prints a service's results, from the oldest, and waits for more. Failures and closing"
            + " records go to standard error.",
    footer = {
      "%nExamples:",
      "  weir tail --from-end",
      "  weir tail --changes --post https://example.org/hook",
      "  weir tail --id catalog --no-follow",
      "  weir tail --no-follow --format csv --recipe product.yaml --keep sku -o prices.csv",
      "  weir tail --no-follow --output results.parquet",
      "  weir tail --output 'jdbc:postgresql://localhost/shop?user=weir' --key sku"
    })
final class TailCommand implements Callable<Integer> {
  @Option(names = "--from-end", description = "Print only what comes from now on.")
  boolean fromEnd;

  @Option(names = "--no-follow", description = "Exit once all that is there is printed.")
  boolean noFollow;

  @Option(
      names = "--id",
      paramLabel = "ID",
      description = "Print only the outputs of the events with this id.")
  @Nullable String id;

  @Option(
      names = Flag.RECIPE_NAME,
      paramLabel = "NAME",
      description = "Print only the outputs of the events that name this recipe.")
  @Nullable String recipeName;

  @Mixin OutputOptions output;
  @Mixin DatabaseOptions tables;

  @Option(
      names = "--key",
      paramLabel = "FIELD",
      description = "In a database, a later result replaces the row that has the same value here.")
  @Nullable String key;

  @Option(
      names = "--changes",
      description = "Print the changes that watches find, in place of the results.")
  boolean changes;

  @Option(
      names = "--skip-lost",
      description =
          "Go on with a database or a webhook although records after its position are gone.")
  boolean skipLost;

  @Option(
      names = Flag.RECIPE,
      paramLabel = "FILE",
      description = "The query whose fields are the columns.")
  @Nullable Path recipe;

  @Option(
      names = "--keep",
      paramLabel = "KEY",
      split = ",",
      description = "Keys of keep that get a CSV column.")
  List<String> keep = new ArrayList<>();

  @Option(
      names = "--post",
      paramLabel = "URL",
      description =
          "Post each record to this webhook, in order and at least once, and remember the place.")
  @Nullable String post;

  @Option(
      names = "--post-header",
      paramLabel = "'NAME: VALUE'",
      description = "Add a header to each post. Repeat it for several.")
  List<String> postHeaders = new ArrayList<>();

  @Option(
      names = Flag.CACERT,
      paramLabel = "FILE",
      description = "Also trust these PEM certificates for the webhook.")
  @Nullable Path cacert;

  @Option(
      names = "--skip-refused",
      description = "Pass over a record that the webhook answers with 400, 413 or 422.")
  boolean skipRefused;

  @Mixin ClusterOptions target;

  @Override
  public Integer call() {
    Tail.Selection selection = new Tail.Selection(changes, id, recipeName, fromEnd, skipLost);
    if (post != null) {
      return post(selection, post);
    }
    InputException.require(
        postHeaders.isEmpty() && !skipRefused, "--post-header and --skip-refused need --post URL");
    Tail.Settings settings =
        new Tail.Settings(
            target.settings(), selection, output.settings(tables.table), key, recipe, keep);
    if (!noFollow) {
      settings.output().requireGrowing();
    }
    try (Tail tail = new Tail(settings, Main.console())) {
      if (noFollow) {
        return tail.drain().isComplete() ? 0 : 1;
      }
      tail.follow(Exit.signal());
      return 0;
    }
  }

  private int post(Tail.Selection selection, String url) {
    InputException.require(
        output.settings(tables.table).equals(OutputSettings.CONSOLE)
            && key == null
            && recipe == null
            && keep.isEmpty(),
        "--post sends each record as it is, and takes no option about an output or its columns");
    Post.Settings settings =
        new Post.Settings(
            target.settings(),
            selection,
            url,
            WorkOptions.headers("--post-header", postHeaders),
            cacert,
            !noFollow,
            skipRefused);
    try (Post posting = new Post(settings, Terminal.STDERR)) {
      Future<?> stop = Exit.signal();
      Post.Outcome outcome = posting.run(stop);
      Terminal.STDERR.line(
          "Posted " + outcome.posted() + (outcome.posted() == 1 ? " record." : " records."));
      if (outcome.stoppedBy() != null) {
        Terminal.STDERR.line("weir: " + outcome.stoppedBy());
        return Exit.BROKEN;
      }
      return !noFollow ? 0 : stop.isDone() ? Exit.INTERRUPTED : outcome.skipped() > 0 ? 1 : 0;
    }
  }
}

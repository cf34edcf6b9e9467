package dev.weir.cli;

import dev.weir.app.client.Tail;
import dev.weir.cli.options.ClusterOptions;
import dev.weir.cli.options.DatabaseOptions;
import dev.weir.cli.options.OutputOptions;
import dev.weir.cli.process.Exit;
import dev.weir.event.Flag;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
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
      "  weir tail --changes",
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
      description = "Go on filling a database although records after its position are gone.")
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

  @Mixin ClusterOptions target;

  @Override
  public Integer call() {
    Tail.Selection selection = new Tail.Selection(changes, id, recipeName, fromEnd, skipLost);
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
}

package dev.weir.cli;

import dev.weir.cli.options.ClusterOptions;
import dev.weir.cli.options.DatabaseOptions;
import dev.weir.cli.options.OutputOptions;
import dev.weir.cli.options.QueryOptions;
import dev.weir.cli.process.Exit;
import dev.weir.input.InputException;
import dev.weir.kafka.client.Receiver;
import dev.weir.output.Destination;
import dev.weir.output.Outputs;
import dev.weir.output.format.Columns;
import dev.weir.output.terminal.Terminal;
import dev.weir.recipe.query.Query;
import dev.weir.stage.job.outgoing.OutgoingRecord.Channel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Prints what a service has committed. It joins no group, so it disturbs no other reader. */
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
      names = "--recipe",
      paramLabel = "FILE",
      description = "The query whose fields are the CSV's columns.")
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
    List<Query> queries = recipe == null ? List.of() : List.of(QueryOptions.compile(recipe));
    if (changes && key != null) {
      throw new InputException("--key and --changes conflict; each change gets a row of its own");
    }
    Channel main = changes ? Channel.CHANGES : Channel.RESULTS;
    String source = target.names().topic(main) + (id == null ? "" : " with --id " + id);
    Destination destination =
        changes ? tables.changes(output, source) : tables.destination(output, key, source);
    if (skipLost && !(destination instanceof Destination.Database)) {
      throw new InputException("--skip-lost needs a database as --output");
    }
    Columns columns = OutputOptions.columns(queries, keep);
    tables.checkKeyTellsItemsApart(destination, columns, queries);
    Outputs.Options options =
        changes
            ? Outputs.Options.ofChanges(destination, columns, output.failures())
            : new Outputs.Options(destination, columns, output.failures());
    return target.call(
        cluster -> {
          try (Receiver receiver =
                  new Receiver(
                      cluster, target.names(), List.of(main, Channel.FAILURES, Channel.DONE));
              Outputs outputs = open(options, receiver)) {
            if (destination instanceof Destination.Database database) {
              TailCheckpoints checkpoints =
                  new TailCheckpoints(receiver, outputs, database.target().name(), skipLost);
              checkpoints.start(fromEnd);
              follow(receiver, outputs, checkpoints::commitIfDue);
              checkpoints.commit();
            } else {
              if (fromEnd) {
                receiver.skipToEnd();
              }
              follow(receiver, outputs, outputs::flush);
            }
            outputs.finish();
            return noFollow ? outputs.tally().exitCode() : 0;
          }
        });
  }

  private Outputs open(Outputs.Options options, Receiver receiver) {
    if (!skipLost && options.destination() instanceof Destination.Database database) {
      TailCheckpoints.checkAhead(receiver, database);
    }
    return new Outputs(options, Terminal.STDERR, null);
  }

  private void follow(Receiver receiver, Outputs outputs, Runnable afterPoll) {
    BiConsumer<Channel, byte[]> writer =
        OutputOptions.writer(outputs)
            .andThen(
                (channel, json) -> {
                  if (channel == Channel.DONE) {
                    Terminal.STDERR.line("done: " + new String(json, StandardCharsets.UTF_8));
                  }
                });
    if (id != null) {
      receiver.only(id);
    }
    if (noFollow) {
      receiver.drain(writer, afterPoll);
      return;
    }
    CompletableFuture<Boolean> signal = Exit.signal();
    while (!signal.isDone()) {
      receiver.poll(Duration.ofMillis(200), writer);
      afterPoll.run();
    }
  }
}

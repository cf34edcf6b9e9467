package dev.weir.cli;

import dev.weir.app.client.Client;
import dev.weir.cli.options.ClusterOptions;
import dev.weir.output.terminal.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Sends cancel records. */
@Command(
    name = "cancel",
    description = "Stops every unfinished event with an id.",
    footer = {"%nExample:", "  weir cancel catalog --bootstrap kafka:9092"})
final class CancelCommand implements Callable<Integer> {
  @Parameters(paramLabel = "ID", arity = "1..*", description = "The id that the events were given.")
  List<String> ids = new ArrayList<>();

  @Mixin ClusterOptions target;

  @Override
  public Integer call() {
    Set<String> unknown = new Client(target.settings()).cancel(ids);
    List<String> known = ids.stream().filter(id -> !unknown.contains(id)).toList();
    if (!known.isEmpty()) {
      Terminal.STDERR.line(
          "Asked to cancel " + String.join(", ", known) + "; weir status shows what is left.");
    }
    for (String id : unknown) {
      Terminal.STDERR.line(
          "weir: no event on %s has the id %s. The cancel was sent anyway, in case Kafka has deleted the event since."
              .formatted(target.settings().names().urls(), id));
    }
    return unknown.isEmpty() ? 0 : 1;
  }
}

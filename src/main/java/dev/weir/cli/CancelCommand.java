package dev.weir.cli;

import dev.weir.cli.input.InputException;
import dev.weir.cli.options.ClusterOptions;
import dev.weir.cli.output.Terminal;
import dev.weir.event.Event;
import dev.weir.event.Json;
import dev.weir.service.client.Sender;
import java.util.ArrayList;
import java.util.List;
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
    if (ids.stream().anyMatch(id -> id.length() > Event.MAX_ID)) {
      throw new InputException("an id has at most " + Event.MAX_ID + " characters");
    }
    return target.call(
        cluster -> {
          try (Sender sender = new Sender(cluster, target.names())) {
            ids.forEach(id -> sender.send(Json.object().put("cancel", id)));
            sender.flush();
          }
          Terminal.STDERR.line(
              "Asked to cancel " + String.join(", ", ids) + "; weir status shows what is left.");
          return 0;
        });
  }
}

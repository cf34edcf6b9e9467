package dev.weir.cli;

import dev.weir.cli.options.ClusterOptions;
import dev.weir.event.Event;
import dev.weir.event.Json;
import dev.weir.input.InputException;
import dev.weir.kafka.client.EventSearch;
import dev.weir.kafka.client.Sender;
import dev.weir.kafka.cluster.Cluster;
import dev.weir.output.terminal.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.apache.kafka.common.errors.AuthorizationException;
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
          Set<String> unknown = unknown(cluster);
          List<String> known = ids.stream().filter(id -> !unknown.contains(id)).toList();
          if (!known.isEmpty()) {
            Terminal.STDERR.line(
                "Asked to cancel "
                    + String.join(", ", known)
                    + "; weir status shows what is left.");
          }
          for (String id : unknown) {
            Terminal.STDERR.line(
                "weir: no event on "
                    + target.names().urls()
                    + " has the id "
                    + id
                    + ". The cancel was sent anyway, in case Kafka has deleted the event since.");
          }
          return unknown.isEmpty() ? 0 : 1;
        });
  }

  private Set<String> unknown(Cluster cluster) {
    try {
      return EventSearch.unknown(cluster, target.names(), ids);
    } catch (AuthorizationException mayOnlyWrite) {
      return Set.of();
    }
  }
}

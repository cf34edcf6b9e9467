package dev.weir.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.cli.options.ClusterOptions;
import dev.weir.cli.options.InputOptions;
import dev.weir.cli.options.QueryOptions;
import dev.weir.cli.options.WatchOptions;
import dev.weir.cli.options.WorkOptions;
import dev.weir.cli.run.Feeder;
import dev.weir.event.Event;
import dev.weir.event.Json;
import dev.weir.input.Entry;
import dev.weir.input.EntryReader;
import dev.weir.input.InputException;
import dev.weir.input.RetryEvent;
import dev.weir.input.source.Inputs;
import dev.weir.kafka.client.Sender;
import dev.weir.output.terminal.Terminal;
import dev.weir.recipe.query.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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
      "  weir send urls.csv --id sku --recipe product.yaml --bootstrap kafka:9092"
    })
final class SendCommand implements Callable<Integer> {
  @Mixin InputOptions input;
  @Mixin QueryOptions query;
  @Mixin WatchOptions watching;

  @Option(
      names = {"-H", "--header"},
      paramLabel = "'NAME: VALUE'",
      description = "Add a header to each event's request. Repeat it for several.")
  List<String> headers = new ArrayList<>();

  @Option(
      names = "--batch",
      paramLabel = "ID",
      description = "Give every event this id, for status, tail and cancel.")
  @Nullable String batch;

  @Mixin ClusterOptions target;

  @Override
  public Integer call() {
    if (batch != null && input.namesIds()) {
      throw new InputException(
          "--batch and --id conflict; a column that tells the events apart comes back in keep");
    } else if (batch != null && (batch.isEmpty() || batch.length() > Event.MAX_ID)) {
      throw new InputException("--batch takes an id of 1 to " + Event.MAX_ID + " characters");
    }
    ObjectNode watch = watching.watch();
    if (watch == null && watching.key != null) {
      throw new InputException("--key needs --watch NAME");
    }
    Query usual = query.query();
    JsonNode extract = usual == null ? null : Json.read(usual.text());
    Map<String, String> added = WorkOptions.headers(headers);
    Inputs inputs = input.inputs();
    // Reading the files once first means that a bad one sends nothing.
    inputs.summarize(entry -> {});
    return target.call(
        cluster -> {
          long sent = 0;
          try (Sender sender = new Sender(cluster, target.names());
              EntryReader reader = inputs.open()) {
            try {
              for (Entry entry; (entry = reader.next()) != null; sent++) {
                if (!entry.event().has("cancel") && !entry.event().has("forget")) {
                  WatchOptions.fill(entry.event(), watch);
                  query.fill(entry.event(), extract);
                  addHeaders(entry.event(), added);
                  if (entry.event() instanceof RetryEvent retry) {
                    retry.complete(usual, added.keySet());
                  }
                  if (batch != null) {
                    entry.event().put("id", batch);
                  }
                }
                if (!sender.send(entry.event())) {
                  throw Feeder.tooLarge(entry);
                }
              }
            } finally {
              sender.flush();
              String events = sent == 1 ? " event to " : " events to ";
              Terminal.STDERR.line("Sent " + sent + events + target.names().urls() + ".");
            }
          }
          return 0;
        });
  }

  private static void addHeaders(ObjectNode event, Map<String, String> added) {
    JsonNode request = event.path("request");
    boolean fits =
        request.isMissingNode()
            || (request.isObject()
                && (!request.has("headers") || request.get("headers").isObject()));
    if (fits && !added.isEmpty()) {
      ObjectNode own = event.withObjectProperty("request").withObjectProperty("headers");
      added.forEach((name, value) -> own.putIfAbsent(name, own.textNode(value)));
    }
  }
}

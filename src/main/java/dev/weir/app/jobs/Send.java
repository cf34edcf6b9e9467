package dev.weir.app.jobs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.app.Console;
import dev.weir.app.client.Client;
import dev.weir.app.settings.ClusterSettings;
import dev.weir.app.settings.InputSettings;
import dev.weir.app.settings.QuerySettings;
import dev.weir.app.settings.WatchSettings;
import dev.weir.event.Control;
import dev.weir.event.Event;
import dev.weir.event.Flag;
import dev.weir.event.Json;
import dev.weir.event.Units;
import dev.weir.input.Entry;
import dev.weir.input.EntryReader;
import dev.weir.input.InputException;
import dev.weir.input.RetryEvent;
import dev.weir.input.source.Inputs;
import dev.weir.kafka.client.Sender;
import dev.weir.recipe.query.Query;
import dev.weir.stage.job.outgoing.RecordLimits;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sends an input as events to a service. */
public final class Send {
  /**
   * What to send. An event's own query, watch and headers win over these.
   *
   * @param recipeName that of one of the service's recipes, for events with no query
   * @param batch the id for every event; null to leave each its own
   */
  public record Settings(
      InputSettings input,
      QuerySettings query,
      @Nullable String recipeName,
      WatchSettings watch,
      Map<String, String> headers,
      @Nullable String batch,
      ClusterSettings cluster) {
    public Settings {
      headers = Collections.unmodifiableMap(new LinkedHashMap<>(headers));
      if (batch != null && input.idColumn() != null) {
        throw new InputException(
            "--batch and --id conflict; a column that tells the events apart comes back in keep");
      } else if (batch != null && (batch.isEmpty() || batch.length() > Event.MAX_ID)) {
        throw new InputException("--batch takes an id of 1 to " + Event.MAX_ID + " characters");
      }
    }
  }

  private final Settings settings;
  private final @Nullable ObjectNode watch;
  private final @Nullable Query query;
  private final @Nullable JsonNode extract;

  private Send(Settings settings) {
    this.settings = settings;
    watch = settings.watch().json();
    InputException.require(
        watch != null || settings.watch().key() == null, "--key needs --watch NAME");
    query = settings.query().serviceQuery();
    InputException.require(
        query == null || settings.recipeName() == null,
        Flag.RECIPE_NAME + " conflicts with " + Flag.ANY_QUERY + "; give one of them");

    extract = query == null ? null : Json.read(query.text());
  }

  /**
   * Returns the number of events, once the cluster has them all. A file with a mistake sends
   * nothing.
   *
   * @param sent told that number too, and also how many went before a pipe's entry was refused
   */
  public static long events(Settings settings, Console console, LongConsumer sent) {
    Send send = new Send(settings);
    Inputs inputs = send.open(console);
    try (Client client = new Client(settings.cluster())) {
      return client.call(() -> send.all(inputs, client, event -> Map.of(), sent));
    }
  }

  /** As {@link #events}, and then waits until all of them are answered. */
  public static AnswerWait.Outcome andWait(Settings settings, Console console, LongConsumer sent) {
    Send send = new Send(settings);
    InputException.require(
        settings.watch().every() == null,
        "--wait and --every conflict, since a schedule never ends");
    Inputs inputs = send.open(console);
    try (Client client = new Client(settings.cluster());
        AnswerWait answers = client.call(() -> new AnswerWait(client, console.err()))) {
      return client.call(
          () -> {
            send.all(inputs, client, answers::expect, sent);
            return answers.await(Stream.ofNullable(send.query).toList());
          });
    }
  }

  private Inputs open(Console console) {
    Inputs inputs = settings.input().open(console);
    inputs.summarize(entry -> {});
    return inputs;
  }

  private long all(
      Inputs inputs,
      Client client,
      Function<ObjectNode, Map<String, String>> headers,
      LongConsumer sent) {
    try (Sender sender = new Sender(client.cluster, client.names);
        EntryReader reader = inputs.open()) {
      long count = 0;
      try {
        for (Entry entry; (entry = reader.next()) != null; count++) {
          fill(entry.event());
          entry(sender, entry, headers.apply(entry.event()));
        }
      } finally {
        sender.flush();
        sent.accept(count);
      }
      return count;
    }
  }

  /** Sends one entry as it is, or throws an {@link InputException} that names its place. */
  public static void entry(Sender sender, Entry entry, Map<String, String> headers) {
    if (!sender.send(entry.event(), headers)) {
      throw new InputException(
          "%s: the event is far over the limit of %s"
              .formatted(entry.place(), Units.showSize(RecordLimits.EVENT)));
    }
  }

  private void fill(ObjectNode event) {
    if (Control.isOne(event)) {
      return;
    }
    WatchSettings.fill(event, watch);
    if (settings.recipeName() != null && !event.has("extract") && !event.has("recipe")) {
      event.put("recipe", settings.recipeName());
    }
    settings.query().fill(event, extract);
    addHeaders(event, settings.headers());
    if (event instanceof RetryEvent retry) {
      retry.complete(query, settings.headers().keySet());
    }
    if (settings.batch() != null) {
      event.put("id", settings.batch());
    }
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

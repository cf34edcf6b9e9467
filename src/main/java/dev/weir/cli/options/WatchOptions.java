package dev.weir.cli.options;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.event.WatchSpec;
import dev.weir.input.InputException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The watch for events that have none of their own. */
public final class WatchOptions {
  @Option(
      names = "--watch",
      paramLabel = "NAME",
      description = "Report what has changed since this watch last saw each URL.")
  @Nullable String name;

  @Option(
      names = "--key",
      paramLabel = "FIELD",
      description =
          "With --watch, the field that tells records apart; default: the URL. Else, in a database, a later result replaces the row that has the same value here.")
  public @Nullable String key;

  @Option(
      names = "--ignore-field",
      paramLabel = "FIELD",
      split = ",",
      description = "With --watch, a field whose changes do not count.")
  List<String> ignore = new ArrayList<>();

  @Option(
      names = "--every",
      paramLabel = "TIME",
      description = "With send --watch, repeat each event until it is cancelled.")
  @Nullable String every;

  /** The checked value for an event's {@code watch}, or null without --watch. */
  public @Nullable ObjectNode watch() {
    if (name == null) {
      if (every != null || !ignore.isEmpty()) {
        throw new InputException(
            (every != null ? "--every" : "--ignore-field") + " needs --watch NAME");
      }
      return null;
    }
    ObjectNode watch = Json.object().put("name", WatchSpec.name(name, "--watch"));
    if (key != null) {
      watch.put("key", key);
    }
    if (!ignore.isEmpty()) {
      ignore.forEach(watch.putArray("ignore")::add);
    }
    if (every != null) {
      watch.put("every", every);
    }
    WatchSpec.of(Json.object().set("watch", watch));
    return watch;
  }

  /** Writes the watch into an event, where that has no such setting itself. */
  public static void fill(ObjectNode event, @Nullable ObjectNode watch) {
    if (watch == null || event.has("cancel") || event.has("forget")) {
      return;
    } else if (event.get("watch") instanceof ObjectNode own) {
      watch.forEachEntry(own::putIfAbsent);
    } else if (!event.hasNonNull("watch")) {
      event.set("watch", watch);
    }
  }
}

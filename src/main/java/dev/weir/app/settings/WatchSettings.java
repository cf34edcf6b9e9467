package dev.weir.app.settings;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Control;
import dev.weir.event.Json;
import dev.weir.event.WatchSpec;
import dev.weir.input.InputException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The watch for events that have none of their own.
 *
 * @param name null for no watch
 * @param key the field that tells records apart: the watch's or, without a watch, a table's rows
 * @param ignore the fields whose changes do not count
 * @param every how often a service repeats each event, such as 6h
 */
public record WatchSettings(
    @Nullable String name, @Nullable String key, List<String> ignore, @Nullable String every) {
  public static final WatchSettings NONE = new WatchSettings(null, null, List.of(), null);

  public WatchSettings {
    ignore = List.copyOf(ignore);
  }

  /** The checked value for an event's {@code watch}, or null without a name. */
  public @Nullable ObjectNode json() {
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
    if (watch == null || Control.isOne(event)) {
      return;
    } else if (event.get("watch") instanceof ObjectNode own) {
      watch.forEachEntry(own::putIfAbsent);
    } else if (!event.hasNonNull("watch")) {
      event.set("watch", watch);
    }
  }
}

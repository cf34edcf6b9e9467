package dev.weir.app.settings;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.input.InputException;
import dev.weir.input.settings.RecipeFile;
import dev.weir.output.file.RunState;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a run scrapes, and where the answers go.
 *
 * @param state the folder in which the watch remembers what it has seen
 * @param minFills the least share of results with a value in a field, such as {@code price=90%}
 * @param resume goes on with an interrupted run to the same output
 * @param restart forgets such a run
 * @param retry loads what failed in the last finished run to the same output, and adds to that
 */
public record RunSettings(
    ScrapeSettings scrape,
    InputSettings input,
    QuerySettings query,
    OutputSettings output,
    WatchSettings watch,
    @Nullable Path state,
    List<String> minFills,
    boolean resume,
    boolean restart,
    boolean retry) {
  public RunSettings {
    minFills = List.copyOf(minFills);
  }

  public RunState.Mode mode() {
    InputException.require(
        !resume || !restart, "--resume and --restart conflict; give one of them");
    return resume ? RunState.Mode.RESUME : restart ? RunState.Mode.RESTART : RunState.Mode.NEW;
  }

  /** The checked value for each event's {@code watch}, or null if the run has none. */
  public @Nullable ObjectNode watchJson() {
    ObjectNode json = watch.json();
    if (json != null && json.has("every")) {
      throw new InputException(
          "--every needs a service; use weir send, or repeat the run from cron");
    } else if (json != null && state == null) {
      throw new InputException("--watch needs --state DIR, a folder to remember the results in");
    } else if (json == null && state != null) {
      throw new InputException("--state needs --watch NAME");
    }
    // A recipe from a pipe can be read only once.
    Path recipe = query.recipe();
    if (json != null && !json.has("key") && recipe != null && Files.isRegularFile(recipe)) {
      String key = RecipeFile.load(recipe).watchKey();
      return key == null ? json : json.put("key", key);
    }
    return json;
  }
}

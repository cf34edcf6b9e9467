package dev.weir.cli.run;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.cli.input.Entry;
import dev.weir.cli.input.InputException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Refuses two events that ask one URL for different records under one watch. They would share a
 * memory, and each would report the other's records as gone.
 */
public final class WatchClashes {
  private static final List<String> ASKING = List.of("request", "extract", "recipe", "join");

  /** Only events that say more than their URL are held, so a long list of URLs costs nothing. */
  private final Map<String, Integer> asked = new HashMap<>();

  private final String usualName;

  /** The name is that of --watch. */
  public WatchClashes(String usualName) {
    this.usualName = usualName;
  }

  public void check(Entry entry) {
    ObjectNode event = entry.event();
    if (ASKING.stream().noneMatch(event::has)) {
      return;
    }
    String memory =
        event.path("watch").path("name").asText(usualName) + "\n" + event.path("url").asText();
    int question = ASKING.stream().map(event::path).toList().toString().hashCode();
    if (asked.computeIfAbsent(memory, key -> question) != question) {
      throw new InputException(
          entry.place()
              + ": an earlier event has this URL and another request or query; give each a \"watch\" with a name of its own");
    }
  }
}

package dev.weir.event.answer;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The closing record of an event that uses {@code each}.
 *
 * @param truncated the event reached its {@code maxPages}
 * @param unmatched for each joined file, the rows that no main item took
 * @param missing for each top-level field, the results that lack it
 * @param round set if the event has a watch
 */
public record Done(
    String id,
    long results,
    long failures,
    long pages,
    boolean truncated,
    boolean cancelled,
    Map<String, Long> unmatched,
    Map<String, Long> missing,
    @Nullable RoundSummary round) {

  public ObjectNode toJson() {
    ObjectNode json =
        Json.object()
            .put("id", id)
            .put("results", results)
            .put("failures", failures)
            .put("pages", pages)
            .put("truncated", truncated);
    if (cancelled) {
      json.put("cancelled", true);
    }
    if (!unmatched.isEmpty()) {
      ObjectNode counts = json.putObject("unmatched");
      unmatched.forEach(counts::put);
    }
    if (!missing.isEmpty()) {
      ObjectNode counts = json.putObject("missing");
      missing.forEach(counts::put);
    }
    if (round != null) {
      json.set("round", round.toJson());
    }
    return json;
  }
}

package dev.weir.event;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Locale;

/**
 * What one round of a watch found.
 *
 * @param recipeChanged its query, steps or key differ from those of the last complete round
 */
public record RoundSummary(
    Outcome outcome, long added, long changed, long gone, boolean recipeChanged) {
  /** How far a round can be trusted about missing records. Stored by name. */
  public enum Outcome {
    /** It saw every record, so the missing ones are gone. */
    COMPLETE,
    /** It had no fault, but lost so many records that the next round must agree. */
    DOUBTED,
    /** A failure, the page limit or a cancel may have hidden records. */
    INCOMPLETE;

    public String json() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public ObjectNode toJson() {
    ObjectNode json =
        Json.object()
            .put("outcome", outcome.json())
            .put("new", added)
            .put("changed", changed)
            .put("gone", gone);
    return recipeChanged ? json.put("recipeChanged", true) : json;
  }
}

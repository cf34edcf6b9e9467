package dev.weir.event.answer;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What one round of a watch found.
 *
 * @param recipeChanged its query, steps or key differ from those of the last complete round
 * @param unseen what it could not see, where no failure record says so
 * @param vanished the fields that the query no longer finds, and that keep their old values
 */
public record RoundSummary(
    Outcome outcome,
    long added,
    long changed,
    long gone,
    boolean recipeChanged,
    @Nullable String unseen,
    List<String> vanished) {
  /** How far a round can be trusted about missing records. Stored by name. */
  public enum Outcome {
    /** It saw every record, so the missing ones are gone. */
    COMPLETE,
    /** It had no fault, but has losses that the next round must confirm. */
    DOUBTED,
    /** A failure, a page that gave nothing, the page limit or a cancel may have hidden records. */
    INCOMPLETE;

    public String json() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** How {@code unseen} goes on after the URL of a list in which nothing matches. */
  public static final String NO_MATCH = "has no match";

  /** The same for a page that used to lead to a next one. */
  public static final String NO_NEXT_LINK = "has no next link any more";

  /** The page on which the query no longer finds the list or its Next link, or null. */
  public @Nullable String unmatchedPage() {
    String[] parts = unseen == null ? new String[0] : unseen.split(" ", 2);
    return parts.length == 2 && (parts[1].startsWith(NO_MATCH) || parts[1].startsWith(NO_NEXT_LINK))
        ? parts[0]
        : null;
  }

  /** What a person should look into, or null. */
  public @Nullable String warning() {
    return vanished.isEmpty()
        ? unseen
        : "the query no longer finds %s, so the old values stay; mend the recipe, or add required: false"
            .formatted(String.join(", ", vanished));
  }

  public ObjectNode toJson() {
    ObjectNode json =
        Json.object()
            .put("outcome", outcome.json())
            .put("new", added)
            .put("changed", changed)
            .put("gone", gone);
    if (unseen != null) {
      json.put("unseen", unseen);
    }
    vanished.forEach(field -> json.withArrayProperty("vanished").add(field));
    return recipeChanged ? json.put("recipeChanged", true) : json;
  }
}

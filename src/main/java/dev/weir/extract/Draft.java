package dev.weir.extract;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Problem;
import dev.weir.event.Reason;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A value as far as one page can tell it. A part with no hole and no fault in it is always one
 * {@link Known}, however deep its JSON.
 */
public sealed interface Draft {
  /** A finished value; {@code NullNode} where nothing matched. */
  record Known(JsonNode value) implements Draft {}

  /** A conversion or a link that failed: null in the value, and a problem. */
  record Broken(Reason reason, String message) implements Draft {}

  /** An object, in the query's order. */
  record Fields(Map<String, Draft> fields) implements Draft {}

  /** A list. */
  record Items(List<Draft> items) implements Draft {}

  /** The first choice that turns out neither null nor empty; else the last. */
  record FirstOf(List<Draft> choices) implements Draft {}

  /** The value of another page: the one link at this index of {@link Found.Answer#holes}. */
  record Hole(int index) implements Draft {}

  /**
   * A result's value, with entries for its keep that depend on other pages: on what they hold, or
   * on which choice wins. Never inside fields or a list.
   *
   * @param problems met while those entries were made
   */
  record Kept(Map<String, Draft> keep, List<Problem> problems, Draft value) implements Draft {
    public static Kept of(ObjectNode keep, List<Problem> problems, Draft value) {
      Map<String, Draft> entries = new LinkedHashMap<>();
      keep.forEachEntry((name, entry) -> entries.put(name, new Known(entry)));
      return new Kept(entries, List.copyOf(problems), value);
    }
  }

  /** A list that goes on: the links at this index of the holes lead to its further pages. */
  record Paged(List<Draft> items, int index) implements Draft {}
}

package dev.weir.extract;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Reason;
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

  /** A list that goes on: the links at this index of the holes lead to its further pages. */
  record Paged(List<Draft> items, int index) implements Draft {}
}

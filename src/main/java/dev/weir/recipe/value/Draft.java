package dev.weir.recipe.value;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Reason;
import dev.weir.event.answer.Problem;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A value as far as one page can tell it. A hole marks where another page's value will go. A part
 * with no hole and no fault in it is always one {@link RememberedRecord}, however deep its JSON.
 *
 * <p>Drafts are stored. One may have a node for each of 100,000 links, so the common nodes have
 * stored names of one letter.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
public sealed interface Draft {
  /** A finished value; {@code NullNode} where nothing matched. */
  @JsonTypeName("v")
  record Known(@JsonProperty("v") JsonNode value) implements Draft {}

  /** A conversion or a link that failed: null in the value, and a problem. */
  @JsonTypeName("broken")
  record Broken(Reason reason, String message) implements Draft {}

  /** An object, in the query's order. */
  @JsonTypeName("f")
  record Fields(@JsonProperty("f") Map<String, Draft> fields) implements Draft {}

  /** A list. */
  @JsonTypeName("l")
  record Items(@JsonProperty("l") List<Draft> items) implements Draft {}

  /** The first choice that turns out neither null nor empty; else the last. */
  @JsonTypeName("first")
  record FirstOf(List<Draft> choices) implements Draft {}

  /** The value of another page: the one link at this index of {@code Found.Answer.holes}. */
  @JsonTypeName("h")
  record Hole(@JsonProperty("h") int index) implements Draft {}

  /**
   * A result's value, with entries for its keep that depend on other pages: on what they hold, or
   * on which choice wins. Never inside fields or a list.
   *
   * @param problems met while those entries were made
   */
  @JsonTypeName("kept")
  record Kept(Map<String, Draft> keep, List<Problem> problems, Draft value) implements Draft {
    public static Kept of(ObjectNode keep, List<Problem> problems, Draft value) {
      Map<String, Draft> entries = new LinkedHashMap<>();
      keep.forEachEntry((name, entry) -> entries.put(name, new Known(entry)));
      return new Kept(entries, List.copyOf(problems), value);
    }
  }

  /** A value from other pages that must not turn out empty. */
  @JsonTypeName("required")
  record Required(Draft value) implements Draft {}

  /** A list that goes on: the links at this index of the holes lead to its further pages. */
  @JsonTypeName("paged")
  record Paged(List<Draft> items, int index) implements Draft {}
}

package dev.weir.output;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.input.InputException;
import dev.weir.output.database.ResultField;
import dev.weir.output.database.ResultField.Part;
import dev.weir.output.database.TableTarget;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Notices a --key that all the items of a page or an event have in common, so that each would
 * replace the one before. A tail does not know the queries, and can tell only from the records.
 */
final class SharedKeyCheck {
  private static final int RECENT_LOADS = 1000;

  /** A kept value can be an item's own, and a page may show one item twice. */
  private static final int MOST_WITH_ONE_KEEP = 2;

  /** The different values that each recent load of a page has given, as hashes. */
  private final Map<List<Object>, Set<Integer>> loads = new LinkedHashMap<>();

  private boolean idIsShared;

  /** The refusal of such a key. */
  static InputException refusal(String key, String furtherAdvice) {
    return new InputException(
        "--key %s is the same for many results of a query with each, so they would replace one another; use a field that tells them apart%s"
            .formatted(key, furtherAdvice));
  }

  /** Takes note of an event's closing record. */
  void done(JsonNode done) {
    idIsShared |= done.path("results").asLong() > 1;
  }

  /** Throws if these results, or the records before them, show that the key is shared. */
  void check(ResultField key, List<JsonNode> results, TableTarget target) {
    if ((idIsShared && key.equals(ResultField.ID))
        || (!key.isValue()
            && !key.equals(ResultField.RESULT_ID)
            && results.stream().anyMatch(result -> isShared(key, result)))) {
      throw refusal(String.valueOf(target.key()), ", with another --table if this one has rows");
    }
  }

  private boolean isShared(ResultField key, JsonNode result) {
    boolean kept = key.part() == Part.KEEP;
    JsonNode keep = result.path("keep");
    if (!result.has("fetchedAt") || (kept && !keep.hasNonNull(key.name()))) {
      return false;
    }
    List<Object> load =
        List.of(
            result.path("id"),
            result.path("url"),
            result.path("fetchedAt"),
            kept ? keep.hashCode() : 0);
    if (loads.size() == RECENT_LOADS) {
      loads.remove(loads.keySet().iterator().next());
    }
    Set<Integer> values = loads.computeIfAbsent(load, absent -> new HashSet<>());
    values.add(result.path("value").hashCode());
    return values.size() > (kept ? MOST_WITH_ONE_KEEP : 1);
  }
}

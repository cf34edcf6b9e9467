package dev.weir.stage.job.outgoing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.recipe.value.Drafts;
import dev.weir.stage.job.Job;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one result lacks. A field is missing if it is {@code null}, {@code ""}, {@code []} or {@code
 * {}}.
 *
 * @param recipe the name of its event's recipe, if that has one
 * @param whole the value itself is missing, and so every field that its query has
 * @param fields those that are missing
 * @param names all of its fields, in their order
 */
public record MissingFields(
    @Nullable String recipe, boolean whole, List<String> fields, List<String> names) {
  /** The keys of a page's own JSON may all differ, so only this many are counted. */
  private static final int MOST_FIELDS = 1000;

  private static final int LONGEST_NAME = 200;

  static MissingFields of(Job job, JsonNode value) {
    List<String> fields = new ArrayList<>(0);
    List<String> names = new ArrayList<>(value.isObject() ? value.size() : 0);
    value.forEachEntry(
        (name, field) -> {
          names.add(name);
          if (Drafts.isEmpty(field)) {
            fields.add(name);
          }
        });
    return new MissingFields(job.recipe(), Drafts.isEmpty(value), fields, names);
  }

  /** Adds to a field's count, unless too many others are counted already. */
  public static void count(Map<String, Long> counts, String field, long results) {
    if (counts.containsKey(field)
        || (counts.size() < MOST_FIELDS && field.length() <= LONGEST_NAME)) {
      counts.merge(field, results, Long::sum);
    }
  }
}

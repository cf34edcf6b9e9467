package dev.weir.learn.repair;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.learn.history.Queries;
import dev.weir.learn.history.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The query of a recipe that reads one kind of page: the recipe itself, or one under a {@code
 * follow}.
 *
 * @param results what the query gave in the earlier results, each for one page or one item
 */
record RecipePart(JsonPointer path, JsonNode query, List<Stored> results) {
  /** A value in the earlier results, with the URL of the page that gave it if that is known. */
  record Stored(@Nullable String url, Trace.Stored trace) {}

  /** The parts of a recipe, each before those that it leads to. */
  static List<RecipePart> of(JsonNode recipe, Before before) {
    List<Stored> results =
        before instanceof Before.Results earlier
            ? earlier.results().stream()
                .map(one -> new Stored(one.url(), new Trace.Stored(one.value(), earlier.typed())))
                .toList()
            : List.of();
    List<RecipePart> parts = new ArrayList<>();
    addPage(new RecipePart(JsonPointer.empty(), recipe, results), parts);
    return parts;
  }

  private static void addPage(RecipePart page, List<RecipePart> parts) {
    parts.add(page);
    page.addFollowed(parts);
  }

  private void addFollowed(List<RecipePart> parts) {
    for (int i = 0; query.isArray() && i < query.size(); i++) {
      new RecipePart(path.appendIndex(i), query.get(i), results).addFollowed(parts);
    }
    List<Stored> items =
        query.path("all").asBoolean() ? within(trace -> trace.items(query)) : results;
    Queries.parts(query)
        .forEach(
            (key, part) -> new RecipePart(path, query, items).field(key, part).addFollowed(parts));
    if (query.has("follow")) {
      addPage(new RecipePart(path.appendProperty("follow"), query.get("follow"), items), parts);
    }
  }

  private RecipePart field(JsonPointer key, JsonNode part) {
    return new RecipePart(
        path.append(key), part, within(trace -> List.of(trace.field(Queries.name(key)))));
  }

  /** A value within a result may come from any page, so it has no URL. */
  private List<Stored> within(Function<Trace, List<Trace>> step) {
    return results.stream()
        .flatMap(result -> step.apply(result.trace()).stream())
        .map(trace -> new Stored(null, (Trace.Stored) trace))
        .toList();
  }
}

package dev.weir.learn.repair;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Json;
import dev.weir.learn.history.Queries;

/**
 * Where a query stands in its recipe.
 *
 * @param name that of its field; empty at the top of a page's query
 * @param title what notes call it, such as {@code offer.price}
 */
record RecipePlace(JsonPointer path, String name, String title) {
  static RecipePlace top(JsonPointer path, JsonNode query) {
    JsonNode first = Json.oneOrMany(query).get(0);
    String title =
        Queries.isList(first)
            ? "the list"
            : first.has("follow") ? "the link" : "the page's selector";
    return new RecipePlace(path, "", title);
  }

  /** The place of one of the {@link Queries#parts} of the query that stands here. */
  RecipePlace part(JsonPointer part) {
    String own = Queries.name(part);
    return new RecipePlace(path.append(part), own, name.isEmpty() ? own : title + "." + own);
  }

  RecipePlace choice(int index) {
    return new RecipePlace(path.appendIndex(index), name, title);
  }

  RecipePlace next() {
    return new RecipePlace(
        path.appendProperty("next"), "next", name.isEmpty() ? "next" : title + ".next");
  }
}

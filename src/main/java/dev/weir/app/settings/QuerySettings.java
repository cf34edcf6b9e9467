package dev.weir.app.settings;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.event.EventKey;
import dev.weir.event.Flag;
import dev.weir.event.Json;
import dev.weir.event.Priority;
import dev.weir.input.InputException;
import dev.weir.input.settings.RecipeFile;
import dev.weir.recipe.Recipe;
import dev.weir.recipe.query.Query;
import dev.weir.stage.admit.Defaults;
import dev.weir.stage.admit.RecipeCatalog;
import dev.weir.step.Steps;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The query, steps, page limit and priority for events that name none. At most one of {@code
 * xpath}, {@code css} and {@code recipe} may be given.
 */
public record QuerySettings(
    @Nullable String xpath,
    @Nullable String css,
    @Nullable Path recipe,
    boolean render,
    List<String> steps,
    @Nullable Integer maxPages,
    @Nullable Priority priority) {
  public static final QuerySettings NONE =
      new QuerySettings(null, null, null, false, List.of(), null, null);

  public QuerySettings {
    steps = List.copyOf(steps);
  }

  public QuerySettings withMaxPages(int most) {
    return new QuerySettings(xpath, css, recipe, render, steps, most, priority);
  }

  /** The compiled query, if one is given. A recipe's output is not written. */
  public @Nullable Query query() {
    return query(Recipe::query);
  }

  /** The query for a service, whose user would miss the rows of an output. */
  public @Nullable Query serviceQuery() {
    return query(
        file -> {
          InputException.require(
              file.output() == null,
              "%s: output works only in a file under the service's %s; put it there, and name it in the events, as send does with %s"
                  .formatted(recipe, Flag.RECIPES, Flag.RECIPE_NAME));
          return file.query();
        });
  }

  private @Nullable Query query(Function<Recipe, Query> ofFile) {
    List<String> given =
        Stream.of(
                xpath == null ? "" : Flag.XPATH,
                css == null ? "" : Flag.CSS,
                recipe == null ? "" : Flag.RECIPE)
            .filter(name -> !name.isEmpty())
            .toList();
    if (given.size() > 1) {
      throw new InputException(String.join(" and ", given) + " conflict; give one of them");
    } else if (recipe != null) {
      return ofFile.apply(RecipeFile.load(recipe));
    } else if (css != null) {
      return Query.compile(Json.object().put("css", css), "");
    }
    return xpath == null ? null : Query.compile(TextNode.valueOf(xpath), Flag.XPATH);
  }

  public Defaults defaults(@Nullable Query query, RecipeCatalog recipes, Steps plugins) {
    plugins.check(steps, Flag.STEP);
    return new Defaults(query, recipes, options(), plugins, render);
  }

  /** Writes these settings into an event that a service will answer, where it has none itself. */
  public void fill(ObjectNode event, @Nullable JsonNode query) {
    if (query != null && !event.has("extract") && !event.has("recipe")) {
      event.set("extract", query);
    }
    if (render) {
      renderAll(event);
    }
    options().forEachEntry(event::putIfAbsent);
  }

  private static void renderAll(JsonNode event) {
    if (!event.has("extract")) {
      throw new InputException(
          Flag.RENDER
              + " cannot change a query that the service holds; add render: true to its recipe, or give the query here");
    }
    ((ObjectNode) event).set("extract", Query.renderingAll(event.get("extract")));
    event.path("join").forEach(QuerySettings::renderAll);
  }

  /** The job options that were given, under the keys that an event has for them. */
  private ObjectNode options() {
    ObjectNode options = Json.object();
    if (!steps.isEmpty()) {
      steps.forEach(options.putArray(EventKey.STEPS.json())::add);
    }
    if (priority != null) {
      options.put(EventKey.PRIORITY.json(), priority.json());
    }
    if (maxPages != null && maxPages < 1) {
      throw new InputException(Flag.MAX_PAGES + " must be 1 or more");
    }
    return maxPages == null ? options : options.put(EventKey.MAX_PAGES.json(), maxPages);
  }
}

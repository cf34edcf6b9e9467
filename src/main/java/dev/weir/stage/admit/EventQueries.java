package dev.weir.stage.admit;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.event.Event;
import dev.weir.event.EventPage;
import dev.weir.event.Fault;
import dev.weir.event.Flag;
import dev.weir.event.Json;
import dev.weir.recipe.Recipe;
import dev.weir.recipe.query.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds or compiles the queries of an event. A mistake throws a {@link Fault}. Thread-safe. */
final class EventQueries {
  private final Defaults defaults;
  private final Cache<String, Query> compiled =
      Caffeine.newBuilder().maximumSize(256).executor(Runnable::run).build();

  private final Cache<Query, Query> rendered =
      Caffeine.newBuilder().maximumSize(256).executor(Runnable::run).build();

  /**
   * What an event runs.
   *
   * @param queries its own, then those of its join
   * @param recipe the one that it names for its own page
   */
  record Chosen(List<Query> queries, RecipeCatalog.@Nullable Ready recipe) {

    @Nullable String watchKey() {
      return recipe == null ? null : recipe.recipe().watchKey();
    }
  }

  EventQueries(Defaults defaults) {
    this.defaults = defaults;
  }

  Chosen of(Event event) {
    EventPage source = event.source();
    RecipeCatalog.Ready recipe = named(source);
    List<Query> queries = new ArrayList<>(List.of(query(source, recipe)));
    if (recipe != null && recipe.rows() != null) {
      queries.addAll(joinedBy(recipe.recipe(), event));
    } else {
      event.join().values().forEach(file -> queries.add(query(file, named(file))));
    }
    if (defaults.render()) {
      queries.replaceAll(query -> rendered.get(query, EventQueries::renderingAll));
    }
    return new Chosen(queries, recipe);
  }

  private static Query renderingAll(Query plain) {
    return Query.compile(Query.renderingAll(Json.read(plain.text())), "extract");
  }

  private RecipeCatalog.@Nullable Ready named(EventPage page) {
    String name = page.recipe();
    return name == null ? null : defaults.recipes().find(name, page.place("recipe"));
  }

  private Query query(EventPage page, RecipeCatalog.@Nullable Ready named) {
    JsonNode extract = page.extract();
    if (extract != null) {
      Query own =
          compiled.get(extract.toString(), t -> Query.compile(extract, page.place("extract")));
      if (named != null && !isPartOf(named.recipe(), own)) {
        throw Fault.invalid(
            page.place("recipe"),
            "conflicts with extract, which is no part of the recipe as it is now; keep one of them");
      }
      return own;
    }
    Query query = named == null ? defaults.query() : named.recipe().query();
    if (query == null) {
      throw Fault.invalid(
          page.place("extract"),
          "is missing and there is no default query; add it, or give " + Flag.ANY_QUERY);
    }
    return query;
  }

  /**
   * The failure of a followed page has that page's part of the recipe as its {@code extract}. Its
   * results may go to the recipe's topic as long as that part has not been edited.
   */
  private boolean isPartOf(Recipe recipe, Query query) {
    Query whole = recipe.query();
    return recipe.output() != null
        && (defaults.render() ? renderingAll(whole) : whole).leadsTo(query);
  }

  /** The rows have a column for each joined file, so an event must join just those. */
  private static List<Query> joinedBy(Recipe recipe, Event event) {
    Map<String, String> declared = Objects.requireNonNull(recipe.output()).join();
    boolean same =
        declared.keySet().equals(event.join().keySet())
            && event.join().entrySet().stream()
                .allMatch(
                    file ->
                        file.getValue().extract() == null
                            && Objects.equals(
                                file.getValue().recipe(), declared.get(file.getKey())));
    if (!same) {
      throw Fault.invalid(
          "join",
          declared.isEmpty()
              ? "the rows of the recipe's topic have no place for it; name each file's recipe under output.join"
              : "must have the files and recipes that the recipe's output.join names: " + declared);
    }
    return event.join().keySet().stream()
        .map(name -> Objects.requireNonNull(recipe.joined().get(name)))
        .toList();
  }
}

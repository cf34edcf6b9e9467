package dev.weir.app.serve;

import dev.weir.recipe.OutputSpec;
import dev.weir.recipe.Recipe;
import dev.weir.recipe.query.Query;
import dev.weir.stage.admit.Defaults;
import dev.weir.stage.admit.InstanceOffer;
import dev.weir.stage.admit.RecipeCatalog;
import dev.weir.stage.job.outgoing.MissingFields;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Counts each named recipe's results, and for each of its fields those that lack it. Thread-safe.
 */
final class RecipeMeters {
  private final MeterRegistry registry;

  private final Map<String, Counters> recipes = new ConcurrentHashMap<>();

  private record Counters(Counter results, Map<String, Counter> missing) {}

  RecipeMeters(MeterRegistry registry) {
    this.registry = registry;
  }

  void count(MissingFields gaps) {
    Counters counters = gaps.recipe() == null ? null : recipes.get(gaps.recipe());
    if (counters != null) {
      counters.results().increment();
      counters
          .missing()
          .forEach(
              (field, counter) ->
                  counter.increment(gaps.whole() || gaps.fields().contains(field) ? 1 : 0));
    }
  }

  /** What events can name here, with the counts of each recipe. */
  InstanceOffer offer(Defaults defaults) {
    List<InstanceOffer.Offered> ready = new ArrayList<>();
    List<String> waiting = new ArrayList<>();
    defaults
        .recipes()
        .entries()
        .forEach(
            (name, entry) -> {
              if (entry instanceof RecipeCatalog.Ready inUse) {
                ready.add(offered(inUse.recipe()));
              } else if (entry instanceof RecipeCatalog.Pending) {
                waiting.add(name);
              }
            });
    return new InstanceOffer(
        0, ready, waiting, defaults.plugins().names(), defaults.query() != null);
  }

  private InstanceOffer.Offered offered(Recipe recipe) {
    Counters counters = recipes.get(recipe.name());
    Map<String, Long> missing = new TreeMap<>();
    if (counters != null) {
      counters.missing().forEach((field, counter) -> missing.put(field, (long) counter.count()));
    }
    OutputSpec output = recipe.output();
    return new InstanceOffer.Offered(
        recipe.name(),
        recipe.version(),
        recipe.query().each(),
        recipe.type().toJson(),
        output == null ? null : output.topic(),
        counters == null ? 0 : (long) counters.results().count(),
        missing);
  }

  /** Adds the counters of new recipes and fields, and removes those of the ones that are gone. */
  synchronized void follow(Map<String, Query> queries) {
    for (String name : List.copyOf(recipes.keySet())) {
      if (!queries.containsKey(name)) {
        Counters old = Objects.requireNonNull(recipes.remove(name));
        registry.remove(old.results());
        old.missing().values().forEach(registry::remove);
      }
    }
    queries.forEach(this::follow);
  }

  private void follow(String name, Query query) {
    Map<String, Counter> missing = new HashMap<>();
    for (String field : Objects.requireNonNullElse(query.fieldNames(), List.of("value"))) {
      missing.put(
          field,
          Counter.builder("missing.fields")
              .description("Results that lack a field")
              .tags("recipe", name, "field", field)
              .register(registry));
    }
    Counter results =
        Counter.builder("recipe.results")
            .description("Results of a recipe")
            .tags("recipe", name)
            .register(registry);
    Counters old = recipes.put(name, new Counters(results, missing));
    if (old != null) {
      old.missing().entrySet().stream()
          .filter(field -> !missing.containsKey(field.getKey()))
          .forEach(field -> registry.remove(field.getValue()));
    }
  }
}

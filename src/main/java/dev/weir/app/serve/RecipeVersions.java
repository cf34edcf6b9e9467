package dev.weir.app.serve;

import dev.weir.input.settings.RecipeFolder.State;
import dev.weir.recipe.Recipe;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.row.RowTopic;
import dev.weir.recipe.type.RowType;
import dev.weir.stage.admit.RecipeCatalog;
import dev.weir.stage.admit.RecipeCatalog.Entry;
import dev.weir.stage.admit.RecipeCatalog.Ready;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Which version of each recipe is in use, and why a file is not. It tells the catalog, the metrics,
 * the log and the {@link SavedRecipes} of every change. For one thread, apart from {@link
 * #isSound}.
 */
final class RecipeVersions {
  private static final Logger LOG = LoggerFactory.getLogger(RecipeVersions.class);

  private final RecipeCatalog catalog;
  private final Consumer<Map<String, Query>> meters;
  private final Map<String, Entry> entries = new TreeMap<>();
  private final Map<String, Setback> setbacks = new TreeMap<>();
  private @Nullable SavedRecipes saved;
  private volatile boolean sound = true;

  /**
   * Why a file is not in use.
   *
   * @param withoutOld what events meet if no older version is in use
   */
  record Setback(State file, String message, Entry withoutOld) {
    /** Whether the fault is not the recipe's own, so that waiting may mend it. */
    boolean isPassing() {
      return withoutOld instanceof RecipeCatalog.Pending;
    }
  }

  /** {@code meters} is told of the queries in use, by name, just before events can name them. */
  RecipeVersions(RecipeCatalog catalog, Consumer<Map<String, Query>> meters) {
    this.catalog = catalog;
    this.meters = meters;
  }

  /** False while a file holds a version that is not in use. For any thread. */
  boolean isSound() {
    return sound;
  }

  @Nullable Ready inUse(String name) {
    return entries.get(name) instanceof Ready ready ? ready : null;
  }

  List<Ready> inUse() {
    return entries.values().stream()
        .filter(Ready.class::isInstance)
        .map(Ready.class::cast)
        .toList();
  }

  @Nullable Setback setback(String name) {
    return setbacks.get(name);
  }

  void put(String name, Entry entry) {
    Entry old = entries.put(name, entry);
    if (!entry.equals(old)) {
      publish();
      if (old instanceof Ready before && entry instanceof Ready now) {
        warnOfNewTypes(before, now);
      }
    }
  }

  /** A JSON topic has no registry that would tell its readers. */
  private static void warnOfNewTypes(Ready before, Ready now) {
    RowTopic old = before.rows();
    RowTopic rows = now.rows();
    if (old == null || rows == null || !old.id().equals(rows.id()) || now.recipe().writesAvro()) {
      return;
    }
    List<String> retyped =
        new RowType(now.recipe().type()).retypedSince(new RowType(before.recipe().type()));
    if (!retyped.isEmpty()) {
      LOG.warn(
          "The recipe {} changes the type of {} on {}, so the topic's readers need the new schema",
          now.recipe().name(),
          String.join(", ", retyped),
          rows.name());
    }
  }

  /** The recipe's file is in use now. With {@code quietly}, that is said only after a setback. */
  void settle(Recipe recipe, boolean quietly) {
    if (setbacks.remove(recipe.name()) != null || !quietly) {
      sound = setbacks.isEmpty();
      LOG.info("The recipe {} is in use, as version {}", recipe.name(), recipe.version());
    }
  }

  /** Keeps the old version if there is one, and says so once for each cause. */
  void hold(String name, Setback setback) {
    Setback last = setbacks.put(name, setback);
    sound = false;
    Ready old = inUse(name);
    String effect;
    if (old != null) {
      effect = "stays at the old version " + old.recipe().version();
    } else {
      put(name, setback.withoutOld());
      effect = setback.isPassing() ? "is not ready, so its events wait" : "cannot be used";
    }
    if (last == null || !last.message().equals(setback.message())) {
      LOG.warn("The recipe {} {}: {}", name, effect, setback.message());
    }
  }

  /** Removes the recipes whose files are gone. */
  void retain(Set<String> names) {
    setbacks.keySet().retainAll(names);
    sound = setbacks.isEmpty();
    List<String> removed =
        inUse().stream()
            .map(ready -> ready.recipe().name())
            .filter(name -> !names.contains(name))
            .toList();
    if (entries.keySet().retainAll(names)) {
      publish();
    }
    removed.forEach(name -> LOG.info("The recipe {} is removed", name));
  }

  /** Notes that the folder cannot be read. */
  void doubt() {
    sound = false;
  }

  /** Writes the file for a restart, if anything has changed. */
  void save(Path data, @Nullable String registry) {
    SavedRecipes now =
        new SavedRecipes(
            registry,
            inUse().stream().map(SavedRecipes.Version::of).toList(),
            List.copyOf(setbacks.keySet()));
    if (!now.equals(saved)) {
      now.write(data);
      saved = now;
    }
  }

  private void publish() {
    meters.accept(
        inUse().stream().map(Ready::recipe).collect(Collectors.toMap(Recipe::name, Recipe::query)));
    catalog.replace(entries);
  }
}

package dev.weir.stage.admit;

import dev.weir.event.Fault;
import dev.weir.event.Flag;
import dev.weir.event.UserObject;
import dev.weir.recipe.Recipe;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.row.RowTopic;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The recipes that events can name. A service replaces them as their files change. Thread-safe. */
public final class RecipeCatalog {
  private final Predicate<String> hasFile;
  private volatile Map<String, Entry> entries;

  /** What a recipe's name stands for. */
  public sealed interface Entry {}

  /** A recipe in use. {@code rows} is null if it has no output, and in all but a service. */
  public record Ready(Recipe recipe, @Nullable RowTopic rows) implements Entry {}

  /** A new recipe, for which events wait. {@code each} is false while its query is not known. */
  public record Pending(boolean each) implements Entry {}

  /** A new recipe that cannot be used. */
  public record Refused(String why) implements Entry {}

  /**
   * {@code hasFile} is asked for a name that has no entry, as its file may be only a moment old.
   */
  public RecipeCatalog(Map<String, Entry> entries, Predicate<String> hasFile) {
    this.entries = Map.copyOf(entries);
    this.hasFile = hasFile;
  }

  /** Recipes that never change, and whose outputs are not written. */
  public static RecipeCatalog of(Collection<Recipe> recipes) {
    Map<String, Entry> entries = new HashMap<>();
    recipes.forEach(recipe -> entries.put(recipe.name(), new Ready(recipe, null)));
    return new RecipeCatalog(entries, name -> false);
  }

  public void replace(Map<String, Entry> present) {
    entries = Map.copyOf(present);
  }

  /** All names and what they stand for, in the order of the names. */
  public Map<String, Entry> entries() {
    return new TreeMap<>(entries);
  }

  /** The queries of the recipes in use, by name. */
  public Map<String, Query> queries() {
    Map<String, Query> queries = new TreeMap<>();
    entries.forEach(
        (name, entry) -> {
          if (entry instanceof Ready ready) {
            queries.put(name, ready.recipe().query());
          }
        });
    return queries;
  }

  /**
   * The recipe that an event names at this place.
   *
   * @throws Fault if there is none, or it cannot be used
   * @throws NotReady if the event has to wait
   */
  Ready find(String name, String place) {
    Map<String, Entry> known = entries;
    Entry entry = known.get(name);
    if (entry instanceof Ready ready) {
      return ready;
    } else if (entry instanceof Refused refused) {
      throw Fault.invalid(place, "the recipe cannot be used: " + refused.why());
    } else if (entry != null || hasFile.test(name)) {
      throw new NotReady(name, entry instanceof Pending pending && pending.each());
    }
    throw Fault.invalid(
        place,
        "no recipe is named '%s'; %s"
            .formatted(
                UserObject.shorten(name),
                known.isEmpty()
                    ? "load recipes with " + Flag.RECIPES + " DIR"
                    : UserObject.remedy(name, known.keySet().stream().sorted().toList())));
  }

  /** The version of the recipe in use under this name, if there is one. */
  @Nullable String version(String name) {
    return entries.get(name) instanceof Ready ready ? ready.recipe().version() : null;
  }

  /** Says that an event names a {@link Pending} recipe. */
  static final class NotReady extends RuntimeException {
    final String recipe;
    final boolean each;

    NotReady(String recipe, boolean each) {
      super(recipe, null, false, false);
      this.recipe = recipe;
      this.each = each;
    }
  }
}

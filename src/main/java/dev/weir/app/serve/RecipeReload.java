package dev.weir.app.serve;

import dev.weir.app.serve.RecipeVersions.Setback;
import dev.weir.event.Fault;
import dev.weir.input.InputException;
import dev.weir.input.settings.RecipeFolder;
import dev.weir.input.settings.RecipeFolder.Sound;
import dev.weir.input.settings.RecipeFolder.State;
import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.cluster.SetupException;
import dev.weir.kafka.registry.RegistryException;
import dev.weir.kafka.topics.OutputTopics;
import dev.weir.recipe.Recipe;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.row.RowTopic;
import dev.weir.stage.admit.RecipeCatalog;
import dev.weir.stage.admit.RecipeCatalog.Entry;
import dev.weir.stage.admit.RecipeCatalog.Pending;
import dev.weir.stage.admit.RecipeCatalog.Ready;
import dev.weir.stage.admit.RecipeCatalog.Refused;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a service's {@link RecipeCatalog} in step with its folder of recipes. A version comes into
 * use once it is sound and its output is ready. Until then the old version stays; where there is
 * none, events wait, or fail if the fault is the recipe's own.
 *
 * <p>At the start, a fault ends the service instead, since somebody is there to mend it. That does
 * not hold for a file that the instance was already holding back, so an unattended restart goes on.
 * For one thread.
 */
final class RecipeReload {
  private static final Logger LOG = LoggerFactory.getLogger(RecipeReload.class);

  /**
   * A refusal is asked about again this often, and so is each schema in use, which a registry may
   * have lost.
   */
  private static final int ROUNDS_PER_REVIEW = 30;

  private static final int ROUNDS_PER_TOPIC_CHECK = 3;

  final RecipeCatalog catalog;
  final RecipeVersions versions;
  private final RecipeFolder folder;
  private final RecipeOutputs outputs;
  private final Path data;
  private final SavedRecipes saved;

  private boolean starting = true;
  private long round;

  /** Set for the rest of a round, so that a registry that hangs costs one time-out. */
  private @Nullable RegistryException registryDown;

  /**
   * Checks what needs no cluster, or throws an {@link InputException}. Events wait for {@link
   * #start}.
   */
  RecipeReload(
      RecipeFolder folder, RecipeOutputs outputs, Path data, Consumer<Map<String, Query>> meters) {
    this.folder = folder;
    this.outputs = outputs;
    this.data = data;
    saved = SavedRecipes.read(data);
    catalog = new RecipeCatalog(Map.of(), folder::hasFile);
    versions = new RecipeVersions(catalog, meters);
    List<Recipe> checked = new ArrayList<>();
    folder
        .states()
        .forEach(
            (name, state) -> {
              Entry entry = new Pending(false);
              if (!saved.heldBack().contains(name)) {
                Recipe recipe = state.require();
                try {
                  outputs.check(recipe, checked);
                } catch (Fault fault) {
                  throw refusal(name, fault.getMessage());
                }
                checked.add(recipe);
                entry = recipe.output() == null ? new Ready(recipe, null) : pending(recipe);
              }
              versions.put(name, entry);
            });
  }

  /** Makes the outputs ready. */
  void start(OutputTopics topics, Cluster cluster) {
    takeUp(folder.states(), topics, cluster);
    starting = false;
  }

  /** Takes up what has changed. Call it once a second. */
  void refresh(OutputTopics topics, Cluster cluster) {
    round++;
    Map<String, State> states;
    try {
      states = folder.refresh();
    } catch (InputException e) {
      versions.doubt();
      throw new SetupException("the recipes stay as they are, because of " + e.getMessage(), e);
    }
    takeUp(states, topics, cluster);
    if (round % ROUNDS_PER_TOPIC_CHECK == 0) {
      renew(topics);
    }
  }

  /** The recipes that need the registry come last, so that it holds up no other. */
  private void takeUp(Map<String, State> states, OutputTopics topics, Cluster cluster) {
    registryDown = null;
    versions.retain(states.keySet());
    states.entrySet().stream()
        .sorted(
            Comparator.comparing(
                file -> file.getValue() instanceof Sound sound && sound.recipe().writesAvro()))
        .forEach(file -> takeUp(file.getKey(), file.getValue(), topics, cluster));
    versions.save(data, outputs.registry());
  }

  private void takeUp(String name, State state, OutputTopics topics, Cluster cluster) {
    Setback last = versions.setback(name);
    Ready old = versions.inUse(name);
    if (state instanceof RecipeFolder.Broken broken) {
      hold(
          name,
          new Setback(
              state,
              broken.message(),
              new Refused("its file has a mistake, which the service's log names")),
          false);
    } else if (!(state instanceof Sound file)) {
      versions.put(name, new Pending(false));
    } else if (old != null && old.recipe().version().equals(file.recipe().version())) {
      versions.settle(file.recipe(), true);
    } else if (last == null || last.isPassing() || isReview() || !last.file().equals(state)) {
      tryOut(file, topics, cluster);
    }
  }

  private void tryOut(Sound file, OutputTopics topics, Cluster cluster) {
    Recipe recipe = file.recipe();
    String name = recipe.name();
    try {
      check(recipe);
      use(recipe, topics);
      versions.settle(recipe, starting);
    } catch (Fault | InputException e) {
      String why = String.valueOf(e.getMessage());
      hold(name, new Setback(file, why, new Refused(why)), false);
    } catch (RegistryException e) {
      hold(
          name,
          new Setback(file, e.getMessage(), pending(recipe)),
          e.kind() == RegistryException.Kind.UNAVAILABLE);
    } catch (KafkaException | SetupException e) {
      hold(
          name,
          new Setback(file, cluster.explain(e), pending(recipe)),
          e instanceof RetriableException);
    }
  }

  /** With {@code outage}, the registry or Kafka is merely down. */
  private void hold(String name, Setback setback, boolean outage) {
    if (starting) {
      if (!outage && !saved.heldBack().contains(name)) {
        throw refusal(name, setback.message());
      }
      Ready old = restore(name);
      if (old != null
          && setback.file() instanceof Sound file
          && file.recipe().version().equals(old.recipe().version())) {
        return;
      }
    }
    versions.hold(name, setback);
  }

  /** Puts the version to use that the instance had before its restart, if that still works. */
  private @Nullable Ready restore(String name) {
    try {
      Ready old = lastUsed(name);
      if (old != null) {
        check(old.recipe());
        versions.put(name, old);
      }
      return old;
    } catch (Fault | InputException e) {
      return null;
    }
  }

  /** The version from before the restart, unless this release no longer compiles it. */
  private @Nullable Ready lastUsed(String name) {
    try {
      return saved.find(name, outputs.registry());
    } catch (Fault e) {
      return null;
    }
  }

  private void check(Recipe recipe) {
    outputs.check(recipe, versions.inUse().stream().map(Ready::recipe).toList());
  }

  private void use(Recipe recipe, OutputTopics topics) {
    if (registryDown != null && recipe.writesAvro()) {
      throw registryDown;
    }
    try {
      Ready old = starting ? lastUsed(recipe.name()) : versions.inUse(recipe.name());
      versions.put(recipe.name(), outputs.prepare(recipe, old, topics));
    } catch (RegistryException e) {
      registryDown = e.kind() == RegistryException.Kind.UNAVAILABLE ? e : null;
      throw e;
    }
  }

  /** Follows a topic that was deleted or made anew, and a registry that has lost a schema. */
  private void renew(OutputTopics topics) {
    List<Ready> inUse = versions.inUse();
    Map<String, String> ids =
        topics.ids(
            inUse.stream()
                .map(Ready::rows)
                .filter(Objects::nonNull)
                .map(RowTopic::name)
                .distinct()
                .toList());
    for (Ready ready : inUse) {
      RowTopic rows = ready.rows();
      String name = ready.recipe().name();
      try {
        if (rows != null && !rows.id().equals(ids.get(rows.name()))) {
          use(ready.recipe(), topics);
          LOG.warn(
              "The topic {} was deleted, and the recipe {} now writes to a new one",
              rows.name(),
              name);
        } else if (isReview() && ready.recipe().writesAvro()) {
          use(ready.recipe(), topics);
        }
      } catch (RegistryException | Fault e) {
        LOG.debug("The recipe {} keeps its schema's id: {}", name, e.getMessage());
      }
    }
  }

  private boolean isReview() {
    return round % ROUNDS_PER_REVIEW == 0;
  }

  private static Entry pending(Recipe recipe) {
    return new Pending(recipe.query().each());
  }

  private static InputException refusal(String name, String why) {
    return new InputException("the recipe " + name + ": " + why);
  }
}

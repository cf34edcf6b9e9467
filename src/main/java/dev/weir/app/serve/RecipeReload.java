package dev.weir.app.serve;

import dev.weir.event.Fault;
import dev.weir.input.InputException;
import dev.weir.input.settings.RecipeFolder;
import dev.weir.input.settings.RecipeFolder.Sound;
import dev.weir.input.settings.RecipeFolder.State;
import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.cluster.SetupException;
import dev.weir.kafka.registry.RegistryException;
import dev.weir.kafka.topics.OutputTopics;
import dev.weir.recipe.OutputSpec;
import dev.weir.recipe.Recipe;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.row.RowTopic;
import dev.weir.stage.admit.RecipeCatalog;
import dev.weir.stage.admit.RecipeCatalog.Entry;
import dev.weir.stage.admit.RecipeCatalog.Ready;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a service's {@link RecipeCatalog} in step with its folder of recipes. A version comes into
 * use once it is sound and its output is ready. Until then the old version stays; where there is
 * none, events wait, or fail if the fault is the recipe's own. For one thread, apart from {@link
 * #isSound}.
 */
final class RecipeReload {
  private static final Logger LOG = LoggerFactory.getLogger(RecipeReload.class);

  /**
   * A refusal is asked about again this often, and so is each schema in use, which a registry may
   * have lost.
   */
  private static final int ROUNDS_PER_REVIEW = 30;

  private static final int ROUNDS_PER_TOPIC_CHECK = 3;

  private final RecipeFolder folder;
  private final RecipeOutputs outputs;
  private final RecipeCatalog catalog;
  private final Consumer<Map<String, Query>> meters;
  private final Map<String, Entry> entries = new TreeMap<>();

  /** Why each recipe's file is not in use, as it was last said. */
  private final Map<String, Setback> setbacks = new HashMap<>();

  private volatile boolean sound = true;
  private long round;

  /** With {@code passing}, waiting may mend it. */
  private record Setback(State state, String message, boolean passing) {}

  /**
   * Checks the recipes, and puts those without an output to use.
   *
   * @param meters told of the queries in use, by name, just before events can name them
   * @throws InputException if one cannot be used
   */
  RecipeReload(RecipeFolder folder, RecipeOutputs outputs, Consumer<Map<String, Query>> meters) {
    this.meters = meters;
    this.folder = folder;
    this.outputs = outputs;
    for (Recipe recipe : folder.recipes()) {
      try {
        outputs.check(recipe, folder.recipes());
      } catch (Fault fault) {
        throw refusal(recipe, fault);
      }
      entries.put(
          recipe.name(), recipe.output() == null ? new Ready(recipe, null) : pending(recipe));
    }
    catalog = new RecipeCatalog(Map.of(), folder::hasFile);
    publish();
  }

  RecipeCatalog catalog() {
    return catalog;
  }

  /** False while a file holds a version that is not in use. For any thread. */
  boolean isSound() {
    return sound;
  }

  /**
   * Makes the outputs ready when the service starts. What waiting cannot mend is thrown, since
   * somebody is there to read it. The rest is left to {@link #refresh}.
   */
  void start(OutputTopics topics) {
    boolean registryDown = false;
    for (Recipe recipe : folder.recipes()) {
      try {
        if (!registryDown || !isAvro(recipe)) {
          use(recipe, topics);
        }
      } catch (Fault fault) {
        throw refusal(recipe, fault);
      } catch (RegistryException e) {
        if (e.kind() != RegistryException.Kind.UNAVAILABLE) {
          throw refusal(recipe, e);
        }
        registryDown = true;
      } catch (RetriableException e) {
        return;
      }
    }
  }

  /** Takes up what has changed. Call it once a second. */
  void refresh(OutputTopics topics, Cluster cluster) {
    Map<String, State> states;
    try {
      states = folder.refresh();
    } catch (InputException e) {
      sound = false;
      throw new SetupException("the recipes stay as they are, because of " + e.getMessage(), e);
    }
    boolean review = ++round % ROUNDS_PER_REVIEW == 0;
    for (String name : List.copyOf(entries.keySet())) {
      if (!states.containsKey(name) && entries.remove(name) instanceof Ready) {
        LOG.info("The recipe {} is removed", name);
      }
    }
    setbacks.keySet().retainAll(states.keySet());
    publish();
    // A registry that hangs must hold up no other recipe, and costs one time-out a round.
    List<String> names = new ArrayList<>(states.keySet());
    names.sort(
        Comparator.comparing(name -> states.get(name) instanceof Sound s && isAvro(s.recipe())));
    Attempt attempt = new Attempt(topics, cluster, review);
    names.forEach(name -> attempt.takeUp(name, Objects.requireNonNull(states.get(name))));
    sound = setbacks.isEmpty();
    if (round % ROUNDS_PER_TOPIC_CHECK == 0) {
      attempt.renew();
    }
  }

  private void use(Recipe recipe, OutputTopics topics) {
    OutputSpec output = recipe.output();
    put(
        recipe.name(),
        new Ready(recipe, output == null ? null : outputs.prepare(recipe, output, topics)));
  }

  private void put(String name, Entry entry) {
    entries.put(name, entry);
    publish();
  }

  private void publish() {
    if (!entries.equals(catalog.entries())) {
      meters.accept(
          inUse().stream()
              .map(Ready::recipe)
              .collect(Collectors.toMap(Recipe::name, Recipe::query)));
      catalog.replace(entries);
    }
  }

  private List<Ready> inUse() {
    return entries.values().stream()
        .filter(Ready.class::isInstance)
        .map(Ready.class::cast)
        .toList();
  }

  private static Entry pending(Recipe recipe) {
    return new RecipeCatalog.Pending(recipe.query().each());
  }

  private static boolean isAvro(Recipe recipe) {
    return recipe.output() != null && recipe.output().format() == OutputSpec.Format.AVRO;
  }

  private static InputException refusal(Recipe recipe, RuntimeException cause) {
    return new InputException("the recipe " + recipe.name() + ": " + cause.getMessage());
  }

  /** The work of one refresh. */
  private final class Attempt {
    private final OutputTopics topics;
    private final Cluster cluster;
    private final boolean review;
    private @Nullable RegistryException registryDown;

    Attempt(OutputTopics topics, Cluster cluster, boolean review) {
      this.topics = topics;
      this.cluster = cluster;
      this.review = review;
    }

    void takeUp(String name, State state) {
      Setback last = setbacks.get(name);
      if (state instanceof RecipeFolder.Broken broken) {
        hold(
            name,
            new Setback(state, broken.message(), false),
            new RecipeCatalog.Refused("its file has a mistake, which the service's log names"));
      } else if (!(state instanceof Sound file)) {
        put(name, new RecipeCatalog.Pending(false));
      } else if (entries.get(name) instanceof Ready old
          && old.recipe().version().equals(file.recipe().version())) {
        if (setbacks.remove(name) != null) {
          LOG.info("The recipe {} is back at version {}", name, old.recipe().version());
        }
      } else if (last == null || last.passing() || review || !last.state().equals(state)) {
        tryOut(file);
      }
    }

    private void tryOut(Sound file) {
      Recipe recipe = file.recipe();
      try {
        outputs.check(recipe, inUse().stream().map(Ready::recipe).toList());
        prepare(recipe);
        setbacks.remove(recipe.name());
        LOG.info("The recipe {} is in use, as version {}", recipe.name(), recipe.version());
      } catch (Fault | InputException e) {
        String why = String.valueOf(e.getMessage());
        hold(recipe.name(), new Setback(file, why, false), new RecipeCatalog.Refused(why));
      } catch (RegistryException e) {
        hold(recipe.name(), new Setback(file, e.getMessage(), true), pending(recipe));
      } catch (KafkaException | SetupException e) {
        hold(recipe.name(), new Setback(file, cluster.explain(e), true), pending(recipe));
      }
    }

    private void prepare(Recipe recipe) {
      if (registryDown != null && isAvro(recipe)) {
        throw registryDown;
      }
      try {
        use(recipe, topics);
      } catch (RegistryException e) {
        registryDown = e.kind() == RegistryException.Kind.UNAVAILABLE ? e : null;
        throw e;
      }
    }

    /** Keeps the old version if there is one, and says so once for each cause. */
    private void hold(String name, Setback setback, Entry withoutOld) {
      Setback last = setbacks.put(name, setback);
      String effect;
      if (entries.get(name) instanceof Ready old) {
        effect = "stays at the old version " + old.recipe().version();
      } else {
        put(name, withoutOld);
        effect = setback.passing() ? "is not ready, so its events wait" : "cannot be used";
      }
      if (last == null || !last.message().equals(setback.message())) {
        LOG.warn("The recipe {} {}: {}", name, effect, setback.message());
      }
    }

    /** Follows a topic that was deleted or made anew, and a registry that has lost a schema. */
    void renew() {
      Map<Recipe, RowTopic> used = new LinkedHashMap<>();
      inUse().stream()
          .filter(ready -> ready.rows() != null)
          .forEach(ready -> used.put(ready.recipe(), ready.rows()));
      Map<String, String> ids =
          topics.ids(used.values().stream().map(RowTopic::name).distinct().toList());
      used.forEach(
          (recipe, rows) -> {
            boolean lost = !rows.id().equals(ids.get(rows.name()));
            if (lost || (review && isAvro(recipe))) {
              try {
                prepare(recipe);
                if (lost) {
                  LOG.warn(
                      "The topic {} was deleted, and the recipe {} now writes to a new one",
                      rows.name(),
                      recipe.name());
                }
              } catch (RegistryException | Fault e) {
                LOG.debug("The recipe {} keeps its schema's id: {}", recipe.name(), e.getMessage());
              }
            }
          });
    }
  }
}

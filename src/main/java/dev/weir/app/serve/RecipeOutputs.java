package dev.weir.app.serve;

import dev.weir.app.engine.Setup;
import dev.weir.event.Fault;
import dev.weir.event.Flag;
import dev.weir.kafka.registry.RegistryException;
import dev.weir.kafka.registry.SchemaRegistry;
import dev.weir.kafka.topics.OutputTopics;
import dev.weir.kafka.topology.TopicNames;
import dev.weir.recipe.OutputSpec;
import dev.weir.recipe.Recipe;
import dev.weir.recipe.row.RowTopic;
import dev.weir.recipe.schema.AvroRows;
import dev.weir.recipe.type.ResultType;
import dev.weir.recipe.type.RowType;
import dev.weir.stage.admit.RecipeCatalog;
import java.util.Collection;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks a recipe for a service, and makes its topic and its schema ready. For one thread. */
final class RecipeOutputs {
  private static final Logger LOG = LoggerFactory.getLogger(RecipeOutputs.class);

  private final Setup setup;
  private final TopicNames names;
  private final @Nullable SchemaRegistry registry;

  RecipeOutputs(Setup setup, TopicNames names, @Nullable SchemaRegistry registry) {
    this.setup = setup;
    this.names = names;
    this.registry = registry;
  }

  /** The registry's address, if there is one. */
  @Nullable String registry() {
    return registry == null ? null : registry.toString();
  }

  /**
   * Refuses what the settings alone rule out, with a {@link Fault} or an {@link InputException}.
   *
   * @param others the recipes that are in use beside it
   */
  void check(Recipe recipe, Collection<Recipe> others) {
    setup.checkFiles(recipe.query());
    OutputSpec output = recipe.output();
    if (output == null) {
      return;
    } else if (OutputTopics.isWeirs(output.topic(), names)) {
      throw Fault.invalid(
          "output.topic", output.topic() + " is one of Weir's own topics; choose another");
    } else if (recipe.writesAvro() && registry == null) {
      throw Fault.invalid(
          "output.format", "avro needs a schema registry; give " + Flag.SCHEMA_REGISTRY + " URL");
    }
    for (Recipe other : others) {
      OutputSpec theirs = other.output();
      if (theirs != null
          && !other.name().equals(recipe.name())
          && theirs.topic().equals(output.topic())
          && theirs.format() != output.format()) {
        throw Fault.invalid(
            "output.format",
            "the recipe %s writes another format to %s; use the same, or another topic"
                .formatted(other.name(), output.topic()));
      }
    }
  }

  /**
   * Makes the recipe's topic and registers its schema, and may block for seconds.
   *
   * @param old the version that has been in use
   * @throws Fault if only a change of the recipe can help; otherwise the exceptions of Kafka and of
   *     the registry
   */
  RecipeCatalog.Ready prepare(
      Recipe recipe, RecipeCatalog.@Nullable Ready old, OutputTopics topics) {
    OutputSpec output = recipe.output();
    if (output == null) {
      return new RecipeCatalog.Ready(recipe, null);
    }
    ResultType type = recipe.type();
    String schema = recipe.writesAvro() ? new AvroRows(new RowType(type)).schema() : null;
    String id = topics.prepare(output.topic(), output.key() != null);
    RowTopic before = old == null ? null : old.rows();
    checkTopic(output, before != null && before.id().equals(id) ? before : null, topics);
    try {
      int schemaId =
          schema == null ? 0 : Objects.requireNonNull(registry).register(output.topic(), schema);
      return new RecipeCatalog.Ready(recipe, RowTopic.of(output, type, id, schemaId));
    } catch (RegistryException e) {
      throw e.kind() == RegistryException.Kind.REFUSED ? Fault.invalid("", e.getMessage()) : e;
    }
  }

  /** {@code before} is how the recipe's earlier version wrote to this very topic, if it did. */
  private static void checkTopic(
      OutputSpec output, @Nullable RowTopic before, OutputTopics topics) {
    if (before != null && before.format() != output.format()) {
      throw Fault.invalid(
          "output.format",
          "the readers of %s could not decode both formats; choose another topic, or delete this one"
              .formatted(output.topic()));
    }
    boolean newKey = output.key() != null && (before == null || before.key() == null);
    if (newKey && topics.expires(output.topic())) {
      String risk =
          "Kafka deletes the old rows of %s, and a watch sends only those that change; set cleanup.policy=compact on it"
              .formatted(output.topic());
      if (before != null) {
        throw Fault.invalid("output.key", risk + ", or choose another topic");
      }
      LOG.warn("{} if it is to be a live copy", risk);
    }
  }
}

package dev.weir.recipe.row;

import dev.weir.recipe.OutputSpec;
import dev.weir.recipe.type.ResultType;
import org.jspecify.annotations.Nullable;

/**
 * A recipe's {@code output} once its topic exists and its schema is registered. Every task of a job
 * stores it, so that waiting work keeps its version of the recipe and needs no registry.
 *
 * @param id Kafka's id of the topic, which tells a watch that the topic was made anew
 * @param schemaId the registry's, for Avro
 * @param type the results' {@link ResultType} in its stored form
 */
public record RowTopic(
    String name,
    String id,
    @Nullable String key,
    OutputSpec.Format format,
    int schemaId,
    String type) {
  public static RowTopic of(OutputSpec output, ResultType type, String id, int schemaId) {
    return new RowTopic(
        output.topic(), id, output.key(), output.format(), schemaId, type.toJson().toString());
  }
}

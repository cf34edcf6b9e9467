package dev.weir.stage.admit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.recipe.query.Query;
import dev.weir.step.Steps;
import org.jspecify.annotations.Nullable;

/**
 * What an event may leave out or name. A job takes its copy when it is admitted, so that a later
 * change of settings does not touch it.
 *
 * @param options job options, under the keys that an event has for them
 * @param render every page is rendered, unless its query says otherwise
 */
public record Defaults(
    @Nullable Query query,
    RecipeCatalog recipes,
    ObjectNode options,
    Steps plugins,
    boolean render) {}

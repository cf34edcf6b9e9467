package dev.weir.learn.repair;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;

/**
 * What to change in a recipe.
 *
 * @param changes for each query that is to change, that whole query as it should be. A query comes
 *     before those within it, and already holds their changes
 * @param notes lines for the user, which say what each field gave before and what it gives now
 * @param complete false if something that is broken was left alone
 */
public record Repair(Map<JsonPointer, JsonNode> changes, List<String> notes, boolean complete) {}

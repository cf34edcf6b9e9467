package dev.weir.output.database;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;

/**
 * One result, laid out for its table.
 *
 * @param cells the values that are not null, by the names of their columns
 * @param misfit whether some of its data had no column, and went to its problems
 */
record SqlRow(Map<String, JsonNode> cells, boolean misfit) {}

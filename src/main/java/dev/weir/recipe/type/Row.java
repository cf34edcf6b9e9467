package dev.weir.recipe.type;

import com.fasterxml.jackson.databind.node.ObjectNode;

/**
 * A result as a flat row of its {@link RowType}.
 *
 * @param cells a value for every column, in their order. Each is null or has its column's type, and
 *     each object within it has exactly the fields of its type
 * @param otherKeep what the event has kept beyond the columns. A format with a fixed schema puts it
 *     in one more column, {@link RowType#OTHER_KEEP}, as JSON
 */
public record Row(ObjectNode cells, ObjectNode otherKeep) {}

/** Writes a recipe's results as keyed rows for its own topic. */
@NullMarked
package dev.weir.recipe.row;

import org.jspecify.annotations.NullMarked;

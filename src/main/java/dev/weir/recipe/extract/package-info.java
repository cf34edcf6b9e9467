/** Runs a compiled query on a page, and gives its values and links. */
@NullMarked
package dev.weir.recipe.extract;

import org.jspecify.annotations.NullMarked;

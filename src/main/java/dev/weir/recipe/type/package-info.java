/** The types of a recipe's results, and the flat rows that topics and files make of them. */
@NullMarked
package dev.weir.recipe.type;

import org.jspecify.annotations.NullMarked;

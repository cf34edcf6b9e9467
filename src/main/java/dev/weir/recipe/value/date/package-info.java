/** Reads dates and times as pages write them, and gives them as ISO 8601, a day or an instant. */
@NullMarked
package dev.weir.recipe.value.date;

import org.jspecify.annotations.NullMarked;

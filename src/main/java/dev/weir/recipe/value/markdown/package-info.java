/** Writes HTML as CommonMark, with the tables of GitHub. */
@NullMarked
package dev.weir.recipe.value.markdown;

import org.jspecify.annotations.NullMarked;

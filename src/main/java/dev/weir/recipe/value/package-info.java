/** What a match becomes: text, a number, a link to load, or a value that awaits other pages. */
@NullMarked
package dev.weir.recipe.value;

import org.jspecify.annotations.NullMarked;

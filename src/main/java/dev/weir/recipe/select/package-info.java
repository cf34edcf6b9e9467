/** Finds the matches of CSS, XPath and JSONPath selectors. */
@NullMarked
package dev.weir.recipe.select;

import org.jspecify.annotations.NullMarked;

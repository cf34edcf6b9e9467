/** The query language: its keys, their checks, and the compiled form. */
@NullMarked
package dev.weir.recipe.query;

import org.jspecify.annotations.NullMarked;

/** Finds where one value of a recipe has gone, and the query that gives it again. */
@NullMarked
package dev.weir.learn.field;

import org.jspecify.annotations.NullMarked;

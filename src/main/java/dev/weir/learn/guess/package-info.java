/** Guesses the names and types of fields, for recipes that are written without examples. */
@NullMarked
package dev.weir.learn.guess;

import org.jspecify.annotations.NullMarked;

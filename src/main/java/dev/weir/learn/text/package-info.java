/** Writes a recipe as text, and edits a user's recipe so that all else in it stays as it was. */
@NullMarked
package dev.weir.learn.text;

import org.jspecify.annotations.NullMarked;

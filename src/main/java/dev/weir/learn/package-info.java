/**
 * Writes recipes from pages and examples, and mends them. It loads nothing, and reads and writes no
 * file.
 */
@NullMarked
package dev.weir.learn;

import org.jspecify.annotations.NullMarked;

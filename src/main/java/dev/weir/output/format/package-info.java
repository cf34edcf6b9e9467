/** Writes results as JSON Lines, CSV, a map or a table on the screen, and reads such files back. */
@NullMarked
package dev.weir.output.format;

import org.jspecify.annotations.NullMarked;

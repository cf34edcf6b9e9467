/** Prints lines and tables on a terminal. */
@NullMarked
package dev.weir.output.terminal;

import org.jspecify.annotations.NullMarked;

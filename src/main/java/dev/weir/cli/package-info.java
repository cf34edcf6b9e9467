/** The commands, and how their arguments are read. */
@NullMarked
package dev.weir.cli;

import org.jspecify.annotations.NullMarked;

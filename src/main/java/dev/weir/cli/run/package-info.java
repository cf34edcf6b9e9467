/** Runs the engine once, from the first input to the last output, on an embedded broker. */
@NullMarked
package dev.weir.cli.run;

import org.jspecify.annotations.NullMarked;

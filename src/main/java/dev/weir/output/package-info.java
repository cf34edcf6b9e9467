/**
 * The sinks that take a command's results, and the log of its failures. {@link Outputs} is the
 * entry point. The subpackages have the formats, files and databases.
 */
@NullMarked
package dev.weir.output;

import org.jspecify.annotations.NullMarked;

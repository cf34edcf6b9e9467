/** Writes results, failures and progress, and what an interrupted run needs to go on. */
@NullMarked
package dev.weir.cli.output;

import org.jspecify.annotations.NullMarked;

/** Writes output files so that they survive a crash, and keeps a run's checkpoint. */
@NullMarked
package dev.weir.output.file;

import org.jspecify.annotations.NullMarked;

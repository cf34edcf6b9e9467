/** Counts a run's records, and reports its progress, its summary and its empty fields. */
@NullMarked
package dev.weir.output.report;

import org.jspecify.annotations.NullMarked;

/** Keeps the record of each batch, and what a retry of its failures needs. */
@NullMarked
package dev.weir.stage.batch;

import org.jspecify.annotations.NullMarked;

/** Sorted, durable tables, and the format of every value in them and in the internal topics. */
@NullMarked
package dev.weir.stage.store;

import org.jspecify.annotations.NullMarked;

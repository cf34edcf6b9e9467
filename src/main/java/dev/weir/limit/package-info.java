/** Bounds the time and the memory that Weir's work may take. */
@NullMarked
package dev.weir.limit;

import org.jspecify.annotations.NullMarked;

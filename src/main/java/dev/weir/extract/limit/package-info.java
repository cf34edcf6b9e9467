/** Bounds the time and the heap that one page may take. */
@NullMarked
package dev.weir.extract.limit;

import org.jspecify.annotations.NullMarked;

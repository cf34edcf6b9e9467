/** Matches the rows of several files by key. */
@NullMarked
package dev.weir.join;

import org.jspecify.annotations.NullMarked;

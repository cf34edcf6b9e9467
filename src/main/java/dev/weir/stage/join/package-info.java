/** Matches the rows of several files by key. */
@NullMarked
package dev.weir.stage.join;

import org.jspecify.annotations.NullMarked;

/** Runs a compiled query on a page, and gives its values and links. */
@NullMarked
package dev.weir.extract;

import org.jspecify.annotations.NullMarked;

/** Turns bytes and a compiled query into values and links. */
@NullMarked
package dev.weir.extract;

import org.jspecify.annotations.NullMarked;

/** Finds a page's main list or item, and writes the recipe for it without any example. */
@NullMarked
package dev.weir.learn.list;

import org.jspecify.annotations.NullMarked;

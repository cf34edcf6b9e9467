/** Finds the data that a page's scripts assign to a variable. */
@NullMarked
package dev.weir.document.script;

import org.jspecify.annotations.NullMarked;

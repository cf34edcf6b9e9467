/** Reads a page's style sheets, and works out which elements are visible. */
@NullMarked
package dev.weir.document.reading.style;

import org.jspecify.annotations.NullMarked;

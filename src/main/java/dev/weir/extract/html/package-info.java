/** Builds jsoup's tree straight from a page's bytes, for the pages that need no repair. */
@NullMarked
package dev.weir.extract.html;

import org.jspecify.annotations.NullMarked;

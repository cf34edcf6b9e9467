/** A quick HTML parser for regular pages. It builds jsoup's tree straight from bytes. */
@NullMarked
package dev.weir.document.html;

import org.jspecify.annotations.NullMarked;

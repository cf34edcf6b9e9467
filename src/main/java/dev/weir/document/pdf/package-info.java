/** The text of PDF files, as a tree of pages and paragraphs. */
@NullMarked
package dev.weir.document.pdf;

import org.jspecify.annotations.NullMarked;

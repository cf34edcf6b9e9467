/**
 * Works out what a person sees of a page, for numbers, dates, tables, Markdown and the main
 * content. Start at {@link dev.weir.document.reading.VisualReader}.
 */
@NullMarked
package dev.weir.document.reading;

import org.jspecify.annotations.NullMarked;

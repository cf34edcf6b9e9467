/** Charset labels, and the decoding of bytes that marks what could not be read. */
@NullMarked
package dev.weir.document.text;

import org.jspecify.annotations.NullMarked;

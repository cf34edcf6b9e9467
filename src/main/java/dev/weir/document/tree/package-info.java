/** Reads a parsed tree: its text, forms, tables and meta refresh. */
@NullMarked
package dev.weir.document.tree;

import org.jspecify.annotations.NullMarked;

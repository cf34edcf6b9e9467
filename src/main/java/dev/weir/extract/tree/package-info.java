/** Reads bytes into trees: jsoup's nodes for both HTML and XML, and Jackson's for JSON. */
@NullMarked
package dev.weir.extract.tree;

import org.jspecify.annotations.NullMarked;

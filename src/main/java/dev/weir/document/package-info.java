/** Turns a page's bytes into a tree of HTML or XML nodes, or into JSON. */
@NullMarked
package dev.weir.document;

import org.jspecify.annotations.NullMarked;

/** Finds the matches of CSS, XPath and JSONPath selectors. */
@NullMarked
package dev.weir.select;

import org.jspecify.annotations.NullMarked;

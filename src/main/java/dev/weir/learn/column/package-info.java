/** Aligns the items of a list into columns, and gives each column a name and a query. */
@NullMarked
package dev.weir.learn.column;

import org.jspecify.annotations.NullMarked;

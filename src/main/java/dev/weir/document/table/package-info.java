/** CSV files and workbooks, read as rows that are keyed by their header. */
@NullMarked
package dev.weir.document.table;

import org.jspecify.annotations.NullMarked;

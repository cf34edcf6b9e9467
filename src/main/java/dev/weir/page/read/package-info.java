/** Runs the query on a page that has arrived, and turns what it finds into records. */
@NullMarked
package dev.weir.page.read;

import org.jspecify.annotations.NullMarked;

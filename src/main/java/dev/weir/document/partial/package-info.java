/** What lets a parser leave out the nodes that a query cannot see, and stop early. */
@NullMarked
package dev.weir.document.partial;

import org.jspecify.annotations.NullMarked;

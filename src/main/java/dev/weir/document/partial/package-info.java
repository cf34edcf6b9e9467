/**
 * Describes what a query can read of a page, so that a parser can leave out the other nodes, stop
 * early, or stream.
 */
@NullMarked
package dev.weir.document.partial;

import org.jspecify.annotations.NullMarked;

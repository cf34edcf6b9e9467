/** Runs Saxon straight over jsoup's nodes, walled off from the outside and held to a deadline. */
@NullMarked
package dev.weir.extract.xpath;

import org.jspecify.annotations.NullMarked;

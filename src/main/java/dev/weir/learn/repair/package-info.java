/** Mends the queries of a recipe that a change of the site has broken. */
@NullMarked
package dev.weir.learn.repair;

import org.jspecify.annotations.NullMarked;

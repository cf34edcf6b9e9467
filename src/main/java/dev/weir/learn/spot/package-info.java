/** Lists the places on a page that hold a value, and the ways to select each. */
@NullMarked
package dev.weir.learn.spot;

import org.jspecify.annotations.NullMarked;

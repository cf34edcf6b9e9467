/** Changes a query by the elements that a user clicks, and shows what it gives. */
@NullMarked
package dev.weir.learn.pick;

import org.jspecify.annotations.NullMarked;

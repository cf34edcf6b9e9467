/** Finds the link to the next page of a list, and a selector for it that holds on later pages. */
@NullMarked
package dev.weir.learn.next;

import org.jspecify.annotations.NullMarked;

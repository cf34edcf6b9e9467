/** Measures how much a value, or a place on a page, is like one from before a redesign. */
@NullMarked
package dev.weir.learn.likeness;

import org.jspecify.annotations.NullMarked;

/** Proposes selectors for an element, and says how likely each is to break. */
@NullMarked
package dev.weir.learn.selector;

import org.jspecify.annotations.NullMarked;

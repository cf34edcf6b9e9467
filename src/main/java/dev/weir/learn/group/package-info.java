/** Finds where the items of a list, or the box around some fields, have gone. */
@NullMarked
package dev.weir.learn.group;

import org.jspecify.annotations.NullMarked;

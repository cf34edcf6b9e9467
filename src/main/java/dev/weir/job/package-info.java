/** The records that pass between stages, and how an event becomes the first of them. */
@NullMarked
package dev.weir.job;

import org.jspecify.annotations.NullMarked;

/** The records that pass between stages, and their stored format. */
@NullMarked
package dev.weir.job;

import org.jspecify.annotations.NullMarked;

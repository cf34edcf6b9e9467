/** Jobs and their tasks: the records that pass between stages, their keys and size limits. */
@NullMarked
package dev.weir.stage.job;

import org.jspecify.annotations.NullMarked;

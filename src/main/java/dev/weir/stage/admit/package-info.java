/** The admit stage: checks an event, and turns it into a job's first tasks. */
@NullMarked
package dev.weir.stage.admit;

import org.jspecify.annotations.NullMarked;

/** The admit stage: checks an event, and turns it into a job's first tasks. */
@NullMarked
package dev.weir.admit;

import org.jspecify.annotations.NullMarked;

/**
 * The records that pass between the stages: a job, its tasks, the notes that they report, and
 * cancels. All of them are stored, so their names must not change.
 */
@NullMarked
package dev.weir.stage.job;

import org.jspecify.annotations.NullMarked;

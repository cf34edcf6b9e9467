package dev.weir.output;

import dev.weir.output.ResultSink.Checkpoint;
import dev.weir.output.file.HeldRecords;
import dev.weir.output.rerun.RetriedFailures;
import java.util.function.Supplier;

/**
 * A file or a table that holds an earlier run's results. It changes in one step or not at all, and
 * a step that is repeated after a crash doubles nothing.
 */
interface EarlierOutput extends AutoCloseable {
  /** The checkpoint that this process goes on from. */
  Checkpoint restored();

  /** Stores a checkpoint, and changes no result. */
  void save(Supplier<Checkpoint> progress);

  /** True only for an output that must wait for the run's end although it has no results. */
  default boolean isEmpty() {
    return false;
  }

  /** How many results it holds. */
  long rows();

  void replace(HeldRecords records);

  /** Adds the results, and removes those that they make outdated, as {@code RetryMerge} decides. */
  void add(HeldRecords records, RetriedFailures retried);

  @Override
  void close();
}

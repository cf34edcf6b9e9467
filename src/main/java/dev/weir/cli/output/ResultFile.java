package dev.weir.cli.output;

import java.io.IOException;
import java.nio.file.Path;

/** Reads back a file of results in one format. A file in another throws {@link IOException}. */
interface ResultFile {
  /** Reads all of it, and counts the results. */
  long rows() throws IOException;

  /** The columns in which further results fit this file best, given those that a run expects. */
  default Columns columnsFor(Columns expected) throws IOException {
    return expected;
  }

  /** Writes this file's results, and then those of {@code added} that it does not have. */
  void merge(Path added, Retried retried, OutputFile out) throws IOException;
}

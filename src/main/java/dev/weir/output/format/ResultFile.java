package dev.weir.output.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.output.file.OutputFile;
import dev.weir.output.rerun.RetriedFailures;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import org.apache.commons.io.input.BOMInputStream;

/** Reads back a file of results in one format. A file in another throws {@link IOException}. */
public interface ResultFile {
  /** Reads all of it, and counts the results. */
  long rows() throws IOException;

  /** The columns in which further results fit this file best, given those that a run expects. */
  default Columns columnsFor(Columns expected) throws IOException {
    return expected;
  }

  /** Writes this file's results and then those of {@code added}, as {@code RetryMerge} decides. */
  void merge(Path added, RetriedFailures retried, OutputFile out) throws IOException;

  /** Reads UTF-8, after the byte order mark if there is one. */
  static BufferedReader open(Path file) throws IOException {
    return new BufferedReader(
        new InputStreamReader(BOMInputStream.builder().setPath(file).get(), UTF_8.newDecoder()));
  }
}

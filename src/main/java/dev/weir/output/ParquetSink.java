package dev.weir.output;

import static java.util.Objects.requireNonNull;

import dev.weir.event.Json;
import dev.weir.output.file.HeldRecords;
import dev.weir.output.file.OutputFile;
import dev.weir.output.file.RunState;
import dev.weir.output.report.Tally;
import dev.weir.output.terminal.Terminal;
import java.util.function.Supplier;
import org.apache.commons.io.FileUtils;

/**
 * Collects the results for a Parquet file in a command that cannot be resumed, such as {@code
 * tail}. As with text, they replace an earlier file if one of them has a value. A run has a {@link
 * HeldSink} instead.
 */
final class ParquetSink implements ResultSink {
  private final Outputs.Options options;
  private final Terminal terminal;
  private final RunState folder;
  private final ParquetOutput output;
  private final HeldRecords held;
  private final OutputFile results;

  /** Ctrl-C ends these commands at once, with no call of {@link #close}. */
  private final Thread cleanUp;

  private boolean found;

  ParquetSink(Outputs.Options options, Tally tally, Terminal terminal) {
    this.options = options;
    this.terminal = terminal;
    folder = RunState.borrow(requireNonNull(options.destination().file()));
    try {
      output = new ParquetOutput(options, folder, tally, terminal);
      held = new HeldRecords(folder.dir());
      results = OutputFile.open(held.results(), terminal);
    } catch (RuntimeException e) {
      folder.close();
      throw e;
    }
    cleanUp = new Thread(() -> FileUtils.deleteQuietly(folder.dir().toFile()));
    Runtime.getRuntime().addShutdownHook(cleanUp);
  }

  @Override
  public Checkpoint restored() {
    return new Checkpoint(Json.object(), Json.object());
  }

  @Override
  public void result(byte[] json, boolean matched) {
    found |= matched;
    results.line(json);
  }

  @Override
  public void save(Supplier<Checkpoint> progress) {}

  @Override
  public void finish() {
    results.flush();
    if (found || options.changes() || output.isEmpty()) {
      output.replace(held);
    } else {
      terminal.line(
          "Nothing was found, so " + options.name() + " still holds what it held before.");
    }
  }

  @Override
  public void close() {
    try (folder) {
      results.close();
    } finally {
      try {
        Runtime.getRuntime().removeShutdownHook(cleanUp);
      } catch (IllegalStateException e) {
        // The process is ending, and the hook runs already.
      }
    }
  }
}

package dev.weir.output;

import dev.weir.output.file.OutputFile;
import dev.weir.output.file.RunState;
import dev.weir.output.report.Tally;
import dev.weir.output.rerun.RetriedFailures;
import dev.weir.output.terminal.Terminal;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Opens the sink for a destination. If that has an earlier run's results, it opens a {@link
 * HeldSink}.
 */
record SinkChoice(
    Outputs.Options options,
    @Nullable RunState state,
    Tally tally,
    RetriedFailures retried,
    Terminal terminal) {
  ResultSink open(OutputStream stdout) {
    if (options.destination() instanceof Destination.Database database) {
      DatabaseSink table = new DatabaseSink(database, options.columns(), tally, terminal, state);
      return state != null && table.isStale() ? hold(table, state) : table;
    }
    if (options.destination() instanceof Destination.Parquet) {
      return state == null ? new ParquetSink(options, tally, terminal) : holdParquet(state);
    }
    Path path = options.destination().file();
    if (path == null) {
      boolean onTerminal =
          stdout instanceof FileOutputStream && Terminal.isAt(Path.of("/dev/fd/1"));
      OutputStream shielded = CloseShieldOutputStream.wrap(stdout);
      return new TextSink(
          options,
          new OutputFile(shielded, "standard output", false, onTerminal, terminal),
          tally,
          state);
    }
    return state != null && mustWait(path, state)
        ? hold(new EarlierFile(options, state, tally, terminal), state)
        : new TextSink(options, OutputFile.open(path, terminal), tally, state);
  }

  private ResultSink holdParquet(RunState run) {
    ParquetOutput file = new ParquetOutput(options, run, tally, terminal);
    if (!run.resumed() && dropsEarlierChanges() && !file.isEmpty()) {
      file.clear();
    }
    return hold(file, run);
  }

  private boolean mustWait(Path file, RunState run) {
    return run.resumed()
        ? HeldSink.wrote(run.outputs())
        : file.toFile().length() > 0 && !dropsEarlierChanges();
  }

  /** An earlier run's changes go at once, unless this run may add to them. */
  private boolean dropsEarlierChanges() {
    return options.changes() && options.input() == Outputs.Input.EVENTS;
  }

  private ResultSink hold(EarlierOutput earlier, RunState run) {
    try {
      return new HeldSink(earlier, options, run, tally, retried, terminal);
    } catch (RuntimeException e) {
      earlier.close();
      throw e;
    }
  }
}

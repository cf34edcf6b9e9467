package dev.weir.output;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.input.InputException;
import dev.weir.output.ResultSink.Checkpoint;
import dev.weir.output.file.FileSwap;
import dev.weir.output.file.HeldRecords;
import dev.weir.output.file.OutputFile;
import dev.weir.output.file.RunState;
import dev.weir.output.parquet.ParquetColumns;
import dev.weir.output.parquet.ParquetFile;
import dev.weir.output.parquet.ParquetLimits;
import dev.weir.output.report.Tally;
import dev.weir.output.rerun.RetriedFailures;
import dev.weir.output.terminal.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.apache.commons.io.function.IOFunction;

/**
 * A Parquet file as a command's output. It cannot be read before it is complete, so its results are
 * always held back, even if there is no earlier file. It is drafted in the command's folder.
 */
final class ParquetOutput implements EarlierOutput {
  /** Results of more bytes than this take seconds to write. */
  private static final long MANY_BYTES = 50 << 20;

  private final Path file;
  private final ParquetColumns columns;
  private final RunState state;
  private final Tally tally;
  private final Terminal terminal;

  /**
   * Changes nothing yet.
   *
   * @throws InputException if the columns are past the limits, the file cannot be written, or
   *     failures are to be added to a file that Weir has not written
   */
  ParquetOutput(Outputs.Options options, RunState state, Tally tally, Terminal terminal) {
    file = requireNonNull(options.destination().file());
    columns = new ParquetColumns(options.columns(), options.changes());
    this.state = state;
    this.tally = tally;
    this.terminal = terminal;
    ParquetLimits.check(options.columns().type());
    if (Files.exists(file)) {
      OutputFile.open(file, terminal).close();
    }
    if (options.input() == Outputs.Input.FAILURES && !isEmpty()) {
      checkFormat();
    }
  }

  private void checkFormat() {
    try {
      new ParquetFile(file).checkOwn();
    } catch (IOException e) {
      throw new InputException(
          "a run of failures adds to %s, which is not Parquet as Weir writes it (%s); choose another --output"
              .formatted(file, e.getMessage()));
    }
  }

  @Override
  public Checkpoint restored() {
    return Checkpoint.of(state.outputs(), state.position());
  }

  @Override
  public void save(Supplier<Checkpoint> progress) {
    Checkpoint checkpoint = progress.get();
    state.save(checkpoint.outputs(), checkpoint.position());
  }

  @Override
  public boolean isEmpty() {
    return file.toFile().length() == 0 || rows() == 0;
  }

  @Override
  public long rows() {
    try {
      return new ParquetFile(file).rows();
    } catch (IOException otherFormat) {
      return EarlierFile.lines(file);
    }
  }

  /** Leaves a file with the expected columns and no rows. */
  void clear() {
    swap(draft -> new ParquetFile(draft).write(reader -> {}, columns));
  }

  @Override
  public void replace(HeldRecords records) {
    ParquetFile.Results results = results(records);
    swap(draft -> new ParquetFile(draft).write(results, columns));
  }

  @Override
  public void add(HeldRecords records, RetriedFailures retried) {
    checkFormat();
    ParquetFile.Results results = results(records);
    swap(draft -> new ParquetFile(file).merge(results, columns, retried, draft));
  }

  private ParquetFile.Results results(HeldRecords records) {
    if (records.results().toFile().length() > MANY_BYTES) {
      terminal.line("Writing " + file + ".");
    }
    return reader ->
        records.eachResult(
            json -> {
              ObjectNode result = (ObjectNode) Json.read(json);
              if (columns.changes()) {
                ObjectNode about = result.withObjectProperty("keep");
                about.remove(ParquetColumns.TIME_OF_CHANGE);
                String key = ParquetColumns.KEY_OF_CHANGE;
                about.put(key, Json.keyText(about.path(key)));
              }
              reader.accept(result);
            });
  }

  /** {@code writer} fills a draft, and counts the results with data that fits no column. */
  private void swap(IOFunction<Path, Long> writer) {
    FileSwap.replaceWhole(
        file, state.dir(), draft -> tally.add(Tally.MISFITS, writer.apply(draft)));
  }

  @Override
  public void close() {}
}

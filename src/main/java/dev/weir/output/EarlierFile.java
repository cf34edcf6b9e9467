package dev.weir.output;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.weir.event.Json;
import dev.weir.input.InputException;
import dev.weir.output.ResultSink.Checkpoint;
import dev.weir.output.file.FileSwap;
import dev.weir.output.file.HeldRecords;
import dev.weir.output.file.OutputFile;
import dev.weir.output.file.RunState;
import dev.weir.output.format.Columns;
import dev.weir.output.format.CsvFile;
import dev.weir.output.format.JsonLinesFile;
import dev.weir.output.format.MapFile;
import dev.weir.output.format.OutputFormat;
import dev.weir.output.format.ResultFile;
import dev.weir.output.report.Tally;
import dev.weir.output.rerun.RetriedFailures;
import dev.weir.output.terminal.Terminal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A text file with an earlier run's results. Its next content is drafted in the run's folder. */
final class EarlierFile implements EarlierOutput {
  private final Outputs.Options options;
  private final OutputFormat format;
  private final Path file;
  private final RunState state;
  private final Tally tally;
  private final Terminal terminal;
  private final ResultFile content;

  /**
   * Changes nothing yet.
   *
   * @throws InputException if the file cannot be written, or failures are to be added to a file
   *     that has another format
   */
  EarlierFile(Outputs.Options options, RunState state, Tally tally, Terminal terminal) {
    Destination.Text text = (Destination.Text) options.destination();
    this.options = options;
    this.format = text.format();
    this.file = requireNonNull(text.file());
    this.state = state;
    this.tally = tally;
    this.terminal = terminal;
    OutputFile.open(file, terminal).close();
    content =
        switch (format) {
          case JSONL -> new JsonLinesFile(file);
          case CSV, CSV_RAW -> new CsvFile(file);
          case MAP -> new MapFile(file);
          case PARQUET -> throw new IllegalArgumentException("Parquet is not text");
        };
    if (options.input() == Outputs.Input.FAILURES) {
      checkFormat();
    }
  }

  private void checkFormat() {
    try {
      content.rows();
    } catch (IOException e) {
      throw refusal(e);
    } catch (UncheckedIOException e) {
      throw refusal(requireNonNull(e.getCause()));
    }
  }

  private InputException refusal(IOException fault) {
    String cause = fault.getMessage();
    if (fault instanceof CharacterCodingException) {
      cause = "it is not UTF-8 text";
    } else if (fault instanceof JsonProcessingException) {
      cause = "its JSON is broken or cut short";
    }
    return new InputException(
        "a run of failures adds to %s, which is not %s as Weir writes it (%s); save it in that form, give the --format that it has, or choose another --output"
            .formatted(file, format, cause));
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

  /** A file that a spreadsheet has saved in another form has about one result a line. */
  @Override
  public long rows() {
    try {
      return content.rows();
    } catch (IOException | UncheckedIOException otherForm) {
      return lines(file);
    }
  }

  static long lines(Path file) {
    try (Stream<String> lines = Files.lines(file, ISO_8859_1)) {
      return lines.count();
    } catch (IOException | UncheckedIOException e) {
      return 0;
    }
  }

  @Override
  public void replace(HeldRecords records) {
    FileSwap.replace(file, state.dir(), draft -> write(records, options.columns(), draft));
  }

  @Override
  public void add(HeldRecords records, RetriedFailures retried) {
    checkFormat();
    FileSwap.replace(
        file,
        state.dir(),
        draft -> {
          Path added = Files.write(state.dir().resolve("added"), new byte[0]);
          write(records, content.columnsFor(options.columns()), added);
          try (OutputFile both = OutputFile.open(draft, terminal)) {
            content.merge(added, retried, both);
          }
        });
  }

  /** Writes the records as a run to an empty file would. */
  private void write(HeldRecords records, Columns columns, Path path) {
    Outputs.Options fresh = new Outputs.Options(format, columns, path, null);
    try (TextSink sink = new TextSink(fresh, OutputFile.open(path, terminal), tally, null)) {
      records.eachResult(json -> sink.result(json, true));
      records.eachFailure(json -> sink.failure(Json.read(json)));
      sink.finish();
      sink.tidy(state.dir());
    }
  }

  @Override
  public void close() {}
}

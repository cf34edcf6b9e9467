package dev.weir.output;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Json;
import dev.weir.input.InputException;
import dev.weir.output.file.FileSwap;
import dev.weir.output.file.OutputException;
import dev.weir.output.file.OutputFile;
import dev.weir.output.file.RunState;
import dev.weir.output.format.CsvFile;
import dev.weir.output.format.CsvLayout;
import dev.weir.output.format.Layout;
import dev.weir.output.format.MapLayout;
import dev.weir.output.format.OutputFormat;
import dev.weir.output.format.ScreenLayout;
import dev.weir.output.report.Tally;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes results as text, to a file or to standard output. */
final class TextSink implements ResultSink {
  private final OutputFile file;
  private final Outputs.Options options;
  private final Tally tally;
  private final Layout layout;
  private final @Nullable RunState state;
  private final Checkpoint restored;

  /**
   * Cuts the file back to the checkpoint of the run that {@code state} resumes. In a new run, the
   * file keeps its content until a result has a value.
   */
  TextSink(Outputs.Options options, OutputFile file, Tally tally, @Nullable RunState state) {
    this.file = file;
    this.options = options;
    this.tally = tally;
    this.state = state;
    restored =
        state == null
            ? new Checkpoint(Json.object(), Json.object())
            : Checkpoint.of(state.outputs(), state.position());
    try {
      long length = restored.outputs().path("resultBytes").asLong();
      if (length == 0) {
        file.hold();
        if (options.changes()) {
          // An earlier run's changes must not pass for this one's, even if this one finds none.
          file.release();
        }
      } else {
        file.truncate(length);
      }
      layout = layout();
    } catch (InputException | OutputException e) {
      file.close();
      throw e;
    }
  }

  private Layout layout() {
    if (options.destination() instanceof Destination.Screen screen) {
      return new ScreenLayout(file, options.columns(), screen.width());
    }
    Destination.Text text = (Destination.Text) options.destination();
    return switch (text.format()) {
      case JSONL -> file::line;
      case CSV, CSV_RAW ->
          new CsvLayout(
              file,
              text.format(),
              options.columns(),
              options.input() == Outputs.Input.PIPE,
              restored.outputs(),
              tally);
      case MAP -> new MapLayout(file, text.file(), tally);
      case PARQUET -> throw new IllegalArgumentException("Parquet is not text");
    };
  }

  @Override
  public Checkpoint restored() {
    return restored;
  }

  @Override
  public void result(byte[] json, boolean matched) {
    if (matched) {
      file.release();
    }
    layout.result(json);
  }

  @Override
  public void failure(JsonNode failure) {
    layout.failure(failure);
  }

  @Override
  public void flush() {
    file.flush();
  }

  @Override
  public boolean isWaiting() {
    return file.isHeld() || layout.isWaiting();
  }

  @Override
  public void save(Supplier<Checkpoint> progress) {
    file.sync();
    if (state != null) {
      Checkpoint checkpoint = progress.get();
      checkpoint.outputs().put("resultBytes", file.isHeld() ? 0 : file.length());
      layout.remember(checkpoint.outputs());
      state.save(checkpoint.outputs(), checkpoint.position());
    }
  }

  @Override
  public void finish() {
    layout.finish();
    file.sync();
    if (file.isHeld()) {
      file.terminal()
          .line("Nothing was found, so " + options.name() + " still holds what it held before.");
    }
  }

  /** Gives a CSV file the columns that its header could not foresee. */
  @Override
  public void tidy(Path scratchFolder) {
    Path path = options.destination().file();
    long misfits = tally.count(Tally.MISFITS);
    if (misfits > 0 && path != null && file.isFile() && !file.isHeld()) {
      boolean raw = ((Destination.Text) options.destination()).format() == OutputFormat.CSV_RAW;
      FileSwap.replace(
          path,
          scratchFolder,
          draft -> {
            try (OutputFile wider = OutputFile.open(draft, file.terminal())) {
              tally.add(Tally.MISFITS, new CsvFile(path).widen(wider, raw) - misfits);
            }
          });
    }
  }

  @Override
  public void close() {
    file.close();
  }
}

package dev.weir.cli.output;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.cli.input.InputException;
import dev.weir.event.Json;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes results as text, to a file or to standard output. */
final class TextSink implements ResultSink {
  private final OutputFile file;
  private final Layout layout;
  private final @Nullable RunState state;
  private final Checkpoint restored;

  /**
   * Cuts the file back to the checkpoint of the run that {@code state} resumes. In a new run, the
   * file keeps its content until a result has a value.
   */
  TextSink(Outputs.Options options, OutputFile file, Tally tally, @Nullable RunState state) {
    this.file = file;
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
      layout = layout(options, tally);
    } catch (InputException | OutputException e) {
      file.close();
      throw e;
    }
  }

  private Layout layout(Outputs.Options options, Tally tally) {
    if (options.destination() instanceof Destination.Screen screen) {
      return new ScreenLayout(file, options.columns(), screen.width());
    }
    Destination.Text text = (Destination.Text) options.destination();
    return switch (text.format()) {
      case JSONL -> file::line;
      case CSV, CSV_RAW ->
          new CsvLayout(file, text.format(), options.columns(), restored.outputs(), tally);
      case MAP -> new MapLayout(file, text.file(), tally);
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
  public boolean finish() {
    layout.finish();
    file.sync();
    return !file.isHeld();
  }

  @Override
  public void close() {
    file.close();
  }
}

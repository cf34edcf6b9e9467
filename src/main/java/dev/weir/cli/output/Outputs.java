package dev.weir.cli.output;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.cli.input.InputException;
import dev.weir.event.Json;
import dev.weir.event.UserObject;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Where the records of {@code run} and {@code tail} go. One thread at a time uses it. Records are
 * buffered until {@link #flush}; any write may throw {@link OutputException}.
 */
public final class Outputs implements AutoCloseable {
  private static final int FAILURES_SHOWN = 20;

  /** What to write and where. Without {@code output}, results go to standard output. */
  public record Options(
      OutputFormat format, Columns columns, @Nullable Path output, @Nullable Path failures) {
    /** What must be the same for a later run to add to these files. */
    private String shape() {
      return format
          + " "
          + (format == OutputFormat.CSV ? columns.header() : "")
          + " "
          + (failures == null ? "" : failures.toAbsolutePath().normalize());
    }
  }

  private final Options options;
  private final Terminal terminal;
  private final @Nullable RunState state;
  private final Tally tally = new Tally();
  private final OutputFile results;
  private final @Nullable OutputFile failures;
  private final Layout layout;
  private long failuresSeen;
  private boolean finished;

  /** Writes standard output through its descriptor, since {@code System.out} hides errors. */
  public Outputs(Options options, Terminal terminal, @Nullable RunState state) {
    this(options, new FileOutputStream(FileDescriptor.out), terminal, state);
  }

  /**
   * Empties the files or, if {@code state} resumes a run, cuts them back to its checkpoint. An
   * earlier run's results stay until a new one has a value.
   *
   * @throws InputException if a file cannot be written, or does not fit the checkpoint
   */
  public Outputs(
      Options options, OutputStream stdout, Terminal terminal, @Nullable RunState state) {
    this.options = options;
    this.terminal = terminal;
    this.state = state;
    JsonNode saved = state == null ? Json.object() : state.outputs();
    if (saved.has("shape") && !saved.path("shape").asText().equals(options.shape())) {
      throw new InputException(
          "the interrupted run had another --format, --failures or set of columns; give the same, or use --restart");
    }
    tally.restore(saved.path("tally"));
    Path output = options.output();
    failures = options.failures() == null ? null : OutputFile.open(options.failures(), terminal);
    OutputFile opened = null;
    try {
      opened =
          output == null
              ? new OutputFile(
                  CloseShieldOutputStream.wrap(stdout), "standard output", false, terminal)
              : OutputFile.open(output, terminal);
      results = opened;
      refuseSameFile();
      if (saved.path("resultBytes").asLong() == 0) {
        results.hold();
      } else {
        results.truncate(saved.path("resultBytes").asLong());
      }
      if (failures != null) {
        failures.truncate(saved.path("failureBytes").asLong());
      }
      layout =
          switch (options.format()) {
            case JSONL -> results::line;
            case CSV -> new CsvLayout(results, options.columns(), tally);
            case MAP -> new MapLayout(results, output, tally);
          };
      if (state != null && !state.resumed()) {
        save(state, Json.object());
      }
    } catch (InputException | OutputException e) {
      Stream.of(opened, failures).filter(Objects::nonNull).forEach(OutputFile::close);
      throw e;
    }
  }

  private void refuseSameFile() {
    Path output = options.output();
    try {
      if (output != null
          && options.failures() != null
          && results.isFile()
          && Files.isSameFile(output, options.failures())) {
        throw new InputException(
            "--output and --failures both name " + output + "; give each its own file");
      }
    } catch (IOException e) {
      throw InputException.of(String.valueOf(output), e);
    }
  }

  /** The counts, those of the run that this one resumes included. */
  public Tally tally() {
    return tally;
  }

  public void result(byte[] json) {
    if (tally.result(json, Objects.requireNonNullElse(options.columns().fields(), List.of()))) {
      results.release();
    }
    layout.result(json);
  }

  public void failure(byte[] json) {
    JsonNode failure = Json.read(json);
    tally.failure(failure);
    layout.failure(failure);
    if (failures != null) {
      failures.line(json);
    }
    if (++failuresSeen <= FAILURES_SHOWN) {
      String message = failure.path("message").asText("");
      terminal.line(
          "failed: "
              + UserObject.shorten(subject(failure))
              + ": "
              + (message.length() > 1000 ? UserObject.shorten(message) : message)
              + " ("
              + failure.path("reason").asText()
              + ")");
    } else if (failuresSeen == FAILURES_SHOWN + 1) {
      terminal.line(
          "Further failures are only counted; "
              + (failures == null
                  ? "--failures FILE would keep them all."
                  : options.failures() + " has them all."));
    }
  }

  /** The page that a record is about or, for an event that named none, its id. */
  static String subject(JsonNode record) {
    String url = record.path("url").asText("");
    return url.isEmpty() ? record.path("id").asText("") : url;
  }

  /** Counts a closing record, which is not written. */
  public void done(byte[] json) {
    tally.done(Json.read(json));
  }

  public void flush() {
    if (failures != null) {
      failures.flush();
    }
    results.flush();
  }

  /**
   * Makes all records so far durable, then notes that a resumed run goes on from {@code position}.
   * Without a run state it only flushes.
   *
   * @return false if it has noted nothing, as what precedes the first result is not in the file yet
   */
  public boolean checkpoint(ObjectNode position) {
    if (finished) {
      throw new IllegalStateException("a finished output takes no checkpoint");
    }
    if (state == null || results.isHeld()) {
      flush();
      return state == null;
    }
    save(state, position);
    return true;
  }

  private void save(RunState run, ObjectNode position) {
    sync();
    ObjectNode saved =
        Json.object()
            .put("shape", options.shape())
            .put("resultBytes", results.isHeld() ? 0 : results.length())
            .put("failureBytes", failures == null ? 0 : failures.length());
    run.save(saved.set("tally", tally.toJson()), position);
  }

  /**
   * Ends the format and makes the files durable. An interrupted run may call this after its last
   * checkpoint, to leave a valid map: resuming cuts the brace off again.
   */
  public void finish() {
    if (!finished) {
      finished = true;
      layout.finish();
      sync();
      terminal.wipe();
      if (results.isHeld()) {
        terminal.line(
            "Nothing was found, so " + options.output() + " still holds what it held before.");
      }
    }
  }

  private void sync() {
    if (failures != null) {
      failures.sync();
    }
    results.sync();
  }

  /** Flushes and closes the files. Standard output stays open. */
  @Override
  public void close() {
    try (results) {
      if (failures != null) {
        failures.close();
      }
    }
  }
}

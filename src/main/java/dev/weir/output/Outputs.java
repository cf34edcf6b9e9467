package dev.weir.output;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.input.InputException;
import dev.weir.output.database.DatabaseException;
import dev.weir.output.file.RunState;
import dev.weir.output.format.ChangeRows;
import dev.weir.output.format.Columns;
import dev.weir.output.format.OutputFormat;
import dev.weir.output.report.Tally;
import dev.weir.output.rerun.RetriedFailures;
import dev.weir.output.terminal.Terminal;
import dev.weir.stage.job.outgoing.OutgoingRecord.Channel;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the records of {@code run}, {@code tail} and {@code try} go. One thread at a time uses it.
 * Text is buffered until {@link #flush}, and a database's rows until {@link #checkpoint}. Any write
 * may throw {@code OutputException} or {@link DatabaseException}.
 */
public final class Outputs implements AutoCloseable {
  /** What is known of a run's input before it starts. */
  public enum Input {
    EVENTS,
    /** It has failure records, so the run adds to its output. */
    FAILURES,
    /** A pipe may bring anything. */
    PIPE
  }

  /** What to write and where. With {@code changes}, those are written, and results only counted. */
  public record Options(
      Destination destination,
      Columns columns,
      @Nullable Path failures,
      boolean changes,
      Input input) {
    /** For results. */
    public Options(Destination destination, Columns columns, @Nullable Path failures) {
      this(destination, columns, failures, false, Input.EVENTS);
    }

    /** For results that have these columns, or for their {@code changes}. */
    public static Options of(
        Destination destination, Columns columns, @Nullable Path failures, boolean changes) {
      Columns written = changes ? ChangeRows.columns(columns) : columns;
      return new Options(destination, written, failures, changes, Input.EVENTS);
    }

    /** For text. Without {@code output}, results go to standard output. */
    public Options(
        OutputFormat format, Columns columns, @Nullable Path output, @Nullable Path failures) {
      this(new Destination.Text(format, output), columns, failures);
    }

    public Options reading(Input known) {
      return new Options(destination, columns, failures, changes, known);
    }

    /** What must be the same for a later run to add to these outputs. */
    private String shape() {
      String results =
          destination instanceof Destination.Text text
              ? text.format() + " " + (text.format().isCsv() ? columns.header() : "")
              : destination instanceof Destination.Parquet ? "parquet" : "table";
      return (changes ? "changes " : "") + results + " " + FailureLog.name(failures);
    }

    /** What messages call the place where results go. */
    public String name() {
      return destination instanceof Destination.Database database
          ? database.target().name()
          : String.valueOf(destination.file());
    }
  }

  private final Options options;
  private final Terminal terminal;
  private final Tally tally = new Tally();
  private final FailureLog failures;
  private final ResultSink results;
  private final RetriedFailures retried = new RetriedFailures();
  private final @Nullable RunState state;
  private boolean finished;

  /**
   * Starts the outputs afresh, or takes them back to the checkpoint that this command goes on from.
   * An earlier run's results stay until this run ends or, without a {@code state}, until a new
   * result has a value.
   *
   * @throws InputException if an output cannot be written, or does not fit the checkpoint
   */
  public Outputs(
      Options options, OutputStream stdout, Terminal terminal, @Nullable RunState state) {
    this.options = options;
    this.state = state;
    this.terminal = terminal;
    if (state != null
        && state.resumed()
        && !state.outputs().path("shape").asText().equals(options.shape())) {
      throw new InputException(
          "the interrupted run had another --format, --failures or set of columns; give the same, or use --restart");
    }
    if (options.input() == Input.PIPE) {
      FailureLog.spareReaders(options.failures());
    }
    failures = new FailureLog(options.failures(), terminal);
    ResultSink opened = null;
    try {
      failures.refuseSameFile(options.destination().file());
      opened = new SinkChoice(options, state, tally, retried, terminal).open(stdout);
      results = opened;
      restore();
    } catch (RuntimeException e) {
      failures.close();
      if (opened != null) {
        opened.close();
      }
      throw e;
    }
  }

  private void restore() {
    JsonNode saved = results.restored().outputs();
    if (state == null && !saved.isEmpty()) {
      // A tail goes on from its table's checkpoint, but counts only what it reads itself.
      failures.restoreOrAppend(saved);
      return;
    }
    tally.restore(saved.path("tally"));
    failures.restore(saved);
    if (state != null && !state.resumed()) {
      save(Json.object());
    }
  }

  /**
   * For a tail whose database has failed: connects again, and takes the failures and the counts
   * back to what the database has committed. The caller reads on from the new {@link #position}.
   */
  public void reconnect() {
    ((DatabaseSink) results).reconnect();
    JsonNode saved = results.restored().outputs();
    failures.flush();
    failures.restoreOrAppend(saved);
    tally.clear();
    tally.restore(saved.path("tally"));
  }

  /** The position in the checkpoint that this command goes on from; empty after a fresh start. */
  public ObjectNode position() {
    return results.restored().position().deepCopy();
  }

  /** The counts, those of the run that this one resumes included. */
  public Tally tally() {
    return tally;
  }

  /** The failures that the input tries again. Tell it of each before the run ends. */
  public RetriedFailures retried() {
    return retried;
  }

  /** Takes a record of any topic, and ignores those of the internal ones. */
  public void accept(Channel channel, byte[] json) {
    switch (channel) {
      case RESULTS -> result(json);
      case FAILURES -> failure(json);
      case DONE -> done(json);
      case CHANGES -> change(json);
      case FRONTIER, CRAWL, URLS, STATUS, JOBS, ROWS, COPIES, ACTIVITY -> {}
    }
  }

  public void result(byte[] json) {
    List<String> declared = requireNonNullElse(options.columns().fields(), List.of());
    boolean matched = tally.result(json, declared);
    if (!options.changes()) {
      results.result(json, matched);
    }
  }

  void change(byte[] json) {
    JsonNode change = Json.read(json);
    tally.change(change);
    boolean lines =
        options.destination() instanceof Destination.Text text
            && text.format() == OutputFormat.JSONL;
    results.result(lines ? json : ChangeRows.row(change), true);
  }

  public void failure(byte[] json) {
    JsonNode failure = Json.read(json);
    tally.failure(failure);
    results.failure(failure);
    failures.add(json, failure);
  }

  /** Counts a closing record, which is not written. */
  void done(byte[] json) {
    JsonNode done = Json.read(json);
    tally.done(done);
    results.done(done);
  }

  public void flush() {
    failures.flush();
    results.flush();
  }

  /** Whether so many rows wait in memory that the caller should take a checkpoint now. */
  public boolean needsCheckpoint() {
    return results.isFull();
  }

  /**
   * Makes all records so far durable, and notes that a later command goes on from {@code position}.
   * Text without a run state has nowhere to note that.
   *
   * @return false if it has noted nothing, as what precedes the first result is not written yet
   */
  public boolean checkpoint(ObjectNode position) {
    if (finished) {
      throw new IllegalStateException("a finished output takes no checkpoint");
    }
    if (results.isWaiting()) {
      flush();
      return false;
    }
    save(position);
    return true;
  }

  private void save(ObjectNode position) {
    ObjectNode saved = Json.object().put("shape", options.shape());
    failures.remember(saved);
    results.save(() -> new ResultSink.Checkpoint(saved.set("tally", tally.toJson()), position));
  }

  /**
   * Ends the format and makes the files durable. Results that were held back now replace the
   * earlier ones or are added to them. A database needs a last {@link #checkpoint} before this.
   */
  public void finish() {
    end(results::finish);
  }

  /** In place of {@link #finish}, for a run that may be resumed. It leaves a valid map. */
  public void pause() {
    end(results::pause);
  }

  /** As {@link #finish}, for a run that was stopped for good before the end of its input. */
  public void abandon() {
    tally.add(Tally.CUT_JOBS, 1);
    finish();
  }

  private void end(Runnable action) {
    if (!finished) {
      finished = true;
      failures.sync();
      action.run();
      terminal.wipe();
    }
  }

  /** Comes last in a run, once its checkpoint is gone and while its folder is still there. */
  public void tidy() {
    if (state != null) {
      results.tidy(state.dir());
      if (!(results instanceof HeldSink) && !retried.any()) {
        state.partial().delete();
      }
    }
  }

  /** Flushes and closes the outputs. Standard output stays open. */
  @Override
  public void close() {
    try (results) {
      failures.close();
    }
  }
}

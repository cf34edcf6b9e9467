package dev.weir.output;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Json;
import dev.weir.output.database.ResultField;
import dev.weir.output.file.HeldRecords;
import dev.weir.output.file.OutputFile;
import dev.weir.output.file.RunState;
import dev.weir.output.report.Tally;
import dev.weir.output.rerun.RetriedFailures;
import dev.weir.output.rerun.RetryMerge;
import dev.weir.output.terminal.Terminal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/**
 * Takes the records of a run whose output holds an earlier run's results. They wait in the run's
 * folder, because only its end shows what should happen to the earlier ones:
 *
 * <ul>
 *   <li>A run that tried failures again adds to them.
 *   <li>A run that found nothing, or that failures cut to under half of them, leaves them. Its own
 *       results are set aside as a <em>partial</em> run.
 *   <li>Any other run replaces them.
 * </ul>
 *
 * <p>A run that tries the failures of a partial run again continues that one. The two are judged as
 * one run, so today's results are never added to yesterday's.
 *
 * <p>The records for a Parquet file always wait here, because that file is written in one go.
 */
final class HeldSink implements ResultSink {
  private static final String RESULT_BYTES = "heldResultBytes";
  private static final String FAILURE_BYTES = "heldFailureBytes";

  private final EarlierOutput earlier;
  private final Outputs.Options options;
  private final Tally tally;
  private final RetriedFailures retried;
  private final Terminal terminal;
  private final HeldRecords held;
  private final HeldRecords partial;
  private final OutputFile results;
  private final OutputFile failures;

  HeldSink(
      EarlierOutput earlier,
      Outputs.Options options,
      RunState state,
      Tally tally,
      RetriedFailures retried,
      Terminal terminal) {
    this.earlier = earlier;
    this.options = options;
    this.tally = tally;
    this.retried = retried;
    this.terminal = terminal;
    held = new HeldRecords(state.dir().resolve("held"));
    partial = state.partial();
    held.create();
    results = open(held.results(), RESULT_BYTES);
    failures = open(held.failures(), FAILURE_BYTES);
    if (!earlier.isEmpty()) {
      terminal.line(
          "%s has earlier results, and changes only when this run ends. The new ones grow in %s."
              .formatted(options.name(), held.results()));
    }
  }

  private OutputFile open(Path path, String length) {
    OutputFile file = OutputFile.open(path, terminal);
    file.truncate(earlier.restored().outputs().path(length).asLong());
    return file;
  }

  /** Whether a checkpoint with these outputs is one of this class. */
  static boolean wrote(JsonNode outputs) {
    return outputs.has(RESULT_BYTES);
  }

  @Override
  public Checkpoint restored() {
    return earlier.restored();
  }

  @Override
  public void result(byte[] json, boolean matched) {
    results.line(json);
  }

  @Override
  public void failure(JsonNode failure) {
    failures.line(Json.bytes(failure));
  }

  @Override
  public void flush() {
    results.flush();
    failures.flush();
  }

  @Override
  public void save(Supplier<Checkpoint> progress) {
    results.sync();
    failures.sync();
    earlier.save(
        () -> {
          Checkpoint now = progress.get();
          now.outputs().put(RESULT_BYTES, results.length()).put(FAILURE_BYTES, failures.length());
          return now;
        });
  }

  @Override
  public void pause() {
    terminal.line(
        (earlier.isEmpty()
                ? "%s is written when the run ends. The results so far are in %s."
                : "%s still holds what it held before. The new results so far are in %s.")
            .formatted(options.name(), held.results()));
  }

  @Override
  public void finish() {
    flush();
    if (earlier.isEmpty()) {
      earlier.replace(held);
      if (!retried.any()) {
        partial.delete();
      }
    } else if (continuesPartial()) {
      Tally both = takeUpPartial();
      replaceOrLeave(both, both.failures() > 0);
    } else if (retried.any()) {
      earlier.add(held, retried);
    } else if (options.changes()) {
      earlier.replace(held);
    } else {
      replaceOrLeave(tally, tally.count(Tally.CUT_JOBS) > 0);
    }
  }

  private boolean continuesPartial() {
    AtomicBoolean shared = new AtomicBoolean();
    if (retried.any() && !options.changes() && partial.exists()) {
      partial.eachFailure(json -> shared.compareAndSet(false, retried.includes(Json.read(json))));
    }
    return shared.get();
  }

  /** Adds the partial run's results, and its failures that are still open. Counts both runs. */
  private Tally takeUpPartial() {
    RetryMerge merge = new RetryMerge(retried);
    held.eachResult(json -> merge.noteFresh(RetryMerge.row(Json.read(json))));
    partial.eachResult(json -> merge.noteEarlier(RetryMerge.row(Json.read(json))));
    partial.eachResult(
        json -> {
          Map<ResultField, JsonNode> row = RetryMerge.row(Json.read(json));
          if (!merge.isOutdated(row) && !merge.isInBoth(row)) {
            results.line(json);
          }
        });
    partial.eachFailure(
        json -> {
          if (!retried.includes(Json.read(json))) {
            failures.line(json);
          }
        });
    results.sync();
    failures.sync();
    Tally both = new Tally();
    held.eachResult(json -> both.result(json, List.of()));
    held.eachFailure(json -> both.failure(Json.read(json)));
    return both;
  }

  /** {@code cut} says that one failure may stand for many results, as that of a list does. */
  private void replaceOrLeave(Tally run, boolean cut) {
    boolean found = run.count(Tally.MATCHED) > 0;
    boolean failed = cut || run.failures() > run.results();
    if (found && !(failed && 2 * run.results() < earlier.rows())) {
      earlier.replace(held);
      partial.delete();
      return;
    }
    if (found || run.failures() > 0) {
      held.moveTo(partial);
    }
    terminal.line(
        found
            ? ("The run gave under half as many results as %s has, so that still holds what it held"
                    + " before. The new ones are in %s, and --retry, or a run of the failures, completes them.")
                .formatted(options.name(), partial.results())
            : "Nothing was found, so " + options.name() + " still holds what it held before.");
  }

  @Override
  public void close() {
    try (earlier;
        results) {
      failures.close();
    }
  }
}

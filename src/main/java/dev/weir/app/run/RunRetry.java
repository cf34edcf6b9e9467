package dev.weir.app.run;

import dev.weir.app.engine.Instance;
import dev.weir.event.Control;
import dev.weir.event.Flag;
import dev.weir.event.Json;
import dev.weir.input.InputException;
import dev.weir.kafka.client.Receiver;
import dev.weir.kafka.client.Sender;
import dev.weir.kafka.client.WatchTopics;
import dev.weir.output.Outputs;
import dev.weir.output.file.KeyCounts;
import dev.weir.output.file.RunState;
import dev.weir.output.report.Tally;
import dev.weir.output.rerun.RetriedFailures;
import dev.weir.stage.batch.BatchKeys;
import dev.weir.stage.batch.Batches;
import dev.weir.stage.job.BatchCommand;
import dev.weir.stage.job.WatchCommand;
import dev.weir.stage.job.outgoing.OutgoingRecord.Channel;
import dev.weir.stage.job.progress.Batching;
import dev.weir.stage.store.JobKeys;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Lets one run retry the failures of another. A run's events are one batch, so a retry is the same
 * as in a service, once the crawl stage has its entries back. They wait in a {@link RetryFile}
 * beside the output.
 */
final class RunRetry {
  private static final byte[] JOB_KEYS = new JobKeys(new byte[0]).prefix();

  private final RunPlan plan;
  private final RunState state;

  /** Beside the output. */
  private final RetryFile published;

  /** What this run retries. It is a copy, since a resumed run may already have published anew. */
  private final RetryFile taken;

  private final RetryFile draft;
  private final RetryFile.@Nullable Head earlier;

  /** Any run to an output makes the retry of an earlier one wrong, and so deletes its file. */
  RunRetry(RunPlan plan, RunState state, boolean retries) throws IOException {
    this.plan = plan;
    this.state = state;
    published = new RetryFile(state.sibling("-retry"));
    taken = new RetryFile(state.dir().resolve("retried"));
    draft = new RetryFile(state.dir().resolve("retry"));
    if (retries && !state.resumed()) {
      check();
      Files.copy(published.path(), taken.path());
      try (FileChannel copy = FileChannel.open(taken.path(), StandardOpenOption.WRITE)) {
        copy.force(true);
      }
    }
    earlier = retries ? taken.head() : null;
  }

  private void check() {
    String output = plan.outputs().name();
    InputException.require(
        Files.exists(published.path()),
        "nothing to retry: no finished run to %s has left failures in %s; leave out --retry for a new run"
            .formatted(output, published.path().getFileName()));
    RetryFile.Head head = published.head();
    InputException.require(
        head.fingerprint().equals(plan.fingerprint()),
        "the input or the query has changed since the last run to %s; give those of that run, or leave out --retry"
            .formatted(output));
    InputException.require(
        head.hadOutput() == hasOutput(),
        "%s is no longer as the run left it; put it back, or leave out --retry for a new run"
            .formatted(output));
    InputException.require(
        hasSites() || !head.hadSites(),
        "the run that wrote %s had a sites file, whose logins and headers its pages may need; give %s again"
            .formatted(output, Flag.SITES));
    published.read(parts -> parts.forEach(part -> {}));
  }

  private boolean hasSites() {
    return plan.setup().settings().network().sites() != null;
  }

  private boolean hasOutput() {
    Path file = plan.outputs().destination().file();
    return file != null && file.toFile().length() > 0;
  }

  boolean isRetrying() {
    return earlier != null;
  }

  /** A pipe cannot be given again, and the retry of a watch is its next round. */
  Batching batching() {
    return plan.inputs().hasPipe() || plan.watch() != null
        ? Batching.NONE
        : new Batching(Batching.Scope.RUN, earlier == null ? 0 : earlier.nextPosition());
  }

  /** Call it once the outputs are open. */
  void begin(RetriedFailures retried) throws IOException {
    if (earlier == null) {
      Files.deleteIfExists(published.path());
    } else {
      eachFailure(part -> retried.addForExactRetry(Json.read(part.value())));
    }
  }

  /** Sends the entries, and then asks for the retry. */
  void sendTo(Instance instance, Sender sender) {
    taken.read(
        parts ->
            new WatchTopics(instance.cluster(), instance.names())
                .restore(
                    parts
                        .filter(part -> part.key() != null)
                        .map(
                            part ->
                                new WatchCommand.Saved(
                                    Objects.requireNonNull(part.key()), part.value()))
                        .iterator(),
                    BatchCommand.Restore::new));
    sender.send(Control.of(Control.Verb.RETRY, Batching.RUN).toJson());
  }

  /** Gives the outputs the earlier failures that no retry can take up, as they are still open. */
  void carryOver(Outputs outputs) throws IOException {
    eachFailure(
        part -> {
          if (!part.retryable()) {
            outputs.failure(part.value());
          }
        });
    // Adding the results twice, after a crash or a restart, must not double them.
    Path adding = state.dir().resolve("adding");
    if (earlier != null && state.mode() != RunState.Mode.RESTART && !Files.exists(adding)) {
      Files.write(adding, new byte[0], StandardOpenOption.CREATE, StandardOpenOption.SYNC);
      outputs.retried().repeatNoResult();
    }
  }

  private void eachFailure(Consumer<RetryFile.Part> reader) {
    if (earlier != null) {
      taken.read(parts -> parts.filter(part -> part.key() == null).forEach(reader));
    }
  }

  /**
   * Adds the earlier runs' results, so that the checks judge the whole output. Returns a line for
   * the summary if those leave it incomplete.
   */
  List<String> countEarlier(Tally tally) {
    if (earlier == null) {
      return List.of();
    }
    tally.restoreResults(earlier.tally());
    Tally before = new Tally();
    before.restoreResults(earlier.tally());
    return before.isComplete()
        ? List.of()
        : List.of("The earlier results have problems or were cut short, which no retry mends.");
  }

  /** For a run whose events are answered and whose outputs are finished. */
  void save(Instance instance, Tally tally) throws IOException {
    if (tally.failures() == 0 || batching().scope() == Batching.Scope.NONE) {
      Files.deleteIfExists(published.path());
      return;
    }
    long next = batching().firstPosition() + instance.engine().inputEnd();
    draft.write(
        new RetryFile.Head(plan.fingerprint(), next, hasOutput(), hasSites(), tally.toJson()),
        out -> export(instance, out));
    Files.move(draft.path(), published.path(), StandardCopyOption.ATOMIC_MOVE);
  }

  private void export(Instance instance, Consumer<RetryFile.Part> out) {
    KeyCounts retryable = new KeyCounts();
    for (byte[] prefix : List.of(new byte[] {BatchKeys.FIRST}, JOB_KEYS)) {
      instance
          .engine()
          .scanCrawlTable(
              prefix,
              (key, value) -> {
                out.accept(new RetryFile.Part(key, value, false));
                Batches.failuresIn(key, value).forEach(retryable::increment);
              });
    }
    try (Receiver failures =
        new Receiver(instance.cluster(), instance.names(), List.of(Channel.FAILURES))) {
      failures.drain(
          (channel, json) ->
              out.accept(
                  new RetryFile.Part(
                      null, json, retryable.contains(Json.read(json).path("failureId").asText()))));
    }
    eachFailure(
        part -> {
          if (!part.retryable()) {
            out.accept(part);
          }
        });
  }
}

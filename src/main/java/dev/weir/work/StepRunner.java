package dev.weir.work;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.crawl.TaskOutput;
import dev.weir.event.Fault;
import dev.weir.event.Reason;
import dev.weir.event.Result;
import dev.weir.fetch.Cookies;
import dev.weir.job.Limits;
import dev.weir.job.StepRun;
import dev.weir.step.Steps;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;

/** Runs plug-in steps on threads of their own, where they may block. */
final class StepRunner implements AutoCloseable {
  /** How many results of one queue are in memory at once. */
  static final int WINDOW = 32;

  private static final int THREADS = 16;

  private final Steps steps;
  private final Suspects suspects;
  private final Limits limits;
  private final ExecutorService pool = Threads.pool("step", THREADS);

  StepRunner(Steps steps, Suspects suspects, Limits limits) {
    this.steps = steps;
    this.suspects = suspects;
    this.limits = limits;
  }

  void submit(Ticket ticket, StepRun run) {
    pool.execute(
        () -> {
          if (!ticket.dropped()) {
            run(ticket, run);
          }
        });
  }

  private void run(Ticket ticket, StepRun run) {
    TaskOutput output = new TaskOutput(run, Cookies.NONE, limits);
    Result result = run.result();
    try (Suspects.Watch watch = suspects.watch(run, Suspects.STEP_TRIES)) {
      watch.running();
      JsonNode value = steps.apply(run.job().steps(), result.id(), result.value());
      output.result(result.with(value, result.problems()), run::retry);
    } catch (Fault fault) {
      output.failure(run.failure(Reason.STEP_ERROR, fault.getMessage(), 0, 1));
    }
    // A step may leave its thread interrupted, and its answer still has to be posted.
    Thread.interrupted();
    try {
      ticket.outbox.put(ticket, output.end(), null);
    } catch (CancellationException e) {
      // Shutting down; the task is still stored.
    }
  }

  @Override
  public void close() {
    pool.shutdownNow();
  }
}

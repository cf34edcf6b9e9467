package dev.weir.work;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.crawl.Batch;
import dev.weir.crawl.TaskOutput;
import dev.weir.event.Fault;
import dev.weir.event.Reason;
import dev.weir.event.Result;
import dev.weir.event.Units;
import dev.weir.fetch.Cookies;
import dev.weir.job.DamagedTask;
import dev.weir.job.Limits;
import dev.weir.job.StepRun;
import dev.weir.step.Steps;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Runs plug-in steps on threads of their own, where they may block, under a time limit. */
final class StepRunner implements AutoCloseable {
  /** How many results of one queue are in memory at once. */
  static final int WINDOW = 32;

  private static final int THREADS = 16;

  /** Java cannot end a thread, so only a restart frees those of steps that ignore an interrupt. */
  private static final int MOST_HUNG = 256;

  private final Steps steps;
  private final Duration timeout;
  private final Suspects suspects;
  private final Limits limits;
  private final Threads threads;
  private final ScheduledExecutorService timer;
  private final ThreadPoolExecutor pool;
  private int hung;

  StepRunner(
      WorkSettings settings,
      Suspects suspects,
      Limits limits,
      Threads threads,
      ScheduledExecutorService timer) {
    steps = settings.steps();
    timeout = settings.stepTimeout();
    this.suspects = suspects;
    this.limits = limits;
    this.threads = threads;
    this.timer = timer;
    pool = threads.pool("step", THREADS);
  }

  void submit(Ticket ticket) {
    pool.execute(
        () -> {
          if (!ticket.dropped()) {
            run(ticket, (StepRun) ticket.stored);
          }
        });
  }

  private void run(Ticket ticket, StepRun run) {
    Batch batch;
    try {
      batch = apply(ticket, run);
    } catch (Fault fault) {
      batch = failure(run, fault.getMessage());
    } catch (Throwable e) {
      batch = TaskOutput.damaged(DamagedTask.of(run, e), limits);
    }
    // A step may leave its thread interrupted, and its answer still has to be posted.
    Thread.interrupted();
    try {
      // If the time limit has ended the task, the stream thread ignores this.
      ticket.outbox.put(ticket, batch, null);
    } catch (CancellationException e) {
      // Shutting down; the task is still stored.
    }
  }

  private Batch apply(Ticket ticket, StepRun run) {
    Result result = run.result();
    JsonNode value;
    try (Suspects.Watch watch = suspects.watch(run, Suspects.STEP_TRIES)) {
      TimeLimit limit = new TimeLimit(ticket, run, watch);
      Future<?> alarm =
          timer.schedule(threads.watched(limit::expire), timeout.toNanos(), TimeUnit.NANOSECONDS);
      try {
        watch.running();
        value = steps.apply(run.job().steps(), result.id(), result.value());
      } finally {
        alarm.cancel(false);
        limit.end();
      }
    }
    TaskOutput output = new TaskOutput(run, Cookies.NONE, limits);
    output.result(result.with(value, result.problems()), run::retry);
    return output.end();
  }

  private Batch failure(StepRun run, String message) {
    TaskOutput output = new TaskOutput(run, Cookies.NONE, limits);
    output.failure(run.failure(Reason.STEP_ERROR, message, 0, 1));
    return output.end();
  }

  /** A thread whose step has run out of time is replaced until that step returns. */
  private synchronized void countHung(int change) {
    hung += change;
    pool.setMaximumPoolSize(THREADS + Math.max(hung, hung - change));
    pool.setCorePoolSize(THREADS + hung);
    if (hung > MOST_HUNG) {
      threads
          .died()
          .accept(
              new IllegalStateException(
                  hung + " steps have run out of time and ignore being interrupted"));
    }
  }

  @Override
  public void close() {
    pool.shutdownNow();
  }

  /** The race between one run of the steps and the timer. Make it on the thread that runs them. */
  private final class TimeLimit {
    private final Thread thread = Thread.currentThread();
    private final Ticket ticket;
    private final StepRun run;
    private final Suspects.Watch watch;
    private boolean ended;
    private boolean expired;

    TimeLimit(Ticket ticket, StepRun run, Suspects.Watch watch) {
      this.ticket = ticket;
      this.run = run;
      this.watch = watch;
    }

    synchronized void expire() {
      if (!ended) {
        expired = true;
        watch.close();
        ticket.outbox.post(
            ticket,
            failure(
                run,
                "the steps did not end within "
                    + Units.show(timeout)
                    + "; raise --step-timeout to wait longer"));
        countHung(1);
        thread.interrupt();
      }
    }

    synchronized void end() {
      ended = true;
      if (expired) {
        countHung(-1);
      }
    }
  }
}

package dev.weir.page.runtime;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Fault;
import dev.weir.event.Flag;
import dev.weir.event.Reason;
import dev.weir.event.Units;
import dev.weir.event.answer.Result;
import dev.weir.fetch.http.Cookies;
import dev.weir.stage.frontier.queue.ActiveTask;
import dev.weir.stage.job.DamagedTask;
import dev.weir.stage.job.StepTask;
import dev.weir.stage.job.outgoing.TaskOutput;
import dev.weir.stage.job.outgoing.TaskRecords;
import dev.weir.step.Steps;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Runs plug-in steps on threads of their own, where they may block, under a time limit. */
public final class StepRunner implements AutoCloseable {

  private static final int THREADS = 16;

  /** Java cannot end a thread, so only a restart frees those of steps that ignore an interrupt. */
  private static final int MOST_HUNG = 256;

  private final Steps steps;
  private final Duration timeout;
  private final CrashGuard crashGuard;
  private final WorkContext work;
  private final ScheduledExecutorService timer;
  private final ThreadPoolExecutor pool;
  private int hung;

  public StepRunner(WorkContext work, CrashGuard crashGuard, ScheduledExecutorService timer) {
    this.work = work;
    steps = work.settings().steps();
    timeout = work.settings().stepTimeout();
    this.crashGuard = crashGuard;
    this.timer = timer;
    pool = work.threads().pool("step", THREADS);
  }

  public void submit(ActiveTask active) {
    pool.execute(
        () -> {
          if (!active.isCancelled()) {
            run(active, (StepTask) active.stored());
          }
        });
  }

  private void run(ActiveTask active, StepTask task) {
    TaskRecords records;
    try {
      records = apply(active, task);
    } catch (Fault fault) {
      records = failure(task, fault.getMessage());
    } catch (Throwable e) {
      records = TaskOutput.damaged(DamagedTask.of(task, e), work.limits());
    }
    // A step may leave its thread interrupted, and its answer still has to be posted.
    Thread.interrupted();
    try {
      // If the time limit has ended the task, the stream thread ignores this.
      active.awaitRoom();
      active.finish(records);
    } catch (CancellationException e) {
      // Shutting down; the task is still stored.
    }
  }

  private TaskRecords apply(ActiveTask active, StepTask task) {
    Result result = task.result();
    JsonNode value;
    try (CrashGuard.Watch watch = crashGuard.watch(task, CrashGuard.STEP_TRIES)) {
      TimeLimit limit = new TimeLimit(active, task, watch);
      Future<?> alarm =
          timer.schedule(
              work.threads().watched(limit::expire), timeout.toNanos(), TimeUnit.NANOSECONDS);
      try {
        watch.running();
        value = steps.apply(task.job().options().steps(), result.id(), result.value());
      } finally {
        alarm.cancel(false);
        limit.end();
      }
    }
    TaskOutput output = new TaskOutput(task, Cookies.NONE, work.limits());
    output.result(result.with(value, result.problems()), task::retry);
    return output.end();
  }

  private TaskRecords failure(StepTask task, String message) {
    TaskOutput output = new TaskOutput(task, Cookies.NONE, work.limits());
    output.failure(task.failure(Reason.STEP_ERROR, message, 0, 1));
    return output.end();
  }

  /** A thread whose step has run out of time is replaced until that step returns. */
  private synchronized void countHung(int change) {
    hung += change;
    pool.setMaximumPoolSize(THREADS + Math.max(hung, hung - change));
    pool.setCorePoolSize(THREADS + hung);
    if (hung > MOST_HUNG) {
      work.fail(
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
    private final ActiveTask active;
    private final StepTask task;
    private final CrashGuard.Watch watch;
    private boolean ended;
    private boolean expired;

    TimeLimit(ActiveTask active, StepTask task, CrashGuard.Watch watch) {
      this.active = active;
      this.task = task;
      this.watch = watch;
    }

    synchronized void expire() {
      if (!ended) {
        expired = true;
        watch.close();
        active.finish(
            failure(
                task,
                "the steps did not end within %s; raise %s to wait longer"
                    .formatted(Units.show(timeout), Flag.STEP_TIMEOUT)));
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

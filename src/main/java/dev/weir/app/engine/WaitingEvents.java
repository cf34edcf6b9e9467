package dev.weir.app.engine;

import dev.weir.stage.admit.Admission;
import dev.weir.stage.frontier.queue.ActiveTask;
import dev.weir.stage.job.WaitingEvent;
import dev.weir.stage.job.outgoing.TaskRecords;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Runs the task of an event that waits for its recipe: admits it again until that works. */
final class WaitingEvents {
  private static final long PAUSE_MILLIS = 250;

  private final Admission admission;
  private final Executor background;
  private final Executor later;

  @SuppressWarnings("FutureReturnValueIgnored") // The job only hands the task on.
  WaitingEvents(Admission admission, Executor background, ScheduledExecutorService timer) {
    this.admission = admission;
    this.background = background;
    later = job -> timer.schedule(job, PAUSE_MILLIS, TimeUnit.MILLISECONDS);
  }

  void submit(ActiveTask active) {
    background.execute(() -> admit(active));
  }

  private void admit(ActiveTask active) {
    if (active.isCancelled()) {
      return;
    }
    TaskRecords records = admission.admitAgain((WaitingEvent) active.stored());
    if (records == null) {
      later.execute(() -> submit(active));
    } else {
      active.finish(records);
    }
  }
}

package dev.weir.stage.job;

import dev.weir.event.Reason;
import dev.weir.event.answer.Failure;

/** A piece of a job that waits in a durable queue until it has run off the stream thread. */
public sealed interface Task extends FrontierRecord
    permits PageTask, StepTask, WaitingEvent, DamagedTask {
  Job job();

  /** Unique within the job. */
  long number();

  /** The queue to wait in, and the key on the frontier topic: a host name, for a page. */
  String queue();

  /** The record that says that this task gave no answer. */
  Failure failure(Reason reason, String message, int status, int attempts);
}

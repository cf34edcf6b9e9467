package dev.weir.stage.job;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.event.answer.Failure;

/** A task that cannot be run. All that is left to do is to fail its job, with this message. */
@JsonTypeName("damaged")
public record DamagedTask(Job job, long number, String message) implements Task {
  /** For a task that has met an exception that nothing expected. */
  public static DamagedTask of(Task task, Throwable thrown) {
    return new DamagedTask(task.job(), task.number(), UnexpectedFault.fault(thrown).getMessage());
  }

  @Override
  public String queue() {
    return job.lineage().host();
  }

  @Override
  public Failure failure(Reason reason, String text, int status, int attempts) {
    return new Failure(job.id(), null, reason, status, text, attempts, Json.object(), null);
  }
}

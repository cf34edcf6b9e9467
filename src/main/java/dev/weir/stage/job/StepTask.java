package dev.weir.stage.job;

import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Reason;
import dev.weir.event.answer.Failure;
import dev.weir.event.answer.Result;
import org.jspecify.annotations.Nullable;

/**
 * A result that waits for its job's steps. It queues like a page, so that slow steps hold back
 * nothing else and a crash does not load the page again.
 *
 * @param retry the event that would make this result again
 */
@JsonTypeName("steps")
public record StepTask(Job job, long number, Result result, @Nullable ObjectNode retry)
    implements Task {

  /** No host name starts like this. */
  private static final String PREFIX = "/steps/";

  /** Enough queues to reach every instance. */
  private static final int QUEUES = 32;

  public static boolean isQueue(String queue) {
    return queue.startsWith(PREFIX);
  }

  @Override
  public String queue() {
    return PREFIX + Math.floorMod(job.partition() + job.position() + number, QUEUES);
  }

  @Override
  public Failure failure(Reason reason, String message, int status, int attempts) {
    return new Failure(
        job.id(), result.url(), reason, result.status(), message, attempts, result.keep(), retry);
  }
}

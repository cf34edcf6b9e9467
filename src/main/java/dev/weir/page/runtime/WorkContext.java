package dev.weir.page.runtime;

import dev.weir.stage.frontier.pace.Dispatcher;
import dev.weir.stage.job.outgoing.RecordLimits;
import java.util.concurrent.Executor;

/**
 * What all the pages and steps of an instance share.
 *
 * @param background runs short jobs that may block
 */
public record WorkContext(
    WorkSettings settings,
    Dispatcher dispatcher,
    RecordLimits limits,
    Meters meters,
    Threads threads,
    Executor background) {

  /** Stops the instance, because some task could otherwise never end. */
  public void fail(Throwable cause) {
    threads.died().accept(cause);
  }
}

package dev.weir.stage.frontier.queue;

import dev.weir.stage.job.outgoing.TaskRecords;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;

/**
 * The bytes that may wait in all outboxes of an instance. When they are used up, worker threads
 * block. The extraction pool then fills up, and no further request starts. That is how a slow Kafka
 * slows the fetching down.
 */
public final class OutboxBudget extends Semaphore {
  private static final int BYTES = 3 * 1024 * 1024;

  public OutboxBudget() {
    super(BYTES, true);
  }

  /** Never blocks, as an event loop may call it, so the budget can be overdrawn. */
  void take(TaskRecords records) {
    reducePermits((int) Math.min(BYTES, records.bytes()));
  }

  void giveBack(TaskRecords records) {
    release((int) Math.min(BYTES, records.bytes()));
  }

  void awaitRoom() {
    try {
      acquire();
      release();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException();
    }
  }
}

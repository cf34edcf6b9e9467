package dev.weir.stage.frontier.queue;

import dev.weir.stage.job.Task;
import dev.weir.stage.job.outgoing.TaskRecords;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Carries the records of running tasks from any thread to one partition's stream thread. */
final class Outbox {
  private final Queue<Post> posts = new ConcurrentLinkedQueue<>();
  private final OutboxBudget budget;
  private volatile boolean closed;

  /** Records, and the task to store in place of the active one if that has made progress. */
  record Post(ActiveTask task, TaskRecords records, @Nullable Task progress) {}

  Outbox(OutboxBudget budget) {
    this.budget = budget;
  }

  void post(ActiveTask task, TaskRecords records, @Nullable Task progress) {
    budget.take(records);
    posts.add(new Post(task, records, progress));
    if (closed) {
      close();
    }
  }

  void awaitRoom() {
    budget.awaitRoom();
  }

  @Nullable Post poll() {
    Post post = posts.poll();
    if (post != null) {
      budget.giveBack(post.records());
    }
    return post;
  }

  void close() {
    closed = true;
    while (poll() != null) {
      // Each poll gives its share of the budget back.
    }
  }
}

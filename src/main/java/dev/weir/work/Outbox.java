package dev.weir.work;

import dev.weir.crawl.Batch;
import dev.weir.job.Task;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Carries finished work from any thread to one partition's stream thread. All outboxes of an
 * instance share one budget, which is how back-pressure from Kafka reaches a source.
 */
final class Outbox {
  static final int BUDGET = 3 * 1024 * 1024;

  private static final Batch NOTHING = new Batch(List.of(), 0, false, false);

  private final Queue<Post> posts = new ConcurrentLinkedQueue<>();
  private final Semaphore budget;
  private volatile boolean closed;

  /** A batch, and the task to store in the ticket's place if it has made progress. */
  record Post(Ticket ticket, Batch batch, @Nullable Task progress, int permits) {}

  Outbox(Semaphore budget) {
    this.budget = budget;
  }

  /** Posts a small batch without waiting, as an event loop must. */
  void post(Ticket ticket, Batch batch) {
    add(new Post(ticket, batch, null, 0));
  }

  /** Makes the stream thread look at the ticket's queue, which may have room for more. */
  void nudge(Ticket ticket) {
    post(ticket, NOTHING);
  }

  /** Posts a batch once the budget has room for it. */
  void put(Ticket ticket, Batch batch, @Nullable Task progress) {
    int permits = (int) Math.min(BUDGET, batch.bytes());
    try {
      budget.acquire(permits);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException();
    }
    add(new Post(ticket, batch, progress, permits));
  }

  @Nullable Post poll() {
    Post post = posts.poll();
    if (post != null && post.permits() > 0) {
      budget.release(post.permits());
    }
    return post;
  }

  void close() {
    closed = true;
    while (poll() != null) {
      // Each poll gives its share of the budget back.
    }
  }

  private void add(Post post) {
    posts.add(post);
    if (closed) {
      close();
    }
  }
}

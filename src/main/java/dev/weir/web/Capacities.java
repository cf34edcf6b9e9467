package dev.weir.web;

import dev.weir.page.runtime.Threads;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;

/** The limits of one server, and the threads on which its requests wait for Kafka. */
final class Capacities implements AutoCloseable {
  static final int BODY = 8 << 20;
  static final int WAITING_SCRAPES = 1000;
  static final int EDITS = 16;
  static final int OTHER_REQUESTS = 200;
  static final Duration SCRAPE_WAIT = Duration.ofMinutes(2);
  static final Duration BODY_WAIT = Duration.ofMinutes(1);

  /** A request that has waited so long for a thread is refused, as Kafka must be hanging. */
  static final Duration THREAD_WAIT = Duration.ofSeconds(15);

  /** What one kind of request may use, so that slow reads cannot hold up the scrapes. */
  record Share(Semaphore places, ExecutorService threads) {
    Share(String name, int places) {
      this(new Semaphore(places), new Threads(HttpProblem::of).pool(name, 16));
    }
  }

  final Share scrapes = new Share("web-scrape", WAITING_SCRAPES);
  final Share others = new Share("web", OTHER_REQUESTS);

  final Share edits = new Share("web-edit", EDITS);

  /** For the bodies of all open requests. */
  final Semaphore bodyBytes = new Semaphore(4 * BODY);

  @Override
  public void close() {
    scrapes.threads().shutdownNow();
    others.threads().shutdownNow();
    edits.threads().shutdownNow();
  }
}

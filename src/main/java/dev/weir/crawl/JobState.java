package dev.weir.crawl;

import dev.weir.job.Job;
import dev.weir.job.WireIn;
import dev.weir.job.WireOut;

/** The counts of an unfinished job. */
final class JobState {
  /** Tasks that have not ended. */
  long running;

  /** Task numbers given out. */
  long tasks;

  /** Places in a join's file order given out. */
  long rows;

  long pages;
  long results;
  long failures;
  boolean truncated;
  boolean cancelled;

  /** A file of a join has failed. */
  boolean failed;

  /** A join has all its rows. */
  boolean joining;

  /** The pages that the event names are under way before the crawl stage hears of the job. */
  JobState(Job job) {
    running = job.roots();
    tasks = job.roots();
    pages = job.roots();
  }

  JobState(WireIn in) {
    running = in.number();
    tasks = in.number();
    rows = in.number();
    pages = in.number();
    results = in.number();
    failures = in.number();
    truncated = in.flag();
    cancelled = in.flag();
    failed = in.flag();
    joining = in.flag();
  }

  /** The job only waits for its running tasks to end. */
  boolean stopped() {
    return cancelled || failed;
  }

  byte[] toBytes() {
    return new WireOut()
        .number(running)
        .number(tasks)
        .number(rows)
        .number(pages)
        .number(results)
        .number(failures)
        .flag(truncated)
        .flag(cancelled)
        .flag(failed)
        .flag(joining)
        .toBytes();
  }
}

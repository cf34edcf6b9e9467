package dev.weir.stage.crawl;

import dev.weir.stage.job.FrontierRecord;
import dev.weir.stage.job.PageTask;
import dev.weir.stage.store.JobKeys;
import dev.weir.stage.store.JobKeys.Kind;
import dev.weir.stage.store.StoredFormat;
import dev.weir.stage.store.Table;
import dev.weir.stage.store.Version1;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The pages that a job has seen, so that none is loaded twice. The first task to reach a page
 * claims it. A task that is redirected to a claimed page waits. If the claim's task is itself
 * redirected away, a waiting task gets the claim, so no page is lost when several redirect through
 * one URL.
 */
record SeenPages(Table table, JobKeys jobKeys) {
  private static final long NOBODY = -1;
  private static final Claim UNCLAIMED = new Claim(NOBODY, 0);
  private static final StoredFormat<Claim> FORMAT =
      new StoredFormat<>(Claim.class, Version1::claim);

  private record Claim(long task, long waiting) {}

  boolean isNew(byte[] page) {
    return table.get(jobKeys.key(Kind.SEEN, page)) == null;
  }

  /** Claims a page that is known to be new. */
  void add(byte[] page, long task) {
    put(page, task, 0);
  }

  /** False if another task has the page. */
  boolean take(byte[] page, long task) {
    long holder = get(page).task();
    if (holder == NOBODY) {
      put(page, task, 0);
    }
    return holder == NOBODY || holder == task;
  }

  /** Stores a task until the page's claim is given up, or else until the job ends. */
  void await(byte[] page, PageTask pageTask) {
    Claim claim = get(page);
    table.put(jobKeys.key(Kind.WAITING, page, claim.waiting()), pageTask.toBytes());
    put(page, claim.task(), claim.waiting() + 1);
  }

  /** Gives up the task's claim, if it has it. Returns the waiting task that now has it. */
  @Nullable PageTask leave(byte[] page, long task) {
    Claim claim = get(page);
    if (claim.task() != task) {
      return null;
    }
    if (claim.waiting() == 0) {
      put(page, NOBODY, 0);
      return null;
    }
    byte[] key = jobKeys.key(Kind.WAITING, page, claim.waiting() - 1);
    PageTask next = (PageTask) FrontierRecord.FORMAT.read(table.take(key));
    put(page, next.number(), claim.waiting() - 1);
    return next;
  }

  private Claim get(byte[] page) {
    return Objects.requireNonNullElse(table.get(jobKeys.key(Kind.SEEN, page), FORMAT), UNCLAIMED);
  }

  private void put(byte[] page, long task, long waiting) {
    table.put(jobKeys.key(Kind.SEEN, page), FORMAT.write(new Claim(task, waiting)));
  }
}

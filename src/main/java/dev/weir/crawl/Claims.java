package dev.weir.crawl;

import dev.weir.job.Order;
import dev.weir.job.Shelf;
import dev.weir.job.Shelf.Kind;
import dev.weir.job.Visit;
import dev.weir.store.StoredFormat;
import dev.weir.store.Table;
import dev.weir.store.Version1;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The pages that a job has seen, and the one task that may load each. A task that gets the page
 * keeps its claim for good, so no page is doubled. One that is redirected hands it on, so none is
 * lost behind a hop that several pages share. A task holds no claim while it waits for one.
 */
final class Claims {
  private static final long NOBODY = -1;
  private static final StoredFormat<Claim> FORMAT =
      new StoredFormat<>(Claim.class, Version1::claim);

  private final Table table;
  private final Shelf shelf;

  private record Claim(long task, long waiting) {}

  Claims(Table table, Shelf shelf) {
    this.table = table;
    this.shelf = shelf;
  }

  boolean isNew(byte[] page) {
    return table.get(shelf.key(Kind.SEEN, page)) == null;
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

  /** Stores a visit until the page's holder leaves it, or else until the job ends. */
  void await(byte[] page, Visit visit) {
    Claim claim = get(page);
    table.put(shelf.key(Kind.WAITING, page, claim.waiting()), visit.toBytes());
    put(page, claim.task(), claim.waiting() + 1);
  }

  /** Gives up the task's claim, if it has it. Returns the waiting visit that now has it. */
  @Nullable Visit leave(byte[] page, long task) {
    Claim claim = get(page);
    if (claim.task() != task) {
      return null;
    }
    if (claim.waiting() == 0) {
      put(page, NOBODY, 0);
      return null;
    }
    byte[] key = shelf.key(Kind.WAITING, page, claim.waiting() - 1);
    Visit next = (Visit) Order.FORMAT.read(Objects.requireNonNull(table.get(key)));
    table.delete(key);
    put(page, next.number(), claim.waiting() - 1);
    return next;
  }

  private Claim get(byte[] page) {
    byte[] stored = table.get(shelf.key(Kind.SEEN, page));
    return stored == null ? new Claim(NOBODY, 0) : FORMAT.read(stored);
  }

  private void put(byte[] page, long task, long waiting) {
    table.put(shelf.key(Kind.SEEN, page), FORMAT.write(new Claim(task, waiting)));
  }
}

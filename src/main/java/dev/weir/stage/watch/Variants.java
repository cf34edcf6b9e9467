package dev.weir.stage.watch;

import dev.weir.event.Event;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.watched.WatchId;
import dev.weir.stage.job.watched.WatchIdentity;
import dev.weir.stage.store.Counter;
import dev.weir.stage.store.JobKeys;
import dev.weir.stage.store.StoredFormat;
import dev.weir.stage.store.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives each watched event its variant, and so its memory and schedule, among the events with the
 * same name and URL. For one thread.
 *
 * <p>Events with different requests always get different variants. An event that differs from an
 * earlier one only in its query is an edit, and takes that one's variant over, unless the two were
 * sent together. Variants are numbered in the order of arrival. So what was stored before there
 * were variants is the first one, and no digest of a secret has to appear in an output.
 */
record Variants(Table table, Watches watches, Schedules schedules) {
  /** An event that follows an unanswered one within this time was sent together with it. */
  private static final long TOGETHER_MILLIS = 5000;

  private static final StoredFormat<Claim> FORMAT = new StoredFormat<>(Claim.class);

  /**
   * The event that has a variant. It is stored under the variant, and under its identity.
   *
   * @param replaced the query that this event was taken for an edit of, if any
   */
  private record Claim(
      WatchId watch, WatchIdentity identity, String id, @Nullable String replaced) {
    byte[] key() {
      return Table.under(withQuery(watch, identity), watch.digest());
    }
  }

  /**
   * The event's memory.
   *
   * @param identity null in a command from a release that had no variants
   */
  WatchId choose(WatchId asked, @Nullable WatchIdentity identity, Job job) {
    if (identity == null) {
      return asked;
    }
    WatchId watch = identity.named() ? asked : find(asked, identity, job);
    Claim old = claim(watch);
    String before = old == null ? null : old.identity().query();
    Claim claim =
        new Claim(watch, identity, job.id(), identity.query().equals(before) ? null : before);
    if (!claim.equals(old)) {
      if (old != null) {
        table.delete(old.key());
      }
      put(claim);
    }
    if (!identity.named()) {
      table.put(WatchKeys.sentAt(watch), Counter.write(job.timestamp()));
    }
    return watch;
  }

  /** From now on, all events count as sent together, since a run's input cannot be edited. */
  void beginRun() {
    table.put(WatchKeys.ONE_RUN, Counter.write(1));
  }

  /** A round has ended, so the next event with another query is an edit. */
  void answered(WatchId watch) {
    if (table.get(WatchKeys.ONE_RUN) == null) {
      table.delete(WatchKeys.sentAt(watch));
    }
  }

  /** Frees the variant of a watch that has no memory or schedule left. */
  void release(WatchId watch) {
    Claim claim = claim(watch);
    if (claim != null) {
      table.delete(claim.key());
      table.delete(WatchKeys.variant(watch));
      table.delete(WatchKeys.sentAt(watch));
    }
  }

  private WatchId find(WatchId first, WatchIdentity identity, Job job) {
    List<Claim> same = claims(withQuery(first, identity));
    if (!same.isEmpty()) {
      return same.get(0).watch();
    }
    List<Claim> others = claims(withRequest(first, identity));
    for (Claim claim : others) {
      // That was no edit, but a new event which came first. It reports from its next round on.
      if (identity.query().equals(claim.replaced())
          && wasSentWith(claim, job)
          && watches.abandonOpenRounds(claim.watch())) {
        put(new Claim(unused(first), claim.identity(), claim.id(), null));
        release(claim.watch());
        return claim.watch();
      }
    }
    List<Claim> edited = others.stream().filter(claim -> !wasSentWith(claim, job)).toList();
    if (edited.size() > 1) {
      edited = edited.stream().filter(claim -> claim.id().equals(job.id())).toList();
    }
    if (edited.size() == 1) {
      return edited.get(0).watch();
    }
    return isFree(first, identity) ? first : unused(first);
  }

  private boolean wasSentWith(Claim claim, Job job) {
    byte[] sentAt = table.get(WatchKeys.sentAt(claim.watch()));
    return sentAt != null
        && (table.get(WatchKeys.ONE_RUN) != null
            || job.timestamp() - Counter.read(sentAt) < TOGETHER_MILLIS);
  }

  /** A schedule from before there were variants has no claim until its next round. */
  private boolean isFree(WatchId first, WatchIdentity identity) {
    Schedules.Schedule schedule = schedules.get(first.digest());
    return claim(first) == null
        && (schedule == null
            || identity
                .request()
                .equals(WatchIdentity.request(Event.parse(schedule.repeat().event()))));
  }

  /** A binary search, since one API's URL may serve many thousands of searches. */
  private WatchId unused(WatchId first) {
    long taken = 1;
    long free = 2;
    for (; claim(first.as(Long.toString(free))) != null; free *= 2) {
      taken = free;
    }
    while (free - taken > 1) {
      long middle = (taken + free) / 2;
      if (claim(first.as(Long.toString(middle))) == null) {
        free = middle;
      } else {
        taken = middle;
      }
    }
    return first.as(Long.toString(free));
  }

  private void put(Claim claim) {
    byte[] stored = FORMAT.write(claim);
    table.put(claim.key(), stored);
    table.put(WatchKeys.variant(claim.watch()), stored);
  }

  private @Nullable Claim claim(WatchId watch) {
    return table.get(WatchKeys.variant(watch), FORMAT);
  }

  private List<Claim> claims(byte[] prefix) {
    return WatchKeys.batch(table, prefix, prefix).stream()
        .map(entry -> FORMAT.read(entry.getValue()))
        .toList();
  }

  private static byte[] withRequest(WatchId watch, WatchIdentity identity) {
    return Table.under(
        WatchKeys.claims(watch.name()),
        JobKeys.digest(watch.url(), identity.request(), identity.kept()));
  }

  private static byte[] withQuery(WatchId watch, WatchIdentity identity) {
    return Table.under(withRequest(watch, identity), JobKeys.digest(identity.query()));
  }
}

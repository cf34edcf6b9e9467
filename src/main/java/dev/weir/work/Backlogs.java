package dev.weir.work;

import dev.weir.frontier.Wait;
import dev.weir.store.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.Function;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The queues of one partition. Only so many are in memory. The rest are in the table alone, where a
 * scan goes round and brings them in as room comes free; that is also how all of them come back
 * after a restart. For the stream thread alone.
 */
final class Backlogs {
  private static final int SCAN_STEP = 2000;
  private static final long NEVER = Long.MAX_VALUE;

  private final Table table;
  private final IntSupplier capacity;
  private Map<String, Backlog> resident = new HashMap<>();
  private int mostResident;

  /** Where the scan goes on; null between two rounds. */
  private byte @Nullable [] scanAt = Backlog.QUEUES;

  /** From when the next round would find a queue that is not in memory and may start a task. */
  private long nextRound = NEVER;

  Backlogs(Table table, IntSupplier capacity) {
    this.table = table;
    this.capacity = capacity;
  }

  /** The queue of this name, which may be new and may not be resident. Save it after a change. */
  Backlog get(String name) {
    Backlog backlog = resident.get(name);
    if (backlog == null) {
      backlog = new Backlog(name, table.get(Backlog.key(name)));
      // The last fifth is the scan's, or a stream of new hosts could keep it from ever moving on.
      if (resident.size() < capacity.getAsInt() * 4L / 5) {
        resident.put(name, backlog);
      }
    }
    return backlog;
  }

  boolean isResident(Backlog backlog) {
    return resident.get(backlog.name) == backlog;
  }

  /**
   * Stores a queue. Returns false if it is empty, with no pause to remember, and so has been
   * deleted.
   */
  boolean save(Backlog backlog, long now) {
    if (backlog.size == 0 && !backlog.isPaused(now)) {
      table.delete(Backlog.key(backlog.name));
      forget(backlog);
      return false;
    }
    table.put(Backlog.key(backlog.name), backlog.toBytes());
    if (!isResident(backlog)) {
      nextRound = Math.min(nextRound, backlog.dueAt());
    }
    return true;
  }

  /** Leaves a queue that has no task in memory to the scan. */
  void evict(Backlog backlog, long now) {
    forget(backlog);
    save(backlog, now);
  }

  private void forget(Backlog backlog) {
    mostResident = Math.max(mostResident, resident.size());
    resident.remove(backlog.name, backlog);
    if (resident.isEmpty() && mostResident > SCAN_STEP) {
      // A hash map never shrinks.
      resident = new HashMap<>();
      mostResident = 0;
    }
  }

  boolean hasWork() {
    return !resident.isEmpty() || nextRound != NEVER || scanAt != null;
  }

  /** Whether queues in the table wait for others to make room. */
  boolean isCrowded(long now) {
    return !hasRoom() && isScanDue(now);
  }

  /** The scan waits for a tenth of the room, so that it reads many queues at once. */
  private boolean hasRoom() {
    int most = capacity.getAsInt();
    return most - resident.size() > most / 10;
  }

  private boolean isScanDue(long now) {
    return scanAt != null || nextRound <= now;
  }

  /** Brings some stored queues into memory, and returns them. */
  List<Backlog> scan(long now) {
    if (!isScanDue(now) || !hasRoom()) {
      return List.of();
    }
    byte[] from = scanAt;
    if (from == null) {
      from = Backlog.QUEUES;
      nextRound = NEVER;
    }
    scanAt = null;
    int most = capacity.getAsInt();
    List<Backlog> found = new ArrayList<>();
    int[] left = {SCAN_STEP};
    table.scan(
        from,
        Table.end(Backlog.QUEUES),
        (key, value) -> {
          if (left[0]-- == 0 || resident.size() >= most) {
            scanAt = key;
            return false;
          }
          String name = Backlog.nameInKey(key);
          if (!resident.containsKey(name)) {
            Backlog backlog = new Backlog(name, value);
            // A paused queue is worth having in memory only for the status.
            if (backlog.isPaused(now) && resident.size() >= most / 2) {
              nextRound = Math.min(nextRound, backlog.dueAt());
            } else {
              resident.put(name, backlog);
              found.add(backlog);
            }
          }
          return true;
        });
    return found;
  }

  Collection<Backlog> resident() {
    return resident.values();
  }

  Activity activity(Function<Backlog, Wait> why) {
    Comparator<Backlog> bySize = Comparator.comparingLong(backlog -> backlog.size);
    PriorityQueue<Backlog> largest = new PriorityQueue<>(bySize);
    long waiting = 0;
    long oldest = Long.MAX_VALUE;
    for (Backlog backlog : resident.values()) {
      if (backlog.size > 0) {
        waiting += backlog.size;
        oldest = Math.min(oldest, backlog.oldest());
        largest.add(backlog);
      }
      if (largest.size() > Activity.HOSTS) {
        largest.remove();
      }
    }
    return new Activity(
        waiting,
        oldest,
        largest.stream()
            .sorted(bySize.reversed())
            .map(b -> new Activity.Host(b.name, b.size, why.apply(b)))
            .toList());
  }
}

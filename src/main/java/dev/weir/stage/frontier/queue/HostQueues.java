package dev.weir.stage.frontier.queue;

import dev.weir.stage.frontier.pace.HostLimits;
import dev.weir.stage.frontier.pace.WaitReason;
import dev.weir.stage.store.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The queues of one partition. Only so many are in memory. The rest are in the table alone, where a
 * scan goes round and brings them in as room comes free; that is also how all of them come back
 * after a restart. For the stream thread alone.
 */
final class HostQueues {
  private static final int SCAN_STEP = 2000;
  private static final long NEVER = Long.MAX_VALUE;

  private final Table table;
  private final LongSupplier capacity;
  private final HostLimits.Source limits;
  private final Pauses pauses;
  private Map<String, HostQueue> resident = new HashMap<>();
  private int mostResident;

  /** Where the scan goes on; null between two rounds. */
  private byte @Nullable [] scanAt = HostQueue.QUEUES;

  /** From when the next round would find a queue that is not in memory and may start a task. */
  private long nextRound = NEVER;

  HostQueues(Table table, LongSupplier capacity, HostLimits.Source limits, Pauses pauses) {
    this.pauses = pauses;
    this.table = table;
    this.capacity = capacity;
    this.limits = limits;
  }

  /**
   * The queue of this name, which may be new and may not be resident. Save it after a change.
   *
   * @param urgent it is about to get a task that should not wait for the scan
   */
  HostQueue get(String name, boolean urgent) {
    HostQueue queue = resident.get(name);
    if (queue == null) {
      queue = new HostQueue(name, table.get(HostQueue.key(name)), limits, pauses);
      // The last fifth is the scan's, or a stream of new hosts could keep it from ever moving on.
      // Urgent queues may go beyond the capacity, and others then leave to make up for it.
      if (resident.size() < capacity.getAsLong() * (urgent ? 6 : 4) / 5) {
        resident.put(name, queue);
      }
    }
    return queue;
  }

  boolean isResident(HostQueue queue) {
    return resident.get(queue.name) == queue;
  }

  /**
   * Stores a queue. Returns false if it is empty, with no pause to remember, and so has been
   * deleted.
   */
  boolean save(HostQueue queue, long now) {
    if (queue.lanes.isEmpty() && !queue.isPaused(now)) {
      table.delete(HostQueue.key(queue.name));
      forget(queue);
      return false;
    }
    table.putLazily(HostQueue.key(queue.name), queue::toBytes);
    if (!isResident(queue)) {
      nextRound = Math.min(nextRound, queue.dueAt());
    }
    return true;
  }

  /** Leaves a queue that has no task in memory to the scan. */
  void evict(HostQueue queue, long now) {
    forget(queue);
    save(queue, now);
  }

  private void forget(HostQueue queue) {
    mostResident = Math.max(mostResident, resident.size());
    resident.remove(queue.name, queue);
    if (resident.isEmpty() && mostResident > SCAN_STEP) {
      // A hash map never shrinks.
      resident = new HashMap<>();
      mostResident = 0;
    }
  }

  /** Has the scan look at the queues that are not in memory, however long they were to wait. */
  void scanAgain() {
    nextRound = nextRound == NEVER ? NEVER : Long.MIN_VALUE;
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
    long most = capacity.getAsLong();
    return most - resident.size() > most / 10;
  }

  private boolean isScanDue(long now) {
    return scanAt != null || nextRound <= now;
  }

  /** Brings some stored queues into memory, and returns them. */
  List<HostQueue> scan(long now) {
    if (!isScanDue(now) || !hasRoom()) {
      return List.of();
    }
    byte[] from = scanAt;
    if (from == null) {
      from = HostQueue.QUEUES;
      nextRound = NEVER;
    }
    scanAt = null;
    long most = capacity.getAsLong();
    List<HostQueue> found = new ArrayList<>();
    int[] left = {SCAN_STEP};
    table.scan(
        from,
        Table.end(HostQueue.QUEUES),
        (key, value) -> {
          if (left[0]-- == 0 || resident.size() >= most) {
            scanAt = key;
            return false;
          }
          String name = HostQueue.nameInKey(key);
          if (!resident.containsKey(name)) {
            HostQueue queue = new HostQueue(name, value, limits, pauses);
            // A paused queue is worth having in memory only for the status.
            if (queue.isPaused(now) && resident.size() >= most / 2) {
              nextRound = Math.min(nextRound, queue.dueAt());
            } else {
              resident.put(name, queue);
              found.add(queue);
            }
          }
          return true;
        });
    return found;
  }

  Collection<HostQueue> resident() {
    return resident.values();
  }

  /** It lists the queues that are held up for long before the others, and then the largest. */
  QueueSummary summary(Function<HostQueue, WaitReason> why) {
    Comparator<HostQueue> byWeight =
        Comparator.<HostQueue, Boolean>comparing(queue -> queue.wakeAt != 0)
            .thenComparingLong(HostQueue::size);
    PriorityQueue<HostQueue> first = new PriorityQueue<>(byWeight);
    PriorityQueue<HostQueue> largest =
        new PriorityQueue<>(Comparator.comparingLong(HostQueue::size));
    long waiting = 0;
    long oldest = Long.MAX_VALUE;
    for (HostQueue queue : resident.values()) {
      waiting += queue.size();
      oldest = Math.min(oldest, queue.oldest());
      if (!queue.lanes.isEmpty() && !Pauses.isOfId(queue.name)) {
        keepBest(first, queue, QueueSummary.HOSTS_LISTED);
        keepBest(largest, queue, QueueSummary.HOSTS);
      }
    }
    return new QueueSummary(
        waiting,
        oldest,
        pauses.hosts().stream().limit(QueueSummary.PAUSES_LISTED).toList(),
        Stream.concat(largest.stream(), first.stream())
            .distinct()
            .map(queue -> new QueueSummary.Host(queue.name, queue.size(), why.apply(queue)))
            .sorted(QueueSummary.LARGEST_FIRST)
            .toList());
  }

  private static void keepBest(PriorityQueue<HostQueue> best, HostQueue queue, int most) {
    best.add(queue);
    if (best.size() > most) {
      best.remove();
    }
  }
}

package dev.weir.work;

import dev.weir.frontier.Wait;
import dev.weir.job.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The queues of one partition. Only so many are in memory; the rest stay in the table until a scan
 * finds room for them, which is also how all of them come back after a restart. For the stream
 * thread alone.
 */
final class Backlogs {
  private static final int SCAN_STEP = 2000;

  private final Table table;
  private final IntSupplier capacity;
  private Map<String, Backlog> resident = new HashMap<>();
  private int mostResident;
  private byte @Nullable [] scanAt = Backlog.QUEUES;
  private boolean scanAgain;

  Backlogs(Table table, IntSupplier capacity) {
    this.table = table;
    this.capacity = capacity;
  }

  /** The queue of this name, which may be new and may not be resident. Save it after a change. */
  Backlog get(String name) {
    Backlog backlog = resident.get(name);
    if (backlog == null) {
      backlog = new Backlog(name, table.get(Backlog.key(name)));
      if (resident.size() < capacity.getAsInt()) {
        resident.put(name, backlog);
      } else {
        scanAgain = true;
      }
    }
    return backlog;
  }

  boolean isResident(Backlog backlog) {
    return resident.get(backlog.name) == backlog;
  }

  /** Stores a queue's numbers, or forgets it if it is empty. */
  void save(Backlog backlog) {
    if (backlog.size > 0) {
      table.put(Backlog.key(backlog.name), backlog.toBytes());
      return;
    }
    table.delete(Backlog.key(backlog.name));
    mostResident = Math.max(mostResident, resident.size());
    resident.remove(backlog.name);
    if (resident.isEmpty() && mostResident > SCAN_STEP) {
      // A hash map never shrinks.
      resident = new HashMap<>();
      mostResident = 0;
    }
  }

  boolean hasWork() {
    return !resident.isEmpty() || scanAgain || scanAt != null;
  }

  /** Brings some stored queues into memory, if there are any and a tenth of the room is free. */
  boolean scan(Consumer<Backlog> found) {
    int room = capacity.getAsInt() - resident.size();
    if (room <= capacity.getAsInt() / 10 || (scanAt == null && !scanAgain)) {
      return false;
    }
    if (scanAt == null) {
      scanAt = Backlog.QUEUES;
      scanAgain = false;
    }
    List<Backlog> seen = new ArrayList<>();
    int step = Math.min(room, SCAN_STEP);
    table.scan(
        scanAt,
        Table.end(Backlog.QUEUES),
        (key, value) -> seen.add(new Backlog(Backlog.nameInKey(key), value)) && seen.size() < step);
    scanAt = seen.size() < step ? null : Table.after(Backlog.key(seen.get(step - 1).name));
    for (Backlog backlog : seen) {
      if (resident.putIfAbsent(backlog.name, backlog) == null) {
        found.accept(backlog);
      }
    }
    return true;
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
      waiting += backlog.size;
      oldest = Math.min(oldest, backlog.oldest());
      largest.add(backlog);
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

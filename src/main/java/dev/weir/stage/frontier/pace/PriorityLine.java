package dev.weir.stage.frontier.pace;

import dev.weir.event.Priority;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A line for each priority, which take {@link PriorityTurns}. Each member is in one of them, once.
 * Not thread-safe.
 */
public final class PriorityLine<T> {
  private final Map<Priority, Set<T>> lines = new EnumMap<>(Priority.class);
  private final PriorityTurns turns = new PriorityTurns();

  /** A member that is in that priority's line already keeps its place. */
  public void add(T member, Priority priority) {
    Set<T> own = line(priority);
    if (!own.contains(member)) {
      remove(member);
      own.add(member);
    }
  }

  public void remove(T member) {
    for (Set<T> line : lines.values()) {
      if (!line.isEmpty()) {
        line.remove(member);
      }
    }
  }

  public boolean contains(T member, Priority priority) {
    return line(priority).contains(member);
  }

  /** The member whose turn it is, or null. It stays in line. */
  public @Nullable T first() {
    Priority level = turns.next(this::hasWork);
    return level == null ? null : line(level).iterator().next();
  }

  /** Removes the {@link #first} member, and counts its turn. */
  public void served(T first) {
    turns.served(Objects.requireNonNull(turns.next(this::hasWork)), this::hasWork);
    remove(first);
  }

  public int size(Priority priority) {
    return line(priority).size();
  }

  int size() {
    int size = 0;
    for (Set<T> line : lines.values()) {
      size += line.size();
    }
    return size;
  }

  public boolean isEmpty() {
    return size() == 0;
  }

  private boolean hasWork(Priority priority) {
    return size(priority) > 0;
  }

  private Set<T> line(Priority priority) {
    return lines.computeIfAbsent(priority, absent -> new LinkedHashSet<>());
  }
}

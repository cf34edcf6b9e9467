package dev.weir.frontier.pace;

import dev.weir.event.Priority;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A line for each priority, which take {@link PriorityTurns}. Each member is in one of them, once.
 * Not thread-safe.
 */
public final class PriorityLine<T> {
  private final List<Set<T>> lines =
      Stream.of(Priority.values()).<Set<T>>map(level -> new LinkedHashSet<>()).toList();
  private final PriorityTurns turns = new PriorityTurns();
  private final Predicate<Priority> hasWork = level -> size(level) > 0;

  /** A member that is in that priority's line already keeps its place. */
  public void add(T member, Priority priority) {
    Set<T> own = lines.get(priority.ordinal());
    if (!own.contains(member)) {
      remove(member);
      own.add(member);
    }
  }

  public void remove(T member) {
    for (Set<T> line : lines) {
      if (!line.isEmpty()) {
        line.remove(member);
      }
    }
  }

  public boolean contains(T member, Priority priority) {
    return lines.get(priority.ordinal()).contains(member);
  }

  /** The member whose turn it is, or null. It stays in line. */
  public @Nullable T first() {
    Priority level = turns.next(hasWork);
    return level == null ? null : lines.get(level.ordinal()).iterator().next();
  }

  /** Removes the {@link #first} member, and counts its turn. */
  public void served(T first) {
    turns.served(Objects.requireNonNull(turns.next(hasWork)), hasWork);
    remove(first);
  }

  public int size(Priority priority) {
    return lines.get(priority.ordinal()).size();
  }

  public int size() {
    int size = 0;
    for (Set<T> line : lines) {
      size += line.size();
    }
    return size;
  }

  public boolean isEmpty() {
    return size() == 0;
  }
}

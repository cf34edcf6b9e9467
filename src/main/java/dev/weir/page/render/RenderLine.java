package dev.weir.page.render;

import dev.weir.event.Priority;
import dev.weir.stage.frontier.pace.PriorityTurns;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * Lets only so many pages that need the browser load at once, so that their documents neither pile
 * up nor grow stale in front of it. A free place goes to the host that holds the fewest, since a
 * host with a long delay would otherwise soon hold them all. Thread-safe.
 */
final class RenderLine {
  private final Set<Place> waiting = new LinkedHashSet<>();
  private final Map<String, Integer> held = new HashMap<>();
  private final PriorityTurns turns = new PriorityTurns();
  private final Executor threads;
  private int free;

  /** One page's place in the line, and then among those that may load. */
  final class Place {
    private final String host;
    private final Priority priority;
    private final CompletableFuture<?> turn;
    private boolean granted;

    private Place(String host, Priority priority, CompletableFuture<?> turn) {
      this.host = host;
      this.priority = priority;
      this.turn = turn;
    }

    /** Doing so twice is harmless. */
    void leave() {
      synchronized (RenderLine.this) {
        waiting.remove(this);
        if (!granted) {
          return;
        }
        granted = false;
        free++;
        held.computeIfPresent(host, (name, count) -> count == 1 ? null : count - 1);
      }
      grant();
    }
  }

  RenderLine(int places, Executor threads) {
    this.threads = threads;
    free = places;
  }

  /** Completes {@code turn} when the page may load. The page must leave, whether it has or not. */
  Place join(String host, Priority priority, CompletableFuture<?> turn) {
    Place place = new Place(host, priority, turn);
    synchronized (this) {
      waiting.add(place);
    }
    grant();
    return place;
  }

  private void grant() {
    Place next;
    synchronized (this) {
      if (free == 0 || waiting.isEmpty()) {
        return;
      }
      Priority level = Objects.requireNonNull(turns.next(this::hasWaiting));
      turns.served(level, this::hasWaiting);
      next =
          waiting.stream()
              .filter(place -> place.priority == level)
              .min(Comparator.comparing(place -> held.getOrDefault(place.host, 0)))
              .orElseThrow();
      waiting.remove(next);
      next.granted = true;
      free--;
      held.merge(next.host, 1, Integer::sum);
    }
    // Elsewhere, since a page that fails at once would leave from here, and so on down the line.
    threads.execute(() -> next.turn.complete(null));
  }

  private boolean hasWaiting(Priority priority) {
    return waiting.stream().anyMatch(place -> place.priority == priority);
  }
}

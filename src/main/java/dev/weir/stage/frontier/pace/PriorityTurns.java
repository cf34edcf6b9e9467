package dev.weir.stage.frontier.pace;

import dev.weir.event.Priority;
import java.util.Arrays;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Says which priority is served next. The highest that has work is, but after seven turns in a row
 * it gives one to those below it, so that they still move. Not thread-safe.
 */
@SuppressWarnings("EnumOrdinal") // Every host has one of these, and an array is the smallest table.
public final class PriorityTurns {
  private static final int IN_A_ROW = 7;
  private static final Priority[] LEVELS = Priority.values();

  /** For each priority, the turns that it has had while a lower one was waiting. */
  private final byte[] streaks = new byte[LEVELS.length];

  /** Null if no priority has work. It changes nothing; {@link #served} does. */
  public @Nullable Priority next(Predicate<Priority> hasWork) {
    Priority chosen = null;
    for (Priority level : LEVELS) {
      if (hasWork.test(level)) {
        chosen = level;
        if (streaks[level.ordinal()] < IN_A_ROW) {
          break;
        }
      }
    }
    return chosen;
  }

  public void served(Priority priority, Predicate<Priority> hasWork) {
    int level = priority.ordinal();
    boolean othersWait = false;
    for (int lower = level + 1; lower < LEVELS.length; lower++) {
      othersWait |= hasWork.test(LEVELS[lower]);
    }
    Arrays.fill(streaks, 0, level, (byte) 0);
    streaks[level] = (byte) (othersWait ? streaks[level] + 1 : 0);
  }
}

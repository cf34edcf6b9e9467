package dev.weir.stage.watch;

import dev.weir.event.answer.RoundSummary;
import java.util.List;
import java.util.stream.Stream;

/**
 * A round of a watch that has ended, or several in a row that had no change and ended alike.
 *
 * @param endedAt when the last of them ended
 * @param count how many rounds it stands for
 */
public record PastRound(RoundSummary summary, long endedAt, long count) {
  private static final int KEPT = 10;

  /** The latest rounds, newest first, once another has ended. */
  static List<PastRound> after(List<PastRound> earlier, RoundSummary summary, long now) {
    boolean repeats =
        summary.added() + summary.changed() + summary.gone() == 0
            && !earlier.isEmpty()
            && earlier.get(0).summary.equals(summary);
    PastRound latest = new PastRound(summary, now, repeats ? earlier.get(0).count + 1 : 1);
    return Stream.concat(Stream.of(latest), earlier.stream().skip(repeats ? 1 : 0))
        .limit(KEPT)
        .toList();
  }
}

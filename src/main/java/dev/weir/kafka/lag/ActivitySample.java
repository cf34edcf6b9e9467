package dev.weir.kafka.lag;

import dev.weir.stage.store.StoredFormat;
import java.time.Duration;

/**
 * What one instance has done since its sample before, as a record of the activity topic.
 *
 * @param at a multiple of {@link #EVERY}, so that the samples of all instances line up
 * @param millis how long it took to do that
 * @param machine the host name of the instance's machine
 * @param lag that of the whole deployment
 */
public record ActivitySample(
    long at, long millis, String instance, String machine, long startedAt, long lag, Work work) {
  public static final StoredFormat<ActivitySample> FORMAT =
      new StoredFormat<>(ActivitySample.class);
  public static final Duration EVERY = Duration.ofSeconds(5);

  /**
   * An instance's counts, and its present state.
   *
   * @param memory resident bytes, or 0 if the system does not tell
   */
  public record Work(
      long pages, long results, long failures, long inFlight, long queued, long memory) {
    /** The same state, with the counts that have come since an earlier one. */
    public Work since(Work earlier) {
      return new Work(
          pages - earlier.pages,
          results - earlier.results,
          failures - earlier.failures,
          inFlight,
          queued,
          memory);
    }
  }
}

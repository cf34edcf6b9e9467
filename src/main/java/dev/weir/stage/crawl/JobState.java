package dev.weir.stage.crawl;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.outgoing.MissingFields;
import dev.weir.stage.store.StoredFormat;
import dev.weir.stage.store.Version1;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The counts of an unfinished job. The names of its fields are stored. */
@JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY)
final class JobState {
  private static final StoredFormat<JobState> FORMAT =
      new StoredFormat<>(JobState.class, Version1::jobState);

  /** Tasks that have not ended. */
  long running;

  /** How many task numbers have been given out. */
  long tasks;

  /** How many rows have been numbered, so that a join keeps them in file order. */
  long rows;

  /**
   * For {@link NextLevel}: how many links it has held and sent, and where the level that it is
   * sending ends.
   */
  long held;

  long released;
  long levelEnd;

  long pages;
  long results;
  long failures;

  /** For each field, the results that lack it; null while none does. */
  private @Nullable Map<String, Long> missing;

  boolean truncated;
  boolean cancelled;

  /** The job has failed as a whole, as a join does when one of its files fails. */
  boolean failed;

  /** A join has all its rows. */
  boolean joining;

  /** Tasks that the job's batch keeps for a retry. The job's keys stay while there are any. */
  long parked;

  /** It has been closed, so that a retry may have opened it again, but not for the lag. */
  boolean answered;

  /** It is closed, and only waits for a retry. */
  boolean dormant;

  /** The {@link #pages} that earlier closing records have counted, less those retried since. */
  long pagesReported;

  /** The pages of failed results, which a retry would load again. */
  long pagesToRepeat;

  /** Those of the {@link #pages} that a retry loads again, and that the page limit counts once. */
  long pagesRepeated;

  private JobState() {}

  static JobState read(Job job, byte @Nullable [] stored) {
    if (stored != null) {
      return FORMAT.read(stored);
    }
    // The pages that the event names are under way before the crawl stage hears of the job.
    JobState state = new JobState();
    state.running = job.roots();
    state.tasks = job.roots();
    state.pages = job.roots();
    return state;
  }

  void addMissing(String field, long count) {
    missing = missing == null ? new TreeMap<>() : missing;
    MissingFields.count(missing, field, count);
  }

  Map<String, Long> missing() {
    return missing == null ? Map.of() : new TreeMap<>(missing);
  }

  /** The job is closed. A retry counts its own answers. */
  void close() {
    answered = true;
    dormant = true;
    pagesReported = pages;
    results = 0;
    failures = 0;
    missing = null;
  }

  /** The job only waits for its running tasks to end. */
  boolean stopped() {
    return cancelled || failed;
  }

  byte[] toBytes() {
    return FORMAT.write(this);
  }
}

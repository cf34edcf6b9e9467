package dev.weir.stage.job;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.weir.event.Reason;
import dev.weir.stage.job.progress.BatchChange;
import dev.weir.stage.store.JobKeys;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A record of the crawl topic for the partition that keeps a batch's record. */
public sealed interface BatchCommand extends CrawlRecord {
  int KEY_BYTES = 16;

  /** What one transaction of an instance has changed. */
  @JsonTypeName(News.NAME)
  record News(List<BatchChange> changes) implements BatchCommand {
    public static final String NAME = "news";
  }

  /**
   * Failures that can be closed later: by a retry of the task or of the event, or by the next round
   * of the watch. It has one of these three.
   *
   * @param watch as {@link Job#watch}
   */
  @JsonTypeName("failed")
  record Failed(
      String batch,
      List<OpenFailure> failures,
      @Nullable Task task,
      @Nullable SentEvent event,
      @Nullable String watch)
      implements BatchCommand {
    /** The most failures in one record. */
    public static final int MOST = 1000;

    /** Adds to the counts of the failures that a retry can take up. */
    public void countIn(Map<Reason, Long> retryable, long more) {
      if (watch == null) {
        failures.forEach(one -> BatchChange.add(retryable, one.reason(), more));
      }
    }
  }

  /** A record of the failures topic, by its {@code failureId}. */
  record OpenFailure(String id, Reason reason) {}

  /** An event as its producer wrote it. */
  record SentEvent(String id, List<Job.Header> headers, byte[] value) {}

  /** Entries of the crawl stage's table that a finished run has saved for its retry. */
  @JsonTypeName("reopen")
  record Restore(List<WatchCommand.Saved> entries) implements BatchCommand {}

  /** The key of a batch's records, on the crawl topic and on the jobs topic. */
  static byte[] key(String batch) {
    return JobKeys.digest(batch);
  }
}

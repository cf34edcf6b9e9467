package dev.weir.stage.job.outgoing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.event.Reason;
import dev.weir.event.answer.Done;
import dev.weir.stage.job.BatchCommand;
import dev.weir.stage.job.Cancel;
import dev.weir.stage.job.CrawlRecord;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.Pause;
import dev.weir.stage.job.Report;
import dev.weir.stage.job.Task;
import dev.weir.stage.job.WatchCommand;
import dev.weir.stage.job.watched.WatchId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record that a stage sends, already encoded and known to fit its topic.
 *
 * @param key null for a record that goes to every partition
 * @param value if it is empty, the record is a tombstone, which deletes its key
 * @param topic set on a row
 * @param reason set on a failure, for the metrics
 * @param gaps set on a result, for the counts of missing fields
 * @param share set on an answer or a task that a batch's record counts
 */
public record OutgoingRecord(
    Channel channel,
    byte @Nullable [] key,
    byte[] value,
    List<Job.Header> headers,
    @Nullable String topic,
    @Nullable Reason reason,
    @Nullable MissingFields gaps,
    @Nullable Share share) {
  /**
   * What a record means to its batch.
   *
   * @param failureId set on a failure
   * @param incomplete a result has problems, or a closing record is truncated
   * @param cancelled it is the closing record of a cancelled event
   */
  public record Share(
      String batch, @Nullable String failureId, boolean incomplete, boolean cancelled) {
    static @Nullable Share of(Job job, boolean incomplete) {
      String batch = job.batch();
      return batch == null ? null : new Share(batch, null, incomplete, false);
    }

    static @Nullable Share of(Job job, Done done) {
      String batch = job.batch();
      return batch == null ? null : new Share(batch, null, done.truncated(), done.cancelled());
    }
  }

  /** The topics that stages write to. */
  public enum Channel {
    RESULTS,
    FAILURES,
    DONE,
    FRONTIER,
    CRAWL,
    CHANGES,
    /** The input topic, for the rounds of a schedule. */
    URLS,
    STATUS,
    /** The records of batches. */
    JOBS,
    /** The answers of the events that ask for a copy of their page. */
    COPIES,
    /** What each instance has done in the last few seconds. */
    ACTIVITY,
    /** The topics of the recipes' outputs. */
    ROWS
  }

  public static OutgoingRecord of(Task task) {
    byte[] queue = task.queue().getBytes(UTF_8);
    return new OutgoingRecord(
        Channel.FRONTIER,
        queue,
        task.toBytes(),
        List.of(),
        null,
        null,
        null,
        Share.of(task.job(), false));
  }

  /** For every partition, since a rendered page may ask any host. */
  public static OutgoingRecord of(Pause pause) {
    return internal(Channel.FRONTIER, null, pause.toBytes());
  }

  public static OutgoingRecord of(BatchCommand.Failed failed) {
    return internal(
        Channel.CRAWL, BatchCommand.key(failed.batch()), CrawlRecord.FORMAT.write(failed));
  }

  public static OutgoingRecord of(Report report) {
    return report(report.job(), CrawlRecord.FORMAT.write(report));
  }

  /** The key starts with a {@link BatchCommand#key}, which alone chooses its partition. */
  public static OutgoingRecord ofJobs(byte[] key, byte[] value) {
    return internal(Channel.JOBS, key, value);
  }

  /** Itself, unless it is the answer to an event that asks for a copy, which no consumer wants. */
  public OutgoingRecord routed() {
    boolean isAnswer = channel == Channel.RESULTS || channel == Channel.FAILURES;
    return isAnswer && share == null && Job.copyHeader(headers) != null
        ? new OutgoingRecord(Channel.COPIES, key, value, headers, null, null, null, null)
        : this;
  }

  /** This failure as its batch knows it; null if it is none, or has no batch. */
  public BatchCommand.@Nullable OpenFailure asOpenFailure() {
    String id = share == null ? null : share.failureId();
    return id == null || reason == null ? null : new BatchCommand.OpenFailure(id, reason);
  }

  public static List<OutgoingRecord> toAll(Cancel cancel) {
    return List.of(
        internal(Channel.FRONTIER, null, cancel.toBytes()),
        internal(Channel.CRAWL, null, CrawlRecord.FORMAT.write(cancel)));
  }

  static OutgoingRecord report(Job job, byte[] report) {
    String watch = job.watch();
    byte[] key = watch == null ? job.key() : watch.getBytes(UTF_8);
    return internal(Channel.CRAWL, key, report);
  }

  /** For the partition that has this watch or, without one, for every partition. */
  public static OutgoingRecord command(@Nullable WatchId watch, WatchCommand command) {
    byte[] key = watch == null ? null : watch.topicKey().getBytes(UTF_8);
    return internal(Channel.CRAWL, key, CrawlRecord.FORMAT.write(command));
  }

  /** For the partition that has the watched rows of this topic. */
  public static OutgoingRecord toRowsOf(String topic, WatchCommand command) {
    return internal(
        Channel.CRAWL, ("/rows/" + topic).getBytes(UTF_8), CrawlRecord.FORMAT.write(command));
  }

  /** A row whose size the caller has bounded. */
  public static OutgoingRecord row(
      String topic, String key, byte[] value, List<Job.Header> headers) {
    return new OutgoingRecord(
        Channel.ROWS, key.getBytes(UTF_8), value, headers, topic, null, null, null);
  }

  /** A record whose size the caller has bounded. */
  public static OutgoingRecord keyed(
      Channel channel, String key, byte[] value, List<Job.Header> headers) {
    return new OutgoingRecord(channel, key.getBytes(UTF_8), value, headers, null, null, null, null);
  }

  private static OutgoingRecord internal(Channel channel, byte @Nullable [] key, byte[] value) {
    return new OutgoingRecord(channel, key, value, List.of(), null, null, null, null);
  }
}

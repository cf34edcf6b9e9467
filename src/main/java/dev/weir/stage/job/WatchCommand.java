package dev.weir.stage.job;

import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.answer.Done;
import dev.weir.stage.job.watched.FieldRules;
import dev.weir.stage.job.watched.WatchId;
import dev.weir.stage.job.watched.WatchIdentity;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A record of the crawl topic that concerns a watch as a whole. */
public sealed interface WatchCommand extends CrawlRecord {
  /**
   * Begins a round. It commits with the job's first tasks, so it arrives before any report.
   *
   * @param watch its variant counts only if the identity says that the event has named it
   * @param recipe a digest of the queries, the steps and the key
   * @param identity null, like {@code fields}, if a release without variants has sent this
   */
  @JsonTypeName("round")
  record Start(
      Job job,
      WatchId watch,
      @Nullable String key,
      List<String> ignore,
      String recipe,
      @Nullable WatchIdentity identity,
      @Nullable FieldRules fields)
      implements WatchCommand {
    public Start of(WatchId variant) {
      return new Start(job, variant, key, ignore, recipe, identity, fields);
    }
  }

  /**
   * Sets or replaces a schedule, which answers the job.
   *
   * @param event the event of each round, without {@code every}
   */
  @JsonTypeName("repeat")
  record Repeat(
      Job job, WatchId watch, ObjectNode event, long everyMillis, @Nullable WatchIdentity identity)
      implements WatchCommand {
    public Repeat of(WatchId variant) {
      return new Repeat(job, variant, event, everyMillis, identity);
    }
  }

  /** An event of this watch was refused, so its schedule must not wait for that round. */
  @JsonTypeName("refused")
  record Refused(WatchId watch) implements WatchCommand {}

  /**
   * Names one watch's memory as a source of a topic's rows.
   *
   * @param memory the digest of its {@link WatchId}
   * @param name the digest of the watch's name, as {@code url} is that of its URL
   * @param sentAt when the round's event was produced
   * @param era grows when the memory may have missed that records are gone: after a forget, and
   *     after rounds that wrote to another topic or to none
   */
  record RowSource(String topic, byte[] memory, byte[] name, byte[] url, long era, long sentAt) {}

  /**
   * A round has seen a record, which has this row.
   *
   * @param record the digest of its key in the watch
   * @param layout a digest of the job's {@code RowTopic}
   * @param content a digest of all in the row that counts as a change; null if the round is not
   *     sure of it, so that a row of the same layout stays
   */
  @JsonTypeName("row")
  record RowSeen(
      RowSource source,
      byte[] record,
      String key,
      byte[] row,
      List<Job.Header> headers,
      byte[] layout,
      byte @Nullable [] content)
      implements WatchCommand {}

  /** A round has found that a record is gone. */
  @JsonTypeName("rowGone")
  record RowGone(RowSource source, byte[] record, List<Job.Header> headers)
      implements WatchCommand {}

  /**
   * Follows a round's last row, and closes its job, so that the lag counts the rows too.
   *
   * @param complete the round has seen every record
   */
  @JsonTypeName("rowsEnd")
  record RowsEnd(RowSource source, Job job, boolean complete, @Nullable Done done)
      implements WatchCommand {}

  /** Deletes what all watches of this name remember. It goes to every partition. */
  @JsonTypeName("forget")
  record Forget(String name) implements WatchCommand {}

  /** Entries of a memory that an earlier run has saved. Every run sends at least one of these. */
  @JsonTypeName("restore")
  record Restore(List<Saved> entries) implements WatchCommand {}

  /** An entry of the crawl stage's table. */
  record Saved(byte[] key, byte[] value) {}
}

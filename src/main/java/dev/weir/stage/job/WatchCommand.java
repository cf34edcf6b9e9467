package dev.weir.stage.job;

import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.node.ObjectNode;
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

  /** Deletes what all watches of this name remember. It goes to every partition. */
  @JsonTypeName("forget")
  record Forget(String name) implements WatchCommand {}

  /** Entries of a memory that an earlier run has saved. Every run sends at least one of these. */
  @JsonTypeName("restore")
  record Restore(List<Saved> entries) implements WatchCommand {}

  /** An entry of the crawl stage's table. */
  record Saved(byte[] key, byte[] value) {}
}

package dev.weir.job;

import dev.weir.event.Reason;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record that a stage sends, already encoded and known to fit its topic.
 *
 * @param key null for a record that goes to every partition
 * @param reason set on a failure, for the metrics
 */
public record Outgoing(
    Channel channel,
    byte @Nullable [] key,
    byte[] value,
    List<Job.Header> headers,
    @Nullable Reason reason) {

  /** The topics that stages write to. */
  public enum Channel {
    RESULTS,
    FAILURES,
    DONE,
    FRONTIER,
    CRAWL
  }

  public static Outgoing of(Task task) {
    byte[] key = task.queue().getBytes(StandardCharsets.UTF_8);
    return new Outgoing(Channel.FRONTIER, key, task.toBytes(), List.of(), null);
  }

  static List<Outgoing> toAll(Cancel cancel) {
    return List.of(
        new Outgoing(Channel.FRONTIER, null, cancel.toBytes(), List.of(), null),
        new Outgoing(Channel.CRAWL, null, Notice.FORMAT.write(cancel), List.of(), null));
  }

  public static Outgoing report(Job job, byte[] report) {
    return new Outgoing(Channel.CRAWL, job.key(), report, List.of(), null);
  }
}

package dev.weir.stage.job.progress;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.weir.event.Reason;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What one transaction has done to a batch. Its counts are differences. The names of its fields are
 * stored.
 */
public final class BatchChange {
  public String batch = "";

  /** The times of the first and the last thing that it tells. */
  public long from;

  public long to;

  /** New events, refused ones included. */
  public long events;

  /** Events and retried pages that have begun, less those that have ended. */
  public long open;

  public long results;

  /** The results that have problems. */
  public long incomplete;

  /** Null until it has a result. */
  public @Nullable FillCounts fills;

  /** An event has reached its page limit. */
  public boolean truncated;

  /** Events that a cancel has stopped. */
  public long cancelledEvents;

  /** A pause or a resume. */
  public @Nullable Boolean paused;

  /** True after a cancel, and false after an event that follows one. */
  public @Nullable Boolean cancelled;

  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public Map<Reason, Long> failures = new TreeMap<>();

  /** Tasks that were sent, less those that have ended, by the name of their queue. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public Map<String, Long> queues = new HashMap<>();

  /** By input partition, the offset after the batch's last record that admission has read. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public Map<Integer, Long> read = new TreeMap<>();

  public List<Retry> retries = new ArrayList<>();

  /** The watches, as {@code Job.watch} names them, of which a round has begun. */
  public List<String> rounds = new ArrayList<>();

  /** See {@link BatchRecord#requests}. */
  public List<String> requests = new ArrayList<>();

  /** A retry that was read from this input partition. */
  public record Retry(int partition, @Nullable Reason reason) {}

  /** Adds to a count of a map, which holds no zeros. */
  public static <K> void add(Map<K, Long> counts, K key, long more) {
    long sum = counts.getOrDefault(key, 0L) + more;
    if (sum == 0) {
      counts.remove(key);
    } else {
      counts.put(key, sum);
    }
  }
}

package dev.weir.stage.job.watched;

import dev.weir.stage.store.JobKeys;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * Names one watched event, which has its own memory, schedule and status.
 *
 * @param url that of the event, without a password
 * @param variant tells apart the events that share the name and URL, such as two searches. Null for
 *     the first, which users call {@link #FIRST}
 */
public record WatchId(String name, String url, @Nullable String variant) {
  private static final String FIRST = "1";

  public WatchId {
    variant = FIRST.equals(variant) ? null : variant;
  }

  public WatchId as(String otherVariant) {
    return new WatchId(name, url, otherVariant);
  }

  /** The variant as users write it. */
  public String label() {
    return variant == null ? FIRST : variant;
  }

  public byte[] digest() {
    return variant == null ? JobKeys.digest(name, url) : JobKeys.digest(name, url, variant);
  }

  /** The key on the crawl topic. All variants share it, so one partition can tell them apart. */
  public String topicKey() {
    return HexFormat.of().formatHex(JobKeys.digest(name, url));
  }
}

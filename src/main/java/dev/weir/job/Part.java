package dev.weir.job;

import dev.weir.event.Reason;
import dev.weir.extract.Draft;
import dev.weir.store.StoredFormat;
import dev.weir.store.Version1;

/**
 * What one page adds to a result of many pages.
 *
 * @param url the page, for its problems
 * @param firstHole the job-wide id of the draft's hole 0
 */
public record Part(String url, long firstHole, Draft draft) {
  private static final StoredFormat<Part> FORMAT = new StoredFormat<>(Part.class, Version1::part);

  /** A page that gave no value. */
  public static Part broken(String url, Reason reason, String message) {
    return new Part(url, 0, new Draft.Broken(reason, message));
  }

  public byte[] toBytes() {
    return FORMAT.write(this);
  }

  public static Part of(byte[] bytes) {
    return FORMAT.read(bytes);
  }
}

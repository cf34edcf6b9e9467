package dev.weir.job;

import dev.weir.event.Reason;
import dev.weir.store.StoredFormat;
import dev.weir.store.Version1;
import dev.weir.value.Draft;

/**
 * What one page adds to a result of many pages.
 *
 * @param url the page, for its problems
 * @param firstHole the job-wide id of the draft's hole 0
 */
public record PagePart(String url, long firstHole, Draft draft) {
  private static final StoredFormat<PagePart> FORMAT =
      new StoredFormat<>(PagePart.class, Version1::part);

  /** A page that gave no value. */
  public static PagePart broken(String url, Reason reason, String message) {
    return new PagePart(url, 0, new Draft.Broken(reason, message));
  }

  public byte[] toBytes() {
    return FORMAT.write(this);
  }

  public static PagePart of(byte[] bytes) {
    return FORMAT.read(bytes);
  }
}

package dev.weir.stage.job.draft;

import dev.weir.event.Reason;
import dev.weir.recipe.extract.Found;
import dev.weir.recipe.value.Draft;
import dev.weir.stage.store.StoredFormat;
import dev.weir.stage.store.Version1;
import org.jspecify.annotations.Nullable;

/**
 * What one page adds to a result of many pages.
 *
 * @param url the page, for its problems
 * @param firstHole the job-wide id of the draft's hole 0
 * @param doubt says why the page may be incomplete, if it may be
 * @param doubtedFor the reason of that problem; where it is left out, {@code render_error}
 */
public record PagePart(
    String url, long firstHole, Draft draft, @Nullable String doubt, @Nullable Reason doubtedFor) {
  private static final StoredFormat<PagePart> FORMAT =
      new StoredFormat<>(PagePart.class, Version1::part);

  /** A page that is known to be whole. */
  public PagePart(String url, long firstHole, Draft draft) {
    this(url, firstHole, draft, null, null);
  }

  public PagePart doubted(Found.@Nullable Doubt why) {
    return why == null ? this : new PagePart(url, firstHole, draft, why.message(), why.reason());
  }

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

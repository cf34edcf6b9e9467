package dev.weir.stage.job.progress;

import dev.weir.stage.store.StoredFormat;
import java.util.List;

/**
 * A record of the jobs topic that lists failures which are no longer open. Its key is that of its
 * batch's record, followed by a number. It is deleted after {@link BatchRecord#KEPT}.
 *
 * @param ids their {@code failureId}s
 */
public record ClosedFailures(List<String> ids) {
  public static final StoredFormat<ClosedFailures> FORMAT =
      new StoredFormat<>(ClosedFailures.class);
}

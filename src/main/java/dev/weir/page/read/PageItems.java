package dev.weir.page.read;

import dev.weir.recipe.extract.Found;
import dev.weir.recipe.query.Query;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.PageTask;
import dev.weir.stage.job.StreamCheckpoint;
import dev.weir.stage.store.JobKeys;
import dev.weir.url.CanonicalUrl;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Names the results of a page that wait for further pages. If one of them fails, a retry loads the
 * page again, and must then give that result alone. An item is known by its links, since its place
 * and its text may have changed by then. For one thread at a time.
 */
final class PageItems {
  /** The name of the answer of a query without {@code each}. */
  private static final String ONLY = "";

  private static final int MOST_ITEMS = 10_000;

  /** A larger task might not fit into one record with the result's draft. */
  private static final int LARGEST_TASK = 64 * 1024;

  private final PageTask task;
  private final Map<String, Integer> occurrences = new HashMap<>();
  private final boolean metBefore;
  private @Nullable Boolean retryable;
  private @Nullable String present;
  private boolean met;

  PageItems(PageTask task) {
    this.task = task;
    StreamCheckpoint checkpoint = task.checkpoint();
    // Only the wanted item can have used an id.
    metBefore = checkpoint != null && checkpoint.ids() > 0;
  }

  /** Takes the next thing that was found, and says whether the task wants it. */
  boolean wants(Found found) {

    Found.Answer answer =
        found instanceof Found.Held held
            ? held.keep()
            : found instanceof Found.Answer own ? own : null;
    present = answer == null || answer.holes().isEmpty() || !isRetryable() ? null : name(answer);
    boolean wanted =
        task.item() == null
            || ONLY.equals(task.item())
            || (!metBefore && task.item().equals(present));
    met |= wanted;
    return wanted;
  }

  /** The task that would give the latest item again; null if there is none. */
  @Nullable PageTask again() {
    return present == null ? null : task.again(task.job(), task.number(), present);
  }

  /** Whether the page lacks the item for which it was loaded. */
  boolean isMissing() {
    return task.item() != null && !task.isForLinks() && !met && !metBefore;
  }

  private boolean isRetryable() {
    if (retryable == null) {
      Job job = task.job();
      retryable =
          task.item() != null
              || (job.batch() != null
                  && job.watch() == null
                  && job.shape() != Job.Shape.JOIN
                  && task.placement() == null
                  && task.checkpoint() == null
                  && task.isSafeToRetry()
                  && task.toBytes().length <= LARGEST_TASK);
    }
    return retryable && occurrences.size() < MOST_ITEMS;
  }

  private String name(Found.Answer answer) {
    if (!Query.of(task.link().query()).each()) {
      return ONLY;
    }
    String[] links =
        answer.holes().stream()
            .flatMap(List::stream)
            .map(link -> CanonicalUrl.of(link.url()) + " " + link.request().body())
            .toArray(String[]::new);
    String digest = HexFormat.of().formatHex(JobKeys.digest(links));
    return digest + " " + occurrences.merge(digest, 1, Integer::sum);
  }
}

package dev.weir.page.read;

import dev.weir.event.Fault;
import dev.weir.event.Reason;
import dev.weir.event.answer.Failure;
import dev.weir.recipe.extract.Found;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.value.Drafts;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.PageTask;
import dev.weir.stage.job.StreamCheckpoint;
import dev.weir.stage.job.outgoing.TaskOutput;
import dev.weir.stage.store.JobKeys;
import dev.weir.url.CanonicalUrl;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides what a page gives when a retry loads it again, so that no result comes twice: the one
 * result that had failed on a further page, or only its links. An item is known by its links, since
 * its place and its text may have changed by then. For one thread at a time.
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
  private boolean refused;

  PageItems(PageTask task) {
    this.task = task;
    StreamCheckpoint checkpoint = task.checkpoint();
    // Only the wanted item can have used an id.
    metBefore = checkpoint != null && checkpoint.ids() > 0;
  }

  /** Takes the next thing that was found, and says whether the task wants it. */
  boolean wants(Found found) {
    if (task.isForLinks()) {
      return wantsLink(found);
    }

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

  /** The page's results were sent before. They now show only whether it is still that page. */
  private boolean wantsLink(Found found) {
    if (found instanceof Found.Next) {
      return true;
    }
    boolean fails =
        found instanceof Found.Miss
            || (found instanceof Found.Answer answer && Drafts.failsCheck(answer.value()));
    refused |= fails;
    met |= !fails;
    return false;
  }

  /** The task that would give the latest item again; null if there is none. */
  @Nullable PageTask again() {
    return present == null ? null : task.again(task.job(), task.number(), present);
  }

  /** Whether all the results that were passed over have failed their checks. */
  boolean hasOnlyRefused() {
    return refused && !met;
  }

  /** Why the page, once it has ended, has not given what it was loaded for; null if it has. */
  @Nullable Fault unmet() {
    if (task.isForLinks()) {
      return hasOnlyRefused() ? new Fault(Reason.CHECK_FAILED, "has failed its checks") : null;
    }
    return task.item() == null || met || metBefore
        ? null
        : new Fault(Reason.EXTRACT_ERROR, "the page no longer has the item that had failed");
  }

  /** The failure to report for one of the whole page, if any. */
  Optional<Failure> reported(Failure failure) {
    if (!task.isForLinks()) {
      return Optional.of(failure);
    }
    // The page's own answer stands, so this one must not read as a second.
    String lost = "its links could not be followed again: " + failure.message();
    return TaskOutput.isAbsent(failure)
        ? Optional.empty()
        : Optional.of(task.failure(failure.reason(), lost, failure.status(), failure.attempts()));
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

package dev.weir.page;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.weir.event.Reason;
import dev.weir.fetch.FetchException;
import dev.weir.fetch.FetchFailure;
import dev.weir.page.call.Caller;
import dev.weir.page.call.PermanentFailure;
import dev.weir.page.call.Turns;
import dev.weir.page.proxy.PageProxies;
import dev.weir.page.read.PageOutput;
import dev.weir.page.retry.HostMonitor;
import dev.weir.page.retry.RetryPolicy;
import dev.weir.page.retry.Tries;
import dev.weir.page.runtime.WorkContext;
import dev.weir.recipe.query.Query;
import dev.weir.stage.frontier.pace.HostHealth;
import dev.weir.stage.frontier.queue.ActiveTask;
import dev.weir.stage.job.DamagedTask;
import dev.weir.stage.job.PageTask;
import dev.weir.stage.job.UnexpectedFault;
import dev.weir.stage.job.outgoing.TaskOutput;
import dev.weir.stage.job.outgoing.TaskRecords;
import dev.weir.url.Url;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * The owner of one page, from its first request until its records are sent. It repeats the page's
 * attempt as {@link RetryPolicy} decides. Whatever happens, the page ends in {@link #finish}, once.
 *
 * <p>It has no thread of its own: it goes on in whichever thread completes the future that it waits
 * for. So only one thread works on it at a time, and it must never block.
 */
final class PageLoad {
  private final Random jitter;
  private final WorkContext work;
  private final ActiveTask active;
  private final Turns turns;
  private final PageProxies proxies;
  private final HostMonitor.Host host;
  private final PageAttempts attempts;

  PageLoad(PageLoader.Parts parts, ActiveTask active) {
    jitter = parts.jitter();
    work = parts.work();
    this.active = active;
    PageTask task = (PageTask) active.stored();
    turns = new Turns(active, work);
    proxies = parts.proxies().forPage(task.job());
    host = parts.hosts().hostOf(turns);
    attempts =
        new PageAttempts(parts, active, new Caller(work.settings(), task, turns, proxies), host);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The page's outcome goes to finish.
  void start() {
    completedFuture(this).thenCompose(PageLoad::load).whenComplete(this::finish);
  }

  /** A page that may have caused an outage must not be the one to find out that it is over. */
  private CompletableFuture<TaskRecords> load() {
    if (attempts.task().outages() == 0 || work.settings().offline() || !turns.isHostDown()) {
      return attempt();
    }
    return turns.atTurn(
        () ->
            turns.isHostDown() && host.probeTarget(attempts.task()).isPresent()
                ? probe().thenCompose(over -> turns.isHostDown() ? defer() : attempt())
                : attempt());
  }

  private CompletableFuture<TaskRecords> attempt() {
    return attempts
        .attempt()
        .thenApply(
            records -> {
              proxies.worked();
              host.diskWorks();
              return records;
            })
        .exceptionallyCompose(
            thrown -> {
              FetchFailure failure = active.isCancelled() ? null : FetchException.failureOf(thrown);
              return failure == null ? failedFuture(thrown) : failed(failure);
            });
  }

  /**
   * A failure of a proxy or of Weir's own machine costs no attempt. The policy decides on others.
   */
  private CompletableFuture<TaskRecords> failed(FetchFailure met) {
    if (met.reason() == Reason.CHALLENGE) {
      host.challenged(met);
    }
    FetchFailure failure = proxies.failed(met);
    if (failure == null) {
      turns.pin(); // Its task does not say which proxies it has tried.
      return retryAfter(Duration.ZERO);
    }
    if (host.waitsOut(failure)) {
      return retryAfter(Duration.ZERO);
    }
    host.failed(attempts.task(), failure);
    return decide(failure, false);
  }

  /** With {@code atTurn}, the page has waited for its host, and could send a probe now. */
  private CompletableFuture<TaskRecords> decide(FetchFailure failure, boolean atTurn) {
    PageTask task = attempts.task();
    HostHealth health = host.health(task, failure);
    int retries = work.settings().site(task.queue()).retries();
    Tries tries = new Tries(task.attempts(), task.outages());
    RetryPolicy.Decision decision = RetryPolicy.decide(failure, tries, retries, health);
    attempts.hasTried(decision.tries());
    return switch (decision.next()) {
      case RETRY -> retryAfter(RetryPolicy.backOff(decision.tries(), jitter));
      case PROBE ->
          atTurn
              ? probe().thenCompose(over -> decide(failure, false))
              : awaitProbe(failure, health);
      case DEFER -> defer();
      case FAIL -> failedFuture(new FetchException(failure));
    };
  }

  private CompletableFuture<TaskRecords> retryAfter(Duration wait) {
    work.meters().retried();
    turns.goFirstAfter(wait);
    // It waits outside the chain, where it could hold up the pages that share its robots.txt.
    CompletableFuture<TaskRecords> outcome = wait.isZero() ? load() : turns.atTurn(this::load);
    turns.paceChanged();
    return outcome;
  }

  /** By the page's turn, another page's answer or probe has often made its own needless. */
  private CompletableFuture<TaskRecords> awaitProbe(FetchFailure failure, HostHealth health) {
    turns.pin(); // Its task does not hold the failure that waits for the verdict.
    if (health.status() == HostHealth.Status.SILENT) {
      turns.goLast();
    }
    turns.paceChanged();
    return turns.atTurn(() -> decide(failure, true));
  }

  private CompletableFuture<Void> probe() {
    PageTask task = attempts.task();
    Optional<Url> target = host.probeTarget(task);
    return target.isEmpty()
        ? completedFuture(null)
        : attempts.probe(target.get()).thenAccept(failure -> host.probed(task, failure));
  }

  private CompletableFuture<TaskRecords> defer() {
    PageTask task = attempts.task();
    work.meters().retried();
    return completedFuture(new TaskOutput(task, task.cookies(), work.limits()).handOn(task));
  }

  /** The one way in which a page ends. */
  private void finish(@Nullable TaskRecords records, @Nullable Throwable thrown) {
    try {
      attempts.close();
      Throwable cause = thrown instanceof CompletionException ? thrown.getCause() : thrown;
      if (!(cause instanceof CancellationException) && !active.isCancelled()) {
        active.finish(cause == null ? Objects.requireNonNull(records) : failure(cause));
      }
    } catch (Throwable e) {
      work.fail(e);
    }
  }

  private TaskRecords failure(Throwable cause) {
    try {
      if (cause instanceof PermanentFailure refusal) {
        return failure(
            refusal.reason(), refusal.getMessage(), refusal.status(), refusal.attempted());
      }
      if (cause instanceof FetchException e) {
        FetchFailure failure = e.failure();
        return failure(
            failure.reason(), failure.message() + advice(failure), failure.status(), false);
      }
      Reason reason = attempts.hasResponse() ? Reason.EXTRACT_ERROR : Reason.BAD_RESPONSE;
      return failure(reason, UnexpectedFault.fault(cause).getMessage(), 0, true);
    } catch (RuntimeException | StackOverflowError e) {
      return TaskOutput.damaged(DamagedTask.of(attempts.task(), e), work.limits());
    }
  }

  /** With {@code attempted}, one more attempt has failed than the task counts. */
  private TaskRecords failure(Reason reason, String message, int status, boolean attempted) {
    int failed = attempts.task().attempts() + (attempted ? 1 : 0);
    return new PageOutput(attempts.task(), work.limits())
        .endWith(reason, attempts.redactor().of(message), status, failed);
  }

  private String advice(FetchFailure failure) {
    if (attempts.task().outages() >= RetryPolicy.MOST_OUTAGES) {
      return "; its host has gone down each time, so this page may be the cause";
    }
    // A file that is too large to load whole may only need another query.
    String rewrite =
        failure.reason() == Reason.TOO_LARGE
            ? Query.of(attempts.task().link().query()).whyNotStreamed()
            : null;
    return rewrite == null
        ? ""
        : ". If it is XML, CSV or a workbook, it can stream at any size once the query allows: "
            + rewrite;
  }
}

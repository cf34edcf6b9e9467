package dev.weir.work;

import dev.weir.fetch.http.Fetcher;
import dev.weir.limit.MemoryBudget;
import dev.weir.page.Caching;
import dev.weir.page.Extraction;
import dev.weir.page.PageLoader;
import dev.weir.page.Renderer;
import dev.weir.page.Retries;
import dev.weir.page.cache.CacheSettings;
import dev.weir.page.runtime.CrashGuard;
import dev.weir.page.runtime.Meters;
import dev.weir.page.runtime.Threads;
import dev.weir.page.runtime.WorkSettings;
import dev.weir.page.site.Site;
import dev.weir.page.site.Sites;
import dev.weir.stage.frontier.pace.Dispatcher;
import dev.weir.stage.frontier.pace.HostLimits;
import dev.weir.stage.frontier.pace.HostScheduler;
import dev.weir.stage.frontier.queue.ActiveTask;
import dev.weir.stage.frontier.queue.FetchStage;
import dev.weir.stage.frontier.queue.OutboxBudget;
import dev.weir.stage.frontier.queue.QueueSummary;
import dev.weir.stage.frontier.queue.StageResources;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.StepTask;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import dev.weir.stage.job.outgoing.RecordLimits;
import dev.weir.stage.store.Table;
import java.io.IOException;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The threads, slots and memory budgets that all partitions of an instance share. */
public final class Workers implements AutoCloseable {
  private static final int HOST_BYTES = 1024;

  /** Stored times must mean the same to the next process, but this clock never jumps. */
  private static final long EPOCH =
      TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis()) - System.nanoTime();

  private final CompletableFuture<Throwable> failure = new CompletableFuture<>();
  private final ScheduledThreadPoolExecutor timer;
  private final ExecutorService background;
  private final CrashGuard crashGuard;
  private final Dispatcher dispatcher;
  private final Retries retries;
  private final Extraction extraction;
  private final @Nullable Caching caching;
  private final Renderer renderer;
  private final StepRunner steps;
  private final StageResources resources;
  private final Map<FetchStage, Integer> stages = new ConcurrentHashMap<>();

  /** The caller closes the fetcher, after this. */
  @SuppressWarnings("FutureReturnValueIgnored") // What goes wrong completes the failure.
  public Workers(WorkSettings settings, Fetcher fetcher, RecordLimits limits, Meters meters)
      throws IOException {
    fetcher.failure().thenAccept(failure::complete);
    Threads threads = new Threads(failure::complete);
    timer = threads.timer();
    background = threads.pool("background", 4);
    crashGuard = new CrashGuard(settings.folder().resolve("running"));
    extraction = new Extraction(settings, crashGuard, limits, meters, threads, this::startReady);
    dispatcher =
        new Dispatcher(
            settings.politeness(),
            Workers::now,
            (job, nanos) -> timer.schedule(threads.watched(job), nanos, TimeUnit.NANOSECONDS),
            extraction::hasRoom,
            failure::complete);
    retries = new Retries(settings, dispatcher, limits, meters, Workers::now, new Random());
    steps = new StepRunner(settings, crashGuard, limits, threads, timer);
    CacheSettings cache = settings.cache();
    caching =
        cache == null ? null : new Caching(settings, cache, fetcher.allowedNetworks(), threads);
    renderer = new Renderer(settings, dispatcher, extraction, meters, threads, timer);
    PageLoader pages =
        new PageLoader(
            settings,
            dispatcher,
            retries,
            caching,
            fetcher::start,
            renderer,
            background,
            limits,
            meters,
            failure::complete);
    Consumer<ActiveTask> runner =
        task -> {
          if (task.stored() instanceof StepTask) {
            steps.submit(task);
          } else {
            pages.load(task);
          }
        };
    resources =
        new StageResources(
            dispatcher,
            () -> new SiteLimits(settings.sites().get()),
            runner,
            new OutboxBudget(),
            limits,
            Workers::now,
            perPartition(MemoryBudget.TASKS.bytes()),
            perPartition(MemoryBudget.HOSTS.bytes() / HOST_BYTES));
  }

  private record SiteLimits(Sites sites) implements HostLimits.Source {
    @Override
    public HostLimits of(String host) {
      Site site = sites.of(host);
      return new HostLimits(site.perHost(), site.delay(), !site.ignoreRobots());
    }
  }

  private static long now() {
    return EPOCH + System.nanoTime();
  }

  private LongSupplier perPartition(long all) {
    return () -> Math.max(1, all / Math.max(1, stages.size()));
  }

  private void startReady() {
    dispatcher.startReady();
  }

  /** Completes with the cause if a worker thread has died, so that some task would never end. */
  public CompletableFuture<Throwable> failure() {
    return failure;
  }

  /** Completes with the cause once trouble on Weir's own side has lasted for the outage wait. */
  public CompletableFuture<String> stuck() {
    return retries.stuck();
  }

  /**
   * Lets requests start until this {@link System#nanoTime}, and not after. At first there is no
   * limit.
   */
  public void ownUntil(long nanoTime) {
    dispatcher.ownUntil(EPOCH + nanoTime);
  }

  /**
   * Takes up a frontier partition from what its table holds.
   *
   * @param answered told of each job that gets its last answer here
   */
  public FetchStage open(
      int number, Table table, Consumer<OutgoingRecord> out, Consumer<Job> answered) {
    FetchStage stage = new FetchStage(resources, table, out, answered, stages::remove);
    stages.put(stage, number);
    return stage;
  }

  /** What each partition of this instance holds, by its number. */
  public Map<Integer, QueueSummary> summary() {
    return stages.entrySet().stream()
        .collect(
            Collectors.toMap(Map.Entry::getValue, e -> e.getKey().summary(), QueueSummary::plus));
  }

  public int browserPages() {
    return renderer.pagesOpen();
  }

  /** Requests in flight. */
  public int inFlight() {
    return dispatcher.ask(HostScheduler::running);
  }

  @Override
  public void close() {
    dispatcher.ownUntil(Long.MIN_VALUE);
    timer.shutdownNow();
    renderer.close();
    extraction.close();
    steps.close();
    if (caching != null) {
      caching.close();
    }
    background.shutdownNow();
    crashGuard.close();
  }

  RecordLimits limits() {
    return resources.limits();
  }
}

package dev.weir.app.engine;

import dev.weir.fetch.http.Fetcher;
import dev.weir.page.PageLoader;
import dev.weir.page.cache.CacheSettings;
import dev.weir.page.cache.DiskStore;
import dev.weir.page.chain.Caching;
import dev.weir.page.read.Extraction;
import dev.weir.page.render.Renderer;
import dev.weir.page.runtime.CrashGuard;
import dev.weir.page.runtime.Meters;
import dev.weir.page.runtime.StepRunner;
import dev.weir.page.runtime.Threads;
import dev.weir.page.runtime.WorkContext;
import dev.weir.page.runtime.WorkSettings;
import dev.weir.page.site.Site;
import dev.weir.page.site.Sites;
import dev.weir.stage.admit.Admission;
import dev.weir.stage.frontier.pace.Dispatcher;
import dev.weir.stage.frontier.pace.HostLimits;
import dev.weir.stage.frontier.queue.ActiveTask;
import dev.weir.stage.frontier.queue.FetchStages;
import dev.weir.stage.job.StepTask;
import dev.weir.stage.job.WaitingEvent;
import dev.weir.stage.job.outgoing.RecordLimits;
import java.io.IOException;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** The threads, slots and memory budgets that all partitions of an instance share. */
public final class Workers implements AutoCloseable {
  private final CompletableFuture<Throwable> failure = new CompletableFuture<>();
  private final ScheduledThreadPoolExecutor timer;
  private final ExecutorService background;
  private final CrashGuard crashGuard;
  private final Dispatcher dispatcher;
  private final PageLoader pages;
  private final Extraction extraction;
  private final ExecutorService cacheFinding;
  private final ExecutorService cacheOpening;
  private final Renderer renderer;
  private final StepRunner steps;
  private final FetchStages stages;

  /** The caller closes the fetcher, after this. */
  @SuppressWarnings("FutureReturnValueIgnored") // What goes wrong completes the failure.
  Workers(
      WorkSettings settings,
      Admission admission,
      Fetcher fetcher,
      RecordLimits limits,
      Meters meters)
      throws IOException {
    fetcher.failure().thenAccept(failure::complete);
    Threads threads = new Threads(failure::complete);
    timer = threads.timer();
    background = threads.pool("background", 4);
    crashGuard = new CrashGuard(settings.folder().resolve("running"));
    dispatcher =
        new Dispatcher(
            settings.politeness(),
            FetchStages::now,
            (job, nanos) -> timer.schedule(threads.watched(job), nanos, TimeUnit.NANOSECONDS),
            this::hasRoom,
            failure::complete);
    WorkContext work = new WorkContext(settings, dispatcher, limits, meters, threads, background);
    extraction = new Extraction(work, crashGuard);
    steps = new StepRunner(work, crashGuard, timer);
    CacheSettings cache = settings.cache();
    cacheFinding = threads.pool("cache-find", 1);
    cacheOpening = threads.pool("cache-open", 4);
    Caching caching =
        cache == null
            ? null
            : new Caching(
                new DiskStore(cache, settings.maxBody(), fetcher.allowedNetworks()),
                cache.offline(),
                cacheFinding,
                cacheOpening,
                background);
    renderer = new Renderer(work, extraction, timer);
    pages = new PageLoader(work, caching, fetcher::start, renderer, new Random());
    WaitingEvents events = new WaitingEvents(admission, background, timer);
    Consumer<ActiveTask> runner =
        task -> {
          if (task.stored() instanceof StepTask) {
            steps.submit(task);
          } else if (task.stored() instanceof WaitingEvent) {
            events.submit(task);
          } else {
            pages.load(task);
          }
        };
    stages =
        new FetchStages(dispatcher, () -> new SiteLimits(settings.sites().get()), runner, limits);
  }

  private record SiteLimits(Sites sites) implements HostLimits.Source {
    @Override
    public HostLimits of(String host) {
      Site site = sites.of(host);
      return new HostLimits(site.perHost(), site.delay(), !site.ignoreRobots());
    }
  }

  private boolean hasRoom() {
    return extraction.hasRoom();
  }

  /** Completes with the cause if a worker thread has died, so that some task would never end. */
  public CompletableFuture<Throwable> failure() {
    return failure;
  }

  /** Completes with the cause once trouble on Weir's own side has lasted for the outage wait. */
  public CompletableFuture<String> stuck() {
    return pages.stuck();
  }

  /** The fetch stages, which hand their tasks to these workers. */
  public FetchStages stages() {
    return stages;
  }

  public int browserPages() {
    return renderer.pagesOpen();
  }

  /** Requests in flight. */
  public int inFlight() {
    return dispatcher.scheduler().running();
  }

  @Override
  public void close() {
    dispatcher.ownUntil(Long.MIN_VALUE);
    timer.shutdownNow();
    renderer.close();
    extraction.close();
    steps.close();
    cacheFinding.shutdownNow();
    cacheOpening.shutdownNow();
    background.shutdownNow();
    crashGuard.close();
  }
}

package dev.weir.page;

import dev.weir.fetch.http.FetchRequest;
import dev.weir.fetch.http.Response;
import dev.weir.page.runtime.Meters;
import dev.weir.page.runtime.WorkSettings;
import dev.weir.stage.frontier.pace.Dispatcher;
import dev.weir.stage.frontier.queue.ActiveTask;
import dev.weir.stage.job.outgoing.RecordLimits;
import dev.weir.stage.job.outgoing.TaskRecords;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Starts page loads, and holds the parts that they share. Thread-safe. */
public final class PageLoader {
  /** Makes one request, as {@link Fetcher#start} does. */
  public interface Transport {
    void start(FetchRequest request, Runnable onSent, CompletableFuture<Response> result);
  }

  /** Runs the page's query on a response, and gives the page's last records. */
  public interface Reader {
    CompletableFuture<TaskRecords> read(PageLoad page, Response response);

    /** Makes an attempt at a page once this reader has room for its response. */
    default CompletableFuture<TaskRecords> inTurn(
        PageLoad page, Supplier<CompletableFuture<TaskRecords>> attempt) {
      return attempt.get();
    }
  }

  final WorkSettings settings;
  final Retries retries;
  final Pacing pacing;
  final @Nullable Caching caching;
  final Reader reader;
  final RecordLimits limits;
  final Consumer<Throwable> broken;

  /**
   * What a request passes, from the outside in. {@link Retries} repeats all of it, and the reading
   * too.
   */
  final List<Interceptor> chain;

  /** The same for a probe, which follows no redirect and has passed robots.txt before. */
  final List<Interceptor> probeChain;

  /**
   * The same for what a rendered page loads. It has the page's session, and the browser follows its
   * redirects.
   */
  final List<Interceptor> resourceChain;

  /**
   * Puts the chain together.
   *
   * @param caching null if there is no cache
   * @param background runs short jobs that may block
   * @param broken told if a page can never end
   */
  public PageLoader(
      WorkSettings settings,
      Dispatcher dispatcher,
      Retries retries,
      @Nullable Caching caching,
      Transport transport,
      Reader reader,
      Executor background,
      RecordLimits limits,
      Meters meters,
      Consumer<Throwable> broken) {
    this.settings = settings;
    this.retries = retries;
    this.caching = caching;
    this.reader = reader;
    this.limits = limits;
    this.broken = broken;
    pacing = new Pacing(dispatcher, broken);
    Interceptor headers = new OriginHeaders(settings);
    Interceptor robots = new RobotsCheck(settings, dispatcher, caching, background);
    Interceptor site = new SiteHeaders(settings);
    Interceptor sending = new Sending(transport, retries.proxies, meters);
    List<Interceptor> toNetwork =
        caching == null ? List.of(pacing, site, sending) : List.of(caching, pacing, site, sending);
    List<Interceptor> toHost =
        Stream.concat(Stream.of(new Refill(), robots), toNetwork.stream()).toList();
    Interceptor logins = new Logins(settings, toHost, retries, background, meters);
    chain =
        Stream.concat(Stream.of(new Redirects(), logins, new HttpsOnly(), headers), toHost.stream())
            .toList();
    probeChain = List.of(headers, pacing, site, sending);
    resourceChain = Stream.concat(Stream.of(new HttpsOnly(), headers), toNetwork.stream()).toList();
  }

  /** Never blocks. */
  public void load(ActiveTask task) {
    new PageLoad(this, task).start();
  }
}

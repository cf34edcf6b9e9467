package dev.weir.page;

import dev.weir.page.cache.MemoryStore;
import dev.weir.page.call.Chain;
import dev.weir.page.call.Interceptor;
import dev.weir.page.chain.Caching;
import dev.weir.page.chain.ForeignFiles;
import dev.weir.page.chain.HttpsOnly;
import dev.weir.page.chain.OriginHeaders;
import dev.weir.page.chain.Pacing;
import dev.weir.page.chain.RestoreSecrets;
import dev.weir.page.chain.RobotsCheck;
import dev.weir.page.chain.Sending;
import dev.weir.page.chain.SiteHeaders;
import dev.weir.page.login.Logins;
import dev.weir.page.proxy.ProxyRotation;
import dev.weir.page.read.PageReader;
import dev.weir.page.retry.HostMonitor;
import dev.weir.page.runtime.WorkContext;
import dev.weir.page.runtime.WorkSettings;
import dev.weir.stage.frontier.pace.Dispatcher;
import dev.weir.stage.frontier.queue.ActiveTask;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Puts the chains of interceptors together, and starts page loads. Thread-safe. */
public final class PageLoader {
  private final Parts parts;

  /**
   * What all page loads share.
   *
   * @param chain sends each call down the chain for its purpose
   * @param jitter varies the back-offs
   */
  record Parts(
      WorkContext work,
      Chain chain,
      PageReader reader,
      HostMonitor hosts,
      ProxyRotation proxies,
      Random jitter) {}

  /** The {@code diskCache} is null if there is none. */
  public PageLoader(
      WorkContext work,
      @Nullable Caching diskCache,
      Sending.Transport transport,
      PageReader reader,
      Random jitter) {
    WorkSettings settings = work.settings();
    Dispatcher dispatcher = work.dispatcher();
    ProxyRotation proxies = new ProxyRotation(work.meters(), dispatcher.clock());
    Interceptor httpsOnly = new HttpsOnly();
    Interceptor userHeaders = new OriginHeaders(settings);
    Interceptor robots = new RobotsCheck(dispatcher, work.background());

    // Each chain lists what a request passes, from the outside in.
    Chain network =
        Chain.of(
            List.of(new Pacing(dispatcher), new SiteHeaders(settings)),
            new Sending(transport, work.meters()));
    Chain cached = diskCache == null ? network : Chain.of(List.of(diskCache), network);
    Chain allowed = Chain.of(List.of(new RestoreSecrets(), robots), cached);
    Logins logins = new Logins(work, allowed, network, reader, proxies);
    Chain pages = Chain.of(List.of(new ForeignFiles(), logins, httpsOnly, userHeaders), allowed);
    Chain resources = Chain.of(List.of(httpsOnly, userHeaders), cached);
    Chain scripts =
        diskCache != null
            ? resources
            : Chain.of(List.of(httpsOnly, userHeaders, memoryCache(work)), network);
    Chain probes = Chain.of(List.of(logins::inOpenSession, userHeaders), network);

    Chain byPurpose =
        call ->
            switch (call.purpose()) {
              case PAGE, NAVIGATION -> pages.proceed(call);
              case RESOURCE -> resources.proceed(call);
              case SCRIPT -> scripts.proceed(call);
              case PROBE -> probes.proceed(call);
              case LOGIN, ROBOTS -> throw new IllegalArgumentException("begins within a chain");
            };
    HostMonitor hosts = new HostMonitor(dispatcher, settings.outageWait());
    parts = new Parts(work, byPurpose, reader, hosts, proxies, jitter);
  }

  private static Caching memoryCache(WorkContext work) {
    WorkSettings settings = work.settings();
    MemoryStore store = new MemoryStore(settings.maxBody(), settings.folder().resolve("bodies"));
    return new Caching(store, false, Runnable::run, work.background(), work.background());
  }

  /** Never blocks. */
  public void load(ActiveTask task) {
    new PageLoad(parts, task).start();
  }

  /** Completes with the cause once trouble on Weir's own side has lasted for the outage wait. */
  public CompletableFuture<String> stuck() {
    return parts.hosts().stuck();
  }
}

package dev.weir.app.engine;

import dev.weir.app.settings.QuerySettings;
import dev.weir.app.settings.ScrapeSettings;
import dev.weir.app.settings.ScrapeSettings.Limits;
import dev.weir.app.settings.ScrapeSettings.Network;
import dev.weir.app.settings.ScrapeSettings.Pace;
import dev.weir.event.Flag;
import dev.weir.fetch.http.FetchSettings;
import dev.weir.fetch.http.Fetcher;
import dev.weir.fetch.http.FileHandleLimits;
import dev.weir.fetch.net.DnsResolver;
import dev.weir.fetch.net.Proxies;
import dev.weir.fetch.net.Resolver;
import dev.weir.input.InputException;
import dev.weir.input.settings.RecipeFolder;
import dev.weir.input.settings.SitesFile;
import dev.weir.output.terminal.Terminal;
import dev.weir.page.browser.devtools.BrowserSettings;
import dev.weir.page.cache.CacheFolder;
import dev.weir.page.cache.CacheSettings;
import dev.weir.page.cache.DiskStore;
import dev.weir.page.read.FileFolder;
import dev.weir.page.runtime.WorkSettings;
import dev.weir.page.site.Site;
import dev.weir.page.site.Sites;
import dev.weir.recipe.Recipe;
import dev.weir.recipe.query.Query;
import dev.weir.stage.admit.Defaults;
import dev.weir.stage.admit.RecipeCatalog;
import dev.weir.stage.frontier.pace.Politeness;
import dev.weir.stage.job.PageTask;
import dev.weir.step.Steps;
import dev.weir.url.Url;
import io.netty.channel.EventLoop;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The settings with what they name on this machine, read and checked. It holds nothing open, and a
 * {@link Wiring} builds an engine from it.
 *
 * @param sites a {@link SitesFile}, if there is one
 * @param cache null if no responses are kept
 * @param handles the file handles of the fetcher, and the concurrency that they allow
 * @param resolvers makes the DNS resolver of each event loop
 */
public record Setup(
    ScrapeSettings settings,
    Supplier<Sites> sites,
    @Nullable CacheSettings cache,
    FileHandleLimits handles,
    Function<EventLoop, Resolver> resolvers) {

  /**
   * Reads the sites file and the certificates, and prepares the folders for files and the cache.
   *
   * @throws InputException for a setting that cannot work
   */
  public static Setup of(ScrapeSettings settings) {
    FileHandleLimits handles = FileHandleLimits.ample(settings.pace().concurrency());
    Supplier<Sites> sites;
    try {
      Fetcher.check(fetchSettings(settings, handles, Path.of("")));
      sites = readSites(settings.pace(), settings.network());
    } catch (IllegalArgumentException e) {
      throw new InputException(String.valueOf(e.getMessage()));
    }
    Path files = settings.folders().files();
    if (files != null) {
      try {
        FileFolder.prepare(files);
      } catch (IOException e) {
        throw InputException.of(Flag.FILES + " " + files, e);
      }
    }
    CacheSettings cache = settings.cache().resolve();
    if (cache != null) {
      try {
        CacheFolder.prepare(cache);
      } catch (IOException e) {
        throw InputException.of(Flag.CACHE + " " + cache.folder(), e);
      }
    }
    return new Setup(settings, sites, cache, handles, DnsResolver::system);
  }

  private static Supplier<Sites> readSites(Pace pace, Network network) {
    Site usual =
        Site.of(
            new Politeness(pace.concurrency(), pace.perHost(), pace.delay()),
            pace.retries(),
            pace.ignoreRobots(),
            network.userAgent(),
            Proxies.of(network.proxies(), System.getenv()),
            network.http2());
    Sites withoutFile = new Sites(usual);
    return network.sites() == null
        ? () -> withoutFile
        : new SitesFile(network.sites(), usual, System.getenv());
  }

  /**
   * This setup within the limit of open files. It tells {@code notices} what it has lowered.
   *
   * @param reserved the handles to leave to Kafka and the stores; see {@link HandleBudget#engine}
   */
  public Setup fit(int reserved, Terminal notices) {
    int wanted = settings.pace().concurrency();
    HandleBudget budget =
        HandleBudget.ofProcess(reserved + (cache == null ? 0 : DiskStore.HANDLES), wanted);
    FileHandleLimits fitted = budget.fit(wanted);
    String notice = budget.notice(wanted);
    if (notice != null) {
      notices.line("weir: " + notice);
    }
    return new Setup(settings, sites, cache, fitted, resolvers);
  }

  public Setup with(CacheSettings otherCache) {
    return new Setup(settings, sites, otherCache, handles, resolvers);
  }

  /** Loads the recipes and the plug-ins, and compiles the query. */
  public Defaults defaults(QuerySettings query) {
    Path folder = settings.folders().recipes();
    List<Recipe> recipes =
        folder == null
            ? List.of()
            : new RecipeFolder(folder)
                .states().values().stream().map(RecipeFolder.State::require).toList();
    return query.defaults(query.query(), RecipeCatalog.of(recipes), plugins());
  }

  /** The same for a service, which keeps its recipes up to date. */
  public Defaults serviceDefaults(QuerySettings query, RecipeCatalog recipes) {
    return query.defaults(query.serviceQuery(), recipes, plugins());
  }

  private Steps plugins() {
    Path folder = settings.folders().plugins();
    try {
      return folder == null ? Steps.NONE : Steps.load(folder);
    } catch (IllegalArgumentException e) {
      throw new InputException(Flag.PLUGINS + ": " + e.getMessage());
    }
  }

  /** Refuses a query that would fail for every page. */
  public void checkFiles(Query query) {
    InputException.require(
        settings.folders().files() != null || !query.savesFiles(),
        "as: file needs a folder; add " + Flag.FILES + " DIR");
  }

  /** Refuses a proxy that takes no connection, for which a run's first page would wait. */
  public void checkProxy(@Nullable Url first) {
    if (cache != null && cache.offline()) {
      return;
    }
    Url url = first == null || first.isFile() ? null : first;
    Proxies ways = sites.get().of(url == null ? "" : url.host()).proxies();
    boolean named = !settings.network().proxies().isEmpty();
    try {
      Proxies.probe(url != null ? ways.of(url) : named ? ways.http() : List.of());
    } catch (IllegalArgumentException e) {
      throw new InputException(String.valueOf(e.getMessage()));
    }
  }

  /** The caller closes it. {@code folder} is for bodies that do not fit in memory. */
  public Fetcher fetcher(Path folder) {
    return new Fetcher(fetchSettings(settings, handles, folder), resolvers);
  }

  private static FetchSettings fetchSettings(
      ScrapeSettings settings, FileHandleLimits handles, Path folder) {
    Network network = settings.network();
    return new FetchSettings(
        settings.limits().timeout(),
        settings.limits().maxBody(),
        handles,
        network.userAgent(),
        network.allowNetworks(),
        network.trustProxy(),
        network.cacert(),
        folder);
  }

  /** Null for what the results topic allows. */
  public @Nullable Integer maxResult() {
    Long bytes = settings.limits().maxResult();
    return bytes == null ? null : bytes.intValue();
  }

  WorkSettings work(Path folder, Steps steps, Predicate<PageTask> trusted) {
    Pace pace = settings.pace();
    Limits limits = settings.limits();
    ScrapeSettings.Browser browser = settings.browser();
    return new WorkSettings(
        new Politeness(handles.concurrency(), pace.perHost(), pace.delay()),
        sites,
        Objects.requireNonNullElse(pace.outageWait(), Pace.OUTAGE_WAIT),
        settings.network().headers(),
        trusted,
        limits.maxBody(),
        limits.extractTimeout(),
        steps,
        limits.stepTimeout(),
        folder,
        settings.baseUrl(),
        settings.folders().files(),
        limits.maxFile(),
        cache,
        new BrowserSettings(
            browser.program(), browser.pages(), browser.sandbox(), limits.timeout()));
  }
}

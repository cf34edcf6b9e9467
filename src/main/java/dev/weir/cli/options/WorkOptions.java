package dev.weir.cli.options;

import dev.weir.cli.process.Logs;
import dev.weir.event.Request;
import dev.weir.fetch.http.FetchLimits;
import dev.weir.fetch.http.FetchSettings;
import dev.weir.fetch.http.Fetcher;
import dev.weir.fetch.net.Proxies;
import dev.weir.input.InputException;
import dev.weir.input.settings.RecipeFile;
import dev.weir.input.settings.SitesFile;
import dev.weir.output.terminal.Terminal;
import dev.weir.page.FileFolder;
import dev.weir.page.cache.CacheSettings;
import dev.weir.page.cache.ResponseCache;
import dev.weir.page.runtime.WorkSettings;
import dev.weir.page.site.Site;
import dev.weir.page.site.Sites;
import dev.weir.page.site.secret.Secret;
import dev.weir.recipe.query.Query;
import dev.weir.stage.frontier.pace.Politeness;
import dev.weir.stage.job.PageTask;
import dev.weir.stage.job.outgoing.RecordLimits;
import dev.weir.step.Steps;
import dev.weir.url.Url;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** How pages are fetched and worked on: the options that run, try and serve share. */
public final class WorkOptions {
  private static final long MB = 1024 * 1024;
  private static final Duration OUTAGE_WAIT = Duration.ofMinutes(10);

  @Option(
      names = "--concurrency",
      paramLabel = "N",
      description = "Requests in flight. Default: 256.")
  int concurrency = 256;

  @Option(
      names = "--per-host",
      paramLabel = "N",
      description = "Requests in flight to one host name. Default: 4.")
  int perHost = 4;

  @Option(
      names = "--delay",
      paramLabel = "TIME",
      description = "Between the starts of requests to one host; 0 for none. Default: 250ms.")
  public Duration delay = Duration.ofMillis(250);

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description = "For a request; for a streamed file, its longest silence. Default: 30s.")
  Duration timeout = Duration.ofSeconds(30);

  @Option(
      names = "--retries",
      paramLabel = "N",
      description = "For faults that may pass. Default: 2.")
  int retries = 2;

  @Option(
      names = "--outage-wait",
      paramLabel = "TIME",
      description = "How long to wait for a host that stops answering. Default: 10m; 0 in try.")
  public @Nullable Duration outageWait;

  @Option(
      names = "--max-body",
      paramLabel = "SIZE",
      description = "Decoded size of a document that is loaded whole. Default: 16MB.")
  Size maxBody = new Size(16 * MB);

  @Option(names = "--files", paramLabel = "DIR", description = "Where as: file saves its files.")
  @Nullable Path files;

  @Option(
      names = "--max-file",
      paramLabel = "SIZE",
      description = "Size of one saved file, up to 100GB. Default: 10GB.")
  Size maxFile = new Size(10 * 1024 * MB);

  @Option(
      names = "--max-result",
      paramLabel = "SIZE",
      description = "Size of one result, up to 32MB. Default: the results topic's, at first 1MB.")
  @Nullable Size maxResult;

  @Option(
      names = "--extract-timeout",
      paramLabel = "TIME",
      description = "For the query on one page, or on one streamed item. Default: 10s.")
  public Duration extractTimeout = Duration.ofSeconds(10);

  @Option(names = "--ignore-robots", description = "Do not load or obey robots.txt.")
  boolean ignoreRobots;

  @Option(
      names = "--allow-network",
      paramLabel = "CIDR",
      split = ",",
      description = "Allow addresses that are not public, such as 10.0.0.0/8.")
  List<String> allowNetworks = new ArrayList<>();

  @Option(
      names = {"-H", "--header"},
      paramLabel = "'NAME: VALUE'",
      description = "For the origin of each event's own URL. Repeat it for several.")
  List<String> headers = new ArrayList<>();

  @Option(
      names = {"-A", "--user-agent"},
      paramLabel = "TEXT",
      description = "Default: " + Fetcher.USER_AGENT + ".")
  String userAgent = Fetcher.USER_AGENT;

  @Option(
      names = {"-x", "--proxy"},
      paramLabel = "URL",
      description =
          "http://, socks5:// or socks5h://, with USER:PASSWORD@ if needed. Repeat it for a pool. Default: http_proxy and https_proxy.")
  List<String> proxies = new ArrayList<>();

  @Option(
      names = "--trust-proxy",
      description = "Leave names to the proxy, which must then refuse private addresses itself.")
  boolean trustProxy;

  @Option(
      names = "--sites",
      paramLabel = "FILE",
      description = "Settings, secrets, logins and proxies for each site.")
  @Nullable Path sites;

  @Option(
      names = "--cacert",
      paramLabel = "FILE",
      description = "PEM certificates to trust, beside the JDK's.")
  @Nullable Path cacert;

  @Mixin CacheOptions cacheOptions = new CacheOptions();

  @Mixin BrowserOptions browser = new BrowserOptions();

  @Option(names = "--recipes", paramLabel = "DIR", description = "Queries for events to name.")
  @Nullable Path recipes;

  @Option(names = "--plugins", paramLabel = "DIR", description = "Jars with steps.")
  @Nullable Path plugins;

  @Option(
      names = "--step-timeout",
      paramLabel = "TIME",
      description = "For the steps on one result. Default: 60s.")
  Duration stepTimeout = Duration.ofSeconds(60);

  @Option(
      names = "--log",
      paramLabel = "FILE",
      description = "Where Kafka's warnings and stack traces go; - for standard error.")
  public @Nullable Path log;

  @Option(names = "--verbose", description = "Add Kafka's routine lines to the log.")
  public boolean verbose;

  /** Set by the commands that can read a saved page. */
  public @Nullable Url baseUrl;

  /** Set by {@link #check}. */
  private @Nullable Supplier<Sites> siteSettings;

  /** Set by {@link #check}, if there is a cache. */
  private @Nullable CacheSettings cache;

  /** Set by {@link #fit}. */
  private @Nullable FetchLimits fitted;

  /** Refuses settings that cannot work, before anything starts. */
  public void check() {
    require(concurrency >= 1 && concurrency <= 100_000, "--concurrency must be from 1 to 100000");
    require(perHost >= 1 && perHost <= 100_000, "--per-host must be from 1 to 100000");
    require(retries >= 0, "--retries must be 0 or more");
    require(!timeout.isZero(), "--timeout must be above zero, such as 30s");
    require(!extractTimeout.isZero(), "--extract-timeout must be above zero, such as 10s");
    require(!stepTimeout.isZero(), "--step-timeout must be above zero, such as 60s");
    require(
        maxBody.bytes() >= 1 && maxBody.bytes() <= 1024 * MB,
        "--max-body must be from 1 byte to 1GB");
    require(
        maxResult == null
            || (maxResult.bytes() >= RecordLimits.SMALLEST && maxResult.bytes() <= 32 * MB),
        "--max-result must be from 8KB to 32MB");
    require(
        maxFile.bytes() >= 1 && maxFile.bytes() <= 100 * 1024 * MB,
        "--max-file must be from 1 byte to 100GB");
    headers(headers);
    browser.settings(timeout);
    checked(
        () -> {
          Fetcher.check(fetch(Path.of("")));
          Site usual =
              Site.of(
                  new Politeness(concurrency, perHost, delay),
                  retries,
                  ignoreRobots,
                  userAgent,
                  Proxies.of(proxies, System.getenv()));
          Sites withoutFile = new Sites(usual);
          siteSettings =
              sites == null ? () -> withoutFile : new SitesFile(sites, usual, System.getenv());
        });
    if (files != null) {
      try {
        FileFolder.prepare(files);
      } catch (IOException e) {
        throw InputException.of("--files " + files, e);
      }
    }
    cache = cacheOptions.prepare();
    if (log != null) {
      Logs.to(log, verbose);
    }
  }

  /**
   * Refuses a proxy that takes no connection, for which the run's first page would otherwise wait.
   */
  public void checkProxy(@Nullable Url first) {
    if (cacheOptions.offline) {
      return;
    }
    Url url = first == null || first.isFile() ? null : first;
    Proxies ways = sites().get().of(url == null ? "" : url.host()).proxies();
    checked(
        () ->
            Proxies.probe(
                url != null ? ways.of(url) : proxies.isEmpty() ? List.of() : ways.http()));
  }

  /** Refuses a query that would fail for every page. */
  public void checkFiles(Query query) {
    require(files != null || !query.savesFiles(), "as: file needs a folder; add --files DIR");
  }

  /** A service sends {@code --header} to whichever host an event names. */
  public void refuseCredentials() {
    headers(headers)
        .forEach(
            (name, value) ->
                require(
                    !Secret.isInHeader(name, value),
                    "--header "
                        + name
                        + " would go to every host that an event names; put it under its host in a --sites file, as in example.org: {headers: {"
                        + name
                        + ": \"${SECRET}\"}}"));
  }

  /** A {@link SitesFile}, if there is one. */
  public Supplier<Sites> sites() {
    return Objects.requireNonNull(siteSettings);
  }

  private static void checked(Runnable check) {
    try {
      check.run();
    } catch (IllegalArgumentException e) {
      throw new InputException(String.valueOf(e.getMessage()));
    }
  }

  /**
   * Lowers the concurrency to what the limit of open files allows, and says so.
   *
   * @param engine the handles to leave to Kafka and the stores
   */
  public void fit(int engine) {
    HandleBudget budget =
        HandleBudget.ofProcess(engine + (cache == null ? 0 : ResponseCache.HANDLES), concurrency);
    FetchLimits limits = budget.fit(concurrency);
    String notice = budget.notice(concurrency);
    if (notice != null) {
      Terminal.STDERR.line("weir: " + notice);
    }
    fitted = limits;
    concurrency = limits.concurrency();
  }

  public FetchSettings fetch(Path scratch) {
    FetchLimits limits = fitted != null ? fitted : FetchLimits.ample(concurrency);
    return new FetchSettings(
        timeout, maxBody.bytes(), limits, userAgent, allowNetworks, trustProxy, cacert, scratch);
  }

  public WorkSettings work(Path folder, Steps steps, Predicate<PageTask> trusted) {
    return new WorkSettings(
        new Politeness(concurrency, perHost, delay),
        sites(),
        Objects.requireNonNullElse(outageWait, OUTAGE_WAIT),
        headers(headers),
        trusted,
        maxBody.bytes(),
        extractTimeout,
        steps,
        stepTimeout,
        folder,
        baseUrl,
        files,
        maxFile.bytes(),
        cache,
        browser.settings(timeout));
  }

  public @Nullable Integer maxResult() {
    return maxResult == null ? null : (int) maxResult.bytes();
  }

  public Map<String, Query> recipes() {
    Map<String, Query> queries = new TreeMap<>();
    if (recipes != null) {
      String folder = recipes + "/";
      RecipeFile.readAll(recipes)
          .forEach(
              (name, source) -> queries.put(name, QueryOptions.compile(folder + name, source)));
    }
    return queries;
  }

  public Steps steps() {
    try {
      return plugins == null ? Steps.NONE : Steps.load(plugins);
    } catch (IllegalArgumentException e) {
      throw new InputException("--plugins: " + e.getMessage());
    }
  }

  /** Reads headers as curl spells them. No message quotes a value. */
  public static Map<String, String> headers(List<String> lines) {
    Map<String, String> headers = new LinkedHashMap<>();
    for (String line : lines) {
      String[] parts = line.split(":", 2);
      require(parts.length == 2, "--header needs a name and a value, as in 'Accept-Language: de'");
      String name = parts[0].strip();
      Request.checkHeader("--header", name, parts[1]);
      String separator = name.equalsIgnoreCase("Cookie") ? "; " : ", ";
      headers.merge(name, parts[1].strip(), (first, next) -> first + separator + next);
    }
    return headers;
  }

  static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new InputException(otherwise);
    }
  }
}

package dev.weir.cli.options;

import dev.weir.app.settings.ScrapeSettings;
import dev.weir.app.settings.ScrapeSettings.Browser;
import dev.weir.app.settings.ScrapeSettings.Cache;
import dev.weir.app.settings.ScrapeSettings.Folders;
import dev.weir.app.settings.ScrapeSettings.Limits;
import dev.weir.app.settings.ScrapeSettings.Network;
import dev.weir.app.settings.ScrapeSettings.Pace;
import dev.weir.cli.process.Logs;
import dev.weir.event.Flag;
import dev.weir.event.Request;
import dev.weir.fetch.http.Fetcher;
import dev.weir.input.InputException;
import dev.weir.url.Url;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How pages are fetched and worked on: the options that run, try and serve share. */
public final class WorkOptions {
  @Option(
      names = Flag.CONCURRENCY,
      paramLabel = "N",
      description = "Requests in flight. Default: 256.")
  int concurrency = Pace.DEFAULT.concurrency();

  @Option(
      names = Flag.PER_HOST,
      paramLabel = "N",
      description = "Requests in flight to one host name. Default: 4.")
  int perHost = Pace.DEFAULT.perHost();

  @Option(
      names = Flag.DELAY,
      paramLabel = "TIME",
      description = "Between the starts of requests to one host; 0 for none. Default: 250ms.")
  Duration delay = Pace.DEFAULT.delay();

  @Option(
      names = Flag.TIMEOUT,
      paramLabel = "TIME",
      description = "For a request; for a streamed file, its longest silence. Default: 30s.")
  Duration timeout = Limits.DEFAULT.timeout();

  @Option(
      names = Flag.RETRIES,
      paramLabel = "N",
      description = "For faults that may pass. Default: 2.")
  int retries = Pace.DEFAULT.retries();

  @Option(
      names = "--outage-wait",
      paramLabel = "TIME",
      description = "How long to wait for a host that stops answering. Default: 10m; 0 in try.")
  @Nullable Duration outageWait;

  @Option(
      names = Flag.MAX_BODY,
      paramLabel = "SIZE",
      description = "Decoded size of a document that is loaded whole. Default: 16MB.")
  Size maxBody = new Size(Limits.DEFAULT.maxBody());

  @Option(names = Flag.FILES, paramLabel = "DIR", description = "Where as: file saves its files.")
  @Nullable Path files;

  @Option(
      names = Flag.MAX_FILE,
      paramLabel = "SIZE",
      description = "Size of one saved file, up to 100GB. Default: 10GB.")
  Size maxFile = new Size(Limits.DEFAULT.maxFile());

  @Option(
      names = Flag.MAX_RESULT,
      paramLabel = "SIZE",
      description = "Size of one result, up to 32MB. Default: the results topic's, at first 1MB.")
  @Nullable Size maxResult;

  @Option(
      names = Flag.EXTRACT_TIMEOUT,
      paramLabel = "TIME",
      description = "For the query on one page, or on one streamed item. Default: 10s.")
  Duration extractTimeout = Limits.DEFAULT.extractTimeout();

  @Option(names = Flag.IGNORE_ROBOTS, description = "Do not load or obey robots.txt.")
  boolean ignoreRobots;

  @Option(
      names = Flag.ALLOW_NETWORK,
      paramLabel = "CIDR",
      split = ",",
      description = "Allow addresses that are not public, such as 10.0.0.0/8.")
  List<String> allowNetworks = new ArrayList<>();

  @Option(
      names = {"-H", Flag.HEADER},
      paramLabel = "'NAME: VALUE'",
      description = "For the origin of each event's own URL. Repeat it for several.")
  List<String> headers = new ArrayList<>();

  @Option(
      names = {"-A", Flag.USER_AGENT},
      paramLabel = "TEXT",
      description = "Default: " + Fetcher.USER_AGENT + ".")
  String userAgent = Network.DEFAULT.userAgent();

  @Option(
      names = {"-x", Flag.PROXY},
      paramLabel = "URL",
      description =
          "http://, socks5:// or socks5h://, with USER:PASSWORD@ if needed. Repeat it for a pool. Default: http_proxy and https_proxy.")
  List<String> proxies = new ArrayList<>();

  @Option(
      names = Flag.TRUST_PROXY,
      description = "Leave names to the proxy, which must then refuse private addresses itself.")
  boolean trustProxy;

  @Option(
      names = "--no-http2",
      description = "Keep to HTTP/1.1. Otherwise TLS negotiates the version.")
  boolean noHttp2;

  @Option(
      names = Flag.SITES,
      paramLabel = "FILE",
      description = "Settings, secrets, logins and proxies for each site.")
  @Nullable Path sites;

  @Option(
      names = Flag.CACERT,
      paramLabel = "FILE",
      description = "PEM certificates to trust, beside the JDK's.")
  @Nullable Path cacert;

  @Option(
      names = Flag.CACHE,
      paramLabel = "DIR",
      description = "Keep responses there as WARC files, and load only what has changed.")
  @Nullable Path cache;

  @Option(
      names = Flag.CACHE_FOR,
      paramLabel = "TIME",
      description = "Use a cached response up to this old without asking. Default: 0.")
  @Nullable Duration cacheFor;

  @Option(names = Flag.OFFLINE, description = "Make no request; a page that is not cached fails.")
  boolean offline;

  @Option(
      names = Flag.CACHE_SIZE,
      paramLabel = "SIZE",
      description = "Size of the cache. Default: 1GB.")
  @Nullable Size cacheSize;

  @Option(
      names = Flag.CACHE_KEY,
      paramLabel = "FILE",
      description =
          "The secret that hides credentials in the cache. Default: ~/.local/state/weir/cache.key.")
  @Nullable Path cacheKey;

  @Option(
      names = Flag.BROWSER,
      paramLabel = "PATH",
      description = "Chromium or Chrome, for rendered pages. Default: one on the PATH.")
  @Nullable Path browser;

  @Option(
      names = Flag.BROWSER_PAGES,
      paramLabel = "N",
      description = "Pages open in the browser at once. Default: two for each core, up to 16.")
  int browserPages = Browser.DEFAULT.pages();

  @Option(
      names = Flag.NO_BROWSER_SANDBOX,
      description =
          "Run pages' scripts without the browser's sandbox: only for pages that you trust.")
  boolean noSandbox;

  @Option(names = Flag.RECIPES, paramLabel = "DIR", description = "Queries for events to name.")
  @Nullable Path recipes;

  @Option(names = Flag.PLUGINS, paramLabel = "DIR", description = "Jars with steps.")
  @Nullable Path plugins;

  @Option(
      names = Flag.STEP_TIMEOUT,
      paramLabel = "TIME",
      description = "For the steps on one result. Default: 60s.")
  Duration stepTimeout = Limits.DEFAULT.stepTimeout();

  @Option(
      names = Flag.LOG,
      paramLabel = "FILE",
      description = "Where Kafka's warnings and stack traces go; - for standard error.")
  @Nullable Path log;

  @Option(names = "--verbose", description = "Add Kafka's routine lines to the log.")
  public boolean verbose;

  /** {@code baseUrl} is an option of the commands that can read a saved page. */
  public ScrapeSettings settings(@Nullable Url baseUrl) {
    return new ScrapeSettings(
        new Pace(concurrency, perHost, delay, retries, outageWait, ignoreRobots),
        new Limits(
            timeout,
            extractTimeout,
            stepTimeout,
            maxBody.bytes(),
            bytes(maxResult),
            maxFile.bytes()),
        new Network(
            headers(Flag.HEADER, headers),
            userAgent,
            proxies,
            trustProxy,
            allowNetworks,
            cacert,
            sites,
            !noHttp2),
        new Browser(browser, browserPages, !noSandbox),
        new Folders(files, recipes, plugins),
        new Cache(cache, cacheFor, offline, bytes(cacheSize), cacheKey),
        baseUrl);
  }

  private static @Nullable Long bytes(@Nullable Size size) {
    return size == null ? null : size.bytes();
  }

  /** Starts the log that the options name, and says whether they name one. */
  public boolean startLog() {
    if (log != null) {
      Logs.to(log, verbose);
    }
    return log != null;
  }

  /** Reads headers as curl spells them. No message quotes a value. */
  public static Map<String, String> headers(String option, List<String> lines) {
    Map<String, String> headers = new LinkedHashMap<>();
    for (String line : lines) {
      String[] parts = line.split(":", 2);
      InputException.require(
          parts.length == 2, option + " needs a name and a value, as in 'Accept-Language: de'");
      String name = parts[0].strip();
      Request.checkHeader(option, name, parts[1]);
      String separator = name.equalsIgnoreCase("Cookie") ? "; " : ", ";
      headers.merge(name, parts[1].strip(), (first, next) -> first + separator + next);
    }
    return headers;
  }
}

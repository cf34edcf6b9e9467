package dev.weir.app.settings;

import static dev.weir.input.InputException.require;

import dev.weir.event.Flag;
import dev.weir.event.Request;
import dev.weir.fetch.http.Fetcher;
import dev.weir.input.InputException;
import dev.weir.page.browser.devtools.BrowserSettings;
import dev.weir.page.cache.CacheSettings;
import dev.weir.stage.job.outgoing.RecordLimits;
import dev.weir.url.Url;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How pages are fetched and worked on: what run, try and serve share. Each group refuses a value
 * that cannot work, with an {@link InputException}.
 *
 * @param baseUrl where a saved page counts as coming from
 */
public record ScrapeSettings(
    Pace pace,
    Limits limits,
    Network network,
    Browser browser,
    Folders folders,
    Cache cache,
    @Nullable Url baseUrl) {
  private static final long MB = 1L << 20;
  private static final long GB = 1L << 30;

  /** A try waits out no outage, unless told to, and needs no delay for a single page. */
  public ScrapeSettings forTry(int pages) {
    Duration delay = pages == 1 ? Duration.ZERO : pace.delay();
    Duration wait = Objects.requireNonNullElse(pace.outageWait(), Duration.ZERO);
    Pace quick =
        new Pace(
            pace.concurrency(), pace.perHost(), delay, pace.retries(), wait, pace.ignoreRobots());
    return new ScrapeSettings(quick, limits, network, browser, folders, cache, baseUrl);
  }

  static void requireUpTo(int most, int value, String setting) {
    require(value >= 1 && value <= most, setting + " must be from 1 to " + most);
  }

  /**
   * How hard sites are asked.
   *
   * @param outageWait null for the use's own default
   */
  public record Pace(
      int concurrency,
      int perHost,
      Duration delay,
      int retries,
      @Nullable Duration outageWait,
      boolean ignoreRobots) {
    public static final Pace DEFAULT = new Pace(256, 4, Duration.ofMillis(250), 2, null, false);
    public static final Duration OUTAGE_WAIT = Duration.ofMinutes(10);

    public Pace {
      requireUpTo(100_000, concurrency, Flag.CONCURRENCY);
      requireUpTo(100_000, perHost, Flag.PER_HOST);
      require(retries >= 0, Flag.RETRIES + " must be 0 or more");
    }
  }

  /**
   * The time and the bytes that one page may take.
   *
   * @param maxResult null for what the results topic allows
   */
  public record Limits(
      Duration timeout,
      Duration extractTimeout,
      Duration stepTimeout,
      long maxBody,
      @Nullable Long maxResult,
      long maxFile) {
    public static final Limits DEFAULT =
        new Limits(
            Duration.ofSeconds(30),
            Duration.ofSeconds(10),
            Duration.ofSeconds(60),
            16 * MB,
            null,
            10 * GB);

    public Limits {
      require(!timeout.isZero(), Flag.TIMEOUT + " must be above zero, such as 30s");
      require(!extractTimeout.isZero(), Flag.EXTRACT_TIMEOUT + " must be above zero, such as 10s");
      require(!stepTimeout.isZero(), Flag.STEP_TIMEOUT + " must be above zero, such as 60s");
      require(maxBody >= 1 && maxBody <= GB, Flag.MAX_BODY + " must be from 1 byte to 1GB");
      require(
          maxResult == null || (maxResult >= RecordLimits.SMALLEST && maxResult <= 32 * MB),
          Flag.MAX_RESULT + " must be from 8KB to 32MB");
      require(maxFile >= 1 && maxFile <= 100 * GB, Flag.MAX_FILE + " must be from 1 byte to 100GB");
    }
  }

  /**
   * What requests carry, and which ways they may take.
   *
   * @param headers for the origin of each event's own URL
   * @param proxies none to follow the environment, and one empty text for no proxy
   * @param allowNetworks ranges of addresses that are not public, and may be loaded all the same
   * @param sites a file with settings for single sites
   */
  public record Network(
      Map<String, String> headers,
      String userAgent,
      List<String> proxies,
      boolean trustProxy,
      List<String> allowNetworks,
      @Nullable Path cacert,
      @Nullable Path sites,
      boolean http2) {
    public static final Network DEFAULT =
        new Network(Map.of(), Fetcher.USER_AGENT, List.of(), false, List.of(), null, null, true);

    public Network {
      headers.forEach((name, value) -> Request.checkHeader(Flag.HEADER, name, value));
      headers = Collections.unmodifiableMap(new LinkedHashMap<>(headers));
      proxies = List.copyOf(proxies);
      allowNetworks = List.copyOf(allowNetworks);
    }

    /** Leaves out the headers' values and the proxies, which may hold secrets. */
    @Override
    public String toString() {
      return "Network[headers=" + headers.keySet() + "]";
    }
  }

  /** How pages are rendered. Without a {@code program}, Weir looks for one. */
  public record Browser(@Nullable Path program, int pages, boolean sandbox) {
    public static final Browser DEFAULT = new Browser(null, BrowserSettings.usualPages(), true);

    public Browser {
      requireUpTo(256, pages, Flag.BROWSER_PAGES);
    }
  }

  /** The folders for saved files, for queries that events can name, and for jars with steps. */
  public record Folders(@Nullable Path files, @Nullable Path recipes, @Nullable Path plugins) {
    public static final Folders NONE = new Folders(null, null, null);
  }

  /** Whether responses are kept on disk. Null stands for the default; see {@link CacheSettings}. */
  public record Cache(
      @Nullable Path folder,
      @Nullable Duration freshFor,
      boolean offline,
      @Nullable Long size,
      @Nullable Path keyFile) {
    public static final Cache NONE = new Cache(null, null, false, null, null);

    /** The checked settings with their defaults, or null if there is no cache. */
    public @Nullable CacheSettings resolve() {
      if (folder == null) {
        require(
            !offline && freshFor == null && size == null && keyFile == null,
            "%s, %s, %s and %s need a cache; add %s DIR"
                .formatted(
                    Flag.OFFLINE, Flag.CACHE_FOR, Flag.CACHE_SIZE, Flag.CACHE_KEY, Flag.CACHE));
        return null;
      }
      require(
          !offline || freshFor == null,
          Flag.OFFLINE + " uses responses of any age; leave out " + Flag.CACHE_FOR);
      require(size == null || size >= MB, Flag.CACHE_SIZE + " must be 1MB or more");
      require(
          keyFile == null
              || !keyFile
                  .toAbsolutePath()
                  .normalize()
                  .startsWith(folder.toAbsolutePath().normalize()),
          "%s must lie outside %s, or whoever has the cache could try out passwords"
              .formatted(Flag.CACHE_KEY, Flag.CACHE));
      return new CacheSettings(
          folder,
          size == null ? GB : size,
          Objects.requireNonNullElse(freshFor, Duration.ZERO),
          offline,
          Objects.requireNonNullElseGet(keyFile, Cache::usualKeyFile));
    }

    private static Path usualKeyFile() {
      String state = System.getenv().getOrDefault("XDG_STATE_HOME", "");
      String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
      return (state.isEmpty() ? Path.of(home, ".local", "state") : Path.of(state))
          .resolve("weir/cache.key");
    }
  }
}

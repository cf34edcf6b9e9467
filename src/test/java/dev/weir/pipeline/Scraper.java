package dev.weir.pipeline;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.Schemas;
import dev.weir.app.Closer;
import dev.weir.app.engine.DryRun;
import dev.weir.app.engine.Setup;
import dev.weir.app.engine.Wiring;
import dev.weir.app.engine.Workers;
import dev.weir.app.settings.ScrapeSettings;
import dev.weir.app.settings.ScrapeSettings.Browser;
import dev.weir.app.settings.ScrapeSettings.Cache;
import dev.weir.app.settings.ScrapeSettings.Folders;
import dev.weir.app.settings.ScrapeSettings.Limits;
import dev.weir.app.settings.ScrapeSettings.Network;
import dev.weir.app.settings.ScrapeSettings.Pace;
import dev.weir.event.Json;
import dev.weir.fetch.http.Fetcher;
import dev.weir.fetch.http.FileHandleLimits;
import dev.weir.fetch.net.Proxies;
import dev.weir.fetch.net.StubResolver;
import dev.weir.input.settings.RecipeFile;
import dev.weir.page.cache.CacheSettings;
import dev.weir.page.runtime.Meters;
import dev.weir.page.site.Placeholders;
import dev.weir.page.site.Site;
import dev.weir.page.site.Sites;
import dev.weir.recipe.query.Query;
import dev.weir.stage.admit.Defaults;
import dev.weir.stage.admit.RecipeCatalog;
import dev.weir.stage.frontier.pace.Politeness;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import dev.weir.stage.job.outgoing.RecordLimits;
import dev.weir.stage.store.MemoryTable;
import dev.weir.stage.store.Table;
import dev.weir.stage.store.Tables;
import dev.weir.step.Steps;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The engine without a broker, on real sockets. Every name resolves to 127.0.0.1, and every output
 * is held against its schema. Set the fields before the first event.
 */
public final class Scraper implements AutoCloseable {
  public final List<JsonNode> results = new ArrayList<>();
  public final List<JsonNode> failures = new ArrayList<>();
  public final List<JsonNode> done = new ArrayList<>();
  public final List<byte[]> internal = new ArrayList<>();

  public Politeness politeness = new Politeness(64, 8, Duration.ZERO);
  public int retries;
  public Path cacert;
  public Path files;
  public CacheSettings cache;
  public boolean trusted;
  public boolean renderAll;
  public Path browser;
  public int browserPages = 2;
  public long maxFile = 1L << 30;
  public Duration outageWait = Duration.ofMinutes(10);
  public Duration stepTimeout = Duration.ofMinutes(1);
  public boolean obeyRobots;
  public Map<String, String> headers = Map.of();
  public List<String> allowed = List.of("127.0.0.0/8");
  public Duration timeout = Duration.ofSeconds(30);
  public long maxBody = 16 << 20;
  public RecordLimits limits = new RecordLimits(1 << 20, 1 << 20);
  public Map<String, String> environment = Map.of();
  public List<String> proxies = List.of();
  public Steps steps = Steps.NONE;
  public boolean checkSchemas = true;
  public Meters meters = Meters.NONE;
  public Runnable onResult = () -> {};
  public Function<String, List<InetAddress>> resolver =
      name -> List.of(InetAddress.getLoopbackAddress());

  private final Path folder;
  private final Table queues = new MemoryTable();
  private final Table jobs = new MemoryTable();
  private final Closer parts = new Closer();
  private volatile Sites sites;
  private DryRun run;

  public Scraper(Path folder) {
    this.folder = folder;
  }

  public static JsonNode yaml(String text) {
    return RecipeFile.read(new ByteArrayInputStream(text.getBytes(UTF_8)), "test.yaml");
  }

  /** Sets or replaces the sites file, which is written in YAML. */
  public Scraper sites(String file) {
    sites = Sites.parse(yaml(file), options(), new Placeholders(environment, path -> ""));
    return this;
  }

  private Site options() {
    return Site.of(
        politeness, retries, !obeyRobots, Fetcher.USER_AGENT, Proxies.of(proxies, Map.of()), true);
  }

  /** Sends an event written in YAML, or a bare URL, whose query is then //title. */
  public Scraper send(String event) {
    start();
    run.send(event.startsWith("http") ? event.getBytes(UTF_8) : Json.bytes(yaml(event)));
    return this;
  }

  public Scraper send(String url, JsonNode query) {
    return send(Json.object().put("url", url).set("extract", query).toString());
  }

  /** Works until all is answered, and checks that nothing stays stored. */
  public Scraper finish() {
    answerAll();
    assertThat(Tables.size(queues) + Tables.size(jobs)).as("entries left in the tables").isZero();
    return this;
  }

  public void answerAll() {
    run.finish();
  }

  public void until(BooleanSupplier condition) {
    run.runUntil(condition);
  }

  public int inFlight() {
    return run.workers().inFlight();
  }

  /** The values of all results, as compact JSON with single quotes. */
  public List<String> values() {
    return results.stream().map(r -> r.get("value").toString().replace('"', '\'')).toList();
  }

  public List<String> reasons() {
    return failures.stream().map(failure -> failure.get("reason").asText()).toList();
  }

  public String closing() {
    assertThat(done).hasSize(1);
    return done.get(0).toString().replace('"', '\'');
  }

  Workers work() {
    start();
    return run.workers();
  }

  private void start() {
    if (run != null) {
      return;
    }
    sites = sites == null ? new Sites(options()) : sites;
    ScrapeSettings settings =
        new ScrapeSettings(
            new Pace(
                politeness.concurrency(),
                politeness.perHost(),
                politeness.delay(),
                retries,
                outageWait,
                !obeyRobots),
            new Limits(timeout, Duration.ofSeconds(30), stepTimeout, maxBody, null, maxFile),
            new Network(headers, Fetcher.USER_AGENT, proxies, true, allowed, cacert, null, true),
            new Browser(browser, browserPages, true),
            new Folders(files, null, null),
            Cache.NONE,
            null);
    Setup setup =
        new Setup(
            settings,
            () -> sites,
            cache,
            FileHandleLimits.ample(politeness.concurrency()),
            loop -> new StubResolver(resolver));
    Defaults defaults =
        new Defaults(
            Query.of("\"//title\""), RecipeCatalog.of(List.of()), Json.object(), steps, renderAll);
    Wiring wiring = new Wiring(setup, defaults, task -> trusted, meters, parts);
    try {
      run =
          wiring.dryRun(
              folder, parts.add(setup.fetcher(folder)), limits, queues, jobs, this::record);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void record(OutgoingRecord record) {
    switch (record.channel()) {
      case RESULTS -> {
        results.add(checked("result", record));
        onResult.run();
      }
      case FAILURES -> failures.add(checked("failure", record));
      case DONE -> done.add(checked("done", record));
      default -> internal.add(record.value());
    }
  }

  private JsonNode checked(String schema, OutgoingRecord record) {
    if (checkSchemas) {
      Schemas.check(schema, new String(record.value(), UTF_8));
    }
    return Json.read(record.value());
  }

  /** Looks through the results, the failures and the internal records. */
  void assertNoRecordHolds(String... secrets) {
    Stream<String> outputs =
        Stream.of(results, failures).flatMap(List::stream).map(JsonNode::toString);
    assertThat(
            Stream.concat(outputs, internal.stream().map(bytes -> new String(bytes, ISO_8859_1))))
        .isNotEmpty()
        .noneMatch(text -> Stream.of(secrets).anyMatch(text::contains));
  }

  @Override
  public void close() {
    parts.close();
  }
}

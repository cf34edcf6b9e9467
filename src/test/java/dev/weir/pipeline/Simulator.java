package dev.weir.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.document.HtmlReader;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.fetch.FetchException;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.body.BodyBudget;
import dev.weir.fetch.body.BodyBuffer;
import dev.weir.fetch.body.ReadDeadline;
import dev.weir.fetch.body.ResponseBody;
import dev.weir.fetch.http.Cookies;
import dev.weir.fetch.http.FetchRequest;
import dev.weir.fetch.http.Response;
import dev.weir.fetch.net.Proxies;
import dev.weir.page.PageLoader;
import dev.weir.page.browser.devtools.BrowserSettings;
import dev.weir.page.read.PageOutput;
import dev.weir.page.read.PageReader;
import dev.weir.page.runtime.Meters;
import dev.weir.page.runtime.Threads;
import dev.weir.page.runtime.WorkContext;
import dev.weir.page.runtime.WorkSettings;
import dev.weir.page.site.Sites;
import dev.weir.recipe.extract.Extractor;
import dev.weir.recipe.value.Page;
import dev.weir.stage.admit.Admission;
import dev.weir.stage.admit.Events;
import dev.weir.stage.batch.BatchNews;
import dev.weir.stage.crawl.CrawlStage;
import dev.weir.stage.frontier.pace.Dispatcher;
import dev.weir.stage.frontier.pace.Politeness;
import dev.weir.stage.frontier.queue.FetchStage;
import dev.weir.stage.frontier.queue.OutboxBudget;
import dev.weir.stage.frontier.queue.QueueSummary;
import dev.weir.stage.frontier.queue.StageResources;
import dev.weir.stage.job.BatchCommand;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.PageTask;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import dev.weir.stage.job.outgoing.TaskRecords;
import dev.weir.stage.job.progress.BatchRecord;
import dev.weir.stage.job.progress.ClosedFailures;
import dev.weir.stage.store.MemoryTable;
import dev.weir.step.Steps;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The real fetch and crawl stages on one thread and a fake clock. A seed picks what happens next: a
 * record arrives, a stage ticks, or time passes. Set the fields, and then call {@link #open}.
 */
final class Simulator {
  static final long SECOND = 1_000_000_000;
  private static final Extractor EXTRACTOR =
      new Extractor(Duration.ofSeconds(30), HtmlReader::read);

  /** Answers a request. */
  interface Site {
    /** An HTTP status, 0 for a refused connection, or -1 for trouble on Weir's own side. */
    int status(String host, String path);
  }

  final MemoryTable queues = new MemoryTable();
  final MemoryTable jobs = new MemoryTable();
  final List<JsonNode> results = new ArrayList<>();
  final List<JsonNode> failures = new ArrayList<>();
  final List<JsonNode> done = new ArrayList<>();
  final List<Asked> requests = new ArrayList<>();

  /** What the jobs topic has, by batch. */
  final Map<String, BatchRecord> records = new HashMap<>();

  final Set<String> closedFailures = new HashSet<>();
  final Random random;
  Admission admission = Events.ADMISSION;
  long now = 1_700_000_000 * SECOND;
  long unanswered;
  Politeness politeness = new Politeness(16, 4, Duration.ZERO);
  int retries = 2;
  Duration outageWait = Duration.ofMinutes(10);
  long windowBytes = 1 << 20;
  int hosts = 1000;
  Duration retryAfter;
  Site site = (host, path) -> 200;

  /** How much longer than usual the latest request takes. */
  Supplier<Duration> slowness = () -> Duration.ZERO;

  /** A page {@code /N/...} has N links. */
  Function<String, String> hostOfLink = path -> "a.test";

  /** The paths that a page links to besides. */
  Map<String, List<String>> moreLinks = Map.of();

  /** The paths of the pages that have no title. */
  Set<String> untitled = Set.of();

  /** The Content-Type of the pages that a crawl finds. */
  String crawledType = "image/png";

  private final Deque<byte[]> frontierTopic = new ArrayDeque<>();
  private final Deque<byte[]> crawlTopic = new ArrayDeque<>();
  private final NavigableMap<Long, Runnable> timers = new TreeMap<>();
  private final List<Throwable> crashes = new ArrayList<>();
  private FetchStage partition;
  private CrawlStage crawl;
  private final BatchNews news = new BatchNews(() -> now / 1_000_000);
  private long offset;
  private long crawlOffset;

  record Asked(String host, String path, long time) {}

  Simulator(long seed) {
    random = new Random(seed);
  }

  /** Starts both stages from their tables alone, as a new process does. */
  void open() {
    if (partition != null) {
      partition.close();
    }
    timers.clear();
    Sites sites =
        new Sites(
            dev.weir.page.site.Site.of(
                politeness, retries, true, "test", Proxies.of(List.of()), true));
    WorkSettings settings =
        new WorkSettings(
            politeness,
            () -> sites,
            outageWait,
            Map.of(),
            task -> false,
            1 << 20,
            Duration.ofSeconds(30),
            Steps.NONE,
            Duration.ofSeconds(30),
            Path.of(""),
            null,
            null,
            0,
            null,
            new BrowserSettings(null, 1, true, Duration.ofSeconds(30)));
    Consumer<Throwable> broken = crashes::add;
    Dispatcher dispatcher =
        new Dispatcher(politeness, () -> now, (job, wait) -> after(wait, job), () -> true, broken);
    PageReader extraction =
        page ->
            CompletableFuture.supplyAsync(
                () -> extract(page.task()), job -> after(random.nextInt(1_000_000), job));
    PageLoader loader =
        new PageLoader(
            new WorkContext(
                settings,
                dispatcher,
                Events.LIMITS,
                Meters.NONE,
                new Threads(broken),
                Runnable::run),
            null,
            this::request,
            extraction,
            random);
    // Each look at the clock takes a moment, so that ticks run out of time too.
    StageResources shared =
        new StageResources(
            dispatcher,
            () -> politeness,
            loader::load,
            new OutboxBudget(),
            Events.LIMITS,
            () -> now += 1000,
            () -> windowBytes,
            () -> hosts);
    partition =
        new FetchStage(shared, queues, this::route, this::answered, news::ended, closed -> {});

    crawl = new CrawlStage(jobs, Events.LIMITS, this::route, this::answered, () -> now / 1_000_000);
  }

  void send(String event) {
    sendAt(0, now / 1_000_000, event);
  }

  void sendAt(int inputPartition, long timestamp, String event) {
    Admission.Decision decision =
        admission.admit(
            new Admission.Input(
                inputPartition, offset, offset, timestamp, null, event.getBytes(UTF_8), List.of()));
    offset++;
    unanswered += decision.admitted() ? 1 : 0;
    if (decision.batch() != null) {
      decision.news().accept(news.of(decision.batch()));
    }
    decision.records().forEach(this::route);
    commit();
  }

  private void answered(Job job) {
    unanswered -= job.retried() ? 0 : 1;
    news.answered(job);
  }

  private void commit() {
    news.take(key -> 0, (value, only) -> crawlTopic.add(value));
  }

  /** Stores all that has been sent, before any tick. */
  void deliver() {
    while (!frontierTopic.isEmpty()) {
      partition.accept(frontierTopic.remove());
    }
  }

  QueueSummary summary() {
    return partition.summary();
  }

  void step() {
    if (!crashes.isEmpty()) {
      throw new AssertionError(crashes.get(0));
    }
    switch (random.nextInt(5)) {
      case 0 -> {
        for (int i = random.nextInt(20); i >= 0 && !frontierTopic.isEmpty(); i--) {
          partition.accept(frontierTopic.remove());
        }
      }
      case 1 -> {
        if (!crawlTopic.isEmpty()) {
          crawl.accept(crawlTopic.remove(), crawlOffset++);
        } else if (crawl.hasChores()) {
          crawl.doChore();
        }
      }
      case 2 -> {
        // The stream thread ticks only a partition that asks for it.
        if (partition.hasWork()) {
          partition.tick();
        }
      }
      default -> {
        boolean busy = !frontierTopic.isEmpty() || !crawlTopic.isEmpty();
        long limit = now + SECOND / (busy ? 200 : 20);
        now =
            Math.max(
                now, timers.isEmpty() ? limit : Math.min(limit, timers.firstKey() + SECOND / 500));
        while (!timers.isEmpty() && timers.firstKey() <= now) {
          timers.pollFirstEntry().getValue().run();
        }
      }
    }
    commit();
  }

  /** Fails if the condition does not hold within two hours on the fake clock. */
  void until(BooleanSupplier condition) {
    for (long deadline = now + 7200 * SECOND; !condition.getAsBoolean(); step()) {
      if (now > deadline) {
        throw new AssertionError("stuck with " + unanswered + " events unanswered");
      }
    }
  }

  void finish() {
    until(
        () ->
            unanswered == 0
                && frontierTopic.isEmpty()
                && crawlTopic.isEmpty()
                && !crawl.hasChores()
                && !partition.hasWork());
  }

  void pass(long seconds) {
    long end = now + seconds * SECOND;
    until(() -> now >= end);
  }

  /** Lets a day pass, after which the stages should hold nothing at all. */
  void age() {
    now += 2 * 86_400 * SECOND;
    partition.tidy();
    crawl.tidy();
  }

  private void after(long wait, Runnable job) {
    long at = now + wait;
    while (timers.putIfAbsent(at, job) != null) {
      at++;
    }
  }

  private void request(FetchRequest fetch, Runnable onSent, CompletableFuture<Response> result) {
    String path = fetch.url().http().encodedPath();
    requests.add(new Asked(fetch.url().host(), path, now));
    int status = site.status(fetch.url().host(), path);
    after(0, onSent);
    after(
        SECOND / 100 + random.nextInt(20_000_000) + slowness.get().toNanos(),
        () -> {
          if (status > 0) {
            result.complete(response(fetch, status));
          } else {
            FetchFailure.Blame blame =
                status == 0 ? FetchFailure.Blame.SERVER : FetchFailure.Blame.WEIR;
            result.completeExceptionally(
                new FetchException(
                    new FetchFailure(Reason.CONNECT, "no connection", 0, blame, true, null)));
          }
        });
  }

  private Response response(FetchRequest fetch, int status) {
    HttpHeaders headers =
        new DefaultHttpHeaders()
            .set("Content-Type", fetch.documentsOnly() ? crawledType : "text/html");
    if (status == 429 && retryAfter != null) {
      headers.set("Retry-After", retryAfter.toMillis() / 1000.0);
    }
    BodyBuffer empty = new BodyBuffer(new BodyBudget(0, 0, Path.of("")), 0);
    empty.end();
    ResponseBody body =
        new ResponseBody(
            empty,
            List.of(),
            true,
            true,
            0,
            new ReadDeadline(Duration.ZERO, 0),
            failure -> failure);
    return new Response(fetch, fetch.url(), status, headers, body);
  }

  private TaskRecords extract(PageTask task) {
    String path = task.url().http().encodedPath();
    StringBuilder html =
        new StringBuilder(untitled.contains(path) ? "" : "<title>" + path + "</title>");
    for (int i = Integer.parseInt(task.url().http().pathSegments().get(0)); i > 0; i--) {
      String link = "/0" + path + "/" + i;
      html.append("<a href='http://")
          .append(hostOfLink.apply(link))
          .append(link)
          .append("'>")
          .append(i)
          .append("</a>");
    }
    moreLinks
        .getOrDefault(path, List.of())
        .forEach(link -> html.append("<a href=" + link + ">x</a>"));
    PageOutput output = new PageOutput(task, Events.LIMITS, Cookies.NONE, 200, "then");
    EXTRACTOR.run(
        new Page(task.link(), task.url(), "text/html; charset=utf-8"),
        html.toString().getBytes(UTF_8),
        output::accept);
    return output.end();
  }

  private void publish(byte[] key, byte[] value) {
    if (value.length == 0) {
      records.keySet().removeIf(batch -> Arrays.equals(key, BatchCommand.key(batch)));
    } else if (key.length == BatchCommand.KEY_BYTES) {
      BatchRecord record = BatchRecord.FORMAT.read(value);
      records.put(record.batch, record);
    } else {
      closedFailures.addAll(ClosedFailures.FORMAT.read(value).ids());
    }
  }

  private void route(OutgoingRecord record) {
    news.sent(record);
    switch (record.channel()) {
      case JOBS -> publish(record.key(), record.value());
      case FRONTIER -> frontierTopic.add(record.value());
      case CRAWL -> crawlTopic.add(record.value());
      case RESULTS -> results.add(Json.read(record.value()));
      case FAILURES -> failures.add(Json.read(record.value()));
      case DONE -> done.add(Json.read(record.value()));
      default -> throw new AssertionError("no simulated event writes to " + record.channel());
    }
  }
}

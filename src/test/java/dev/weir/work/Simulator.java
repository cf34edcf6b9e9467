package dev.weir.work;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.crawl.Batch;
import dev.weir.crawl.Crawl;
import dev.weir.crawl.PageOutput;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.extract.Extractor;
import dev.weir.extract.Page;
import dev.weir.fetch.Call;
import dev.weir.fetch.Cookies;
import dev.weir.fetch.Fetch;
import dev.weir.fetch.Outcome;
import dev.weir.frontier.Politeness;
import dev.weir.job.Admission;
import dev.weir.job.Events;
import dev.weir.job.Outgoing;
import dev.weir.job.Visit;
import dev.weir.step.Steps;
import dev.weir.store.MemoryTable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The real fetch and crawl stages on one thread and a fake clock. A seed picks what happens next: a
 * record arrives, a stage ticks, or time passes. Set the fields, and then call {@link #open}.
 */
final class Simulator {
  static final long SECOND = 1_000_000_000;
  private static final Extractor EXTRACTOR = new Extractor(Duration.ofSeconds(30));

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
  final Random random;
  long now = 1_700_000_000 * SECOND;
  long unanswered;
  Politeness politeness = new Politeness(16, 4, Duration.ZERO);
  int retries = 2;
  long windowBytes = 1 << 20;
  int hosts = 1000;
  Duration retryAfter;
  Site site = (host, path) -> 200;

  /** A page {@code /N/...} has N links. */
  Function<String, String> hostOfLink = path -> "a.test";

  private final Deque<byte[]> frontierTopic = new ArrayDeque<>();
  private final Deque<byte[]> crawlTopic = new ArrayDeque<>();
  private final NavigableMap<Long, Runnable> timers = new TreeMap<>();
  private Partition partition;
  private Crawl crawl;
  private long offset;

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
    WorkSettings settings =
        new WorkSettings(
            politeness,
            retries,
            Duration.ofMinutes(10),
            false,
            "test",
            Map.of(),
            visit -> false,
            1 << 20,
            Duration.ofSeconds(30),
            Steps.NONE,
            Duration.ofSeconds(30),
            Path.of(""));
    Dispatcher dispatcher =
        new Dispatcher(
            politeness,
            () -> now,
            (job, wait) -> after(wait, job),
            e -> {
              throw new AssertionError(e);
            });
    Retries policy =
        new Retries(settings, dispatcher, Events.LIMITS, Meters.NONE, () -> now, random);
    BiConsumer<Ticket, Outcome.Response> extraction =
        (ticket, response) -> {
          dispatcher.release(ticket);
          after(
              random.nextInt(1_000_000), () -> ticket.outbox.post(ticket, extract(ticket.visit())));
        };
    dispatcher.start(
        new Loader(
            settings,
            this::request,
            dispatcher,
            policy,
            null,
            extraction,
            Events.LIMITS,
            Meters.NONE),
        () -> true);
    // Each look at the clock takes a moment, so that ticks run out of time too.
    Shared shared =
        new Shared(
            dispatcher,
            ticket -> {},
            Events.LIMITS,
            () -> now += 1000,
            () -> windowBytes,
            () -> hosts);
    partition =
        new Partition(
            shared,
            queues,
            new Outbox(new Semaphore(Outbox.BUDGET)),
            this::route,
            job -> unanswered--,
            closed -> {});
    crawl = new Crawl(jobs, Events.LIMITS, this::route, job -> unanswered--, () -> now / 1_000_000);
  }

  void send(String event) {
    sendAt(0, now / 1_000_000, event);
  }

  void sendAt(int inputPartition, long timestamp, String event) {
    Admission.Decision decision =
        Events.ADMISSION.admit(
            new Admission.Input(
                inputPartition, offset, offset, timestamp, null, event.getBytes(UTF_8), List.of()));
    offset++;
    unanswered += decision.admitted() ? 1 : 0;
    decision.records().forEach(this::route);
  }

  /** Stores all that has been sent, before any tick. */
  void deliver() {
    while (!frontierTopic.isEmpty()) {
      partition.accept(frontierTopic.remove());
    }
  }

  Activity activity() {
    return partition.activity();
  }

  void step() {
    switch (random.nextInt(5)) {
      case 0 -> {
        for (int i = random.nextInt(20); i >= 0 && !frontierTopic.isEmpty(); i--) {
          partition.accept(frontierTopic.remove());
        }
      }
      case 1 -> {
        if (!crawlTopic.isEmpty()) {
          crawl.accept(crawlTopic.remove());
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

  private Call request(Fetch fetch, Runnable onSent, Consumer<Outcome> consumer) {
    String path = fetch.url().http().encodedPath();
    requests.add(new Asked(fetch.url().host(), path, now));
    int status = site.status(fetch.url().host(), path);
    AtomicBoolean cancelled = new AtomicBoolean();
    after(0, onSent);
    after(
        SECOND / 100 + random.nextInt(20_000_000),
        () -> {
          if (!cancelled.get()) {
            consumer.accept(outcome(fetch, status));
          }
        });
    return () -> cancelled.set(true);
  }

  private Outcome outcome(Fetch fetch, int status) {
    if (status == 200) {
      return fetch.documentsOnly()
          ? new Outcome.Skipped()
          : new Outcome.Response(200, "text/html", Cookies.NONE, "", null);
    }
    if (status <= 0) {
      return new Outcome.Failed(
          Reason.CONNECT,
          "no connection",
          0,
          status == 0 ? Outcome.Blame.SERVER : Outcome.Blame.WEIR,
          true,
          null);
    }
    Outcome.Blame blame =
        status >= 500 || status == 429 ? Outcome.Blame.SERVER : Outcome.Blame.PAGE;
    return new Outcome.Failed(
        Reason.HTTP_STATUS,
        "status " + status,
        status,
        blame,
        true,
        status == 429 ? retryAfter : null);
  }

  private Batch extract(Visit visit) {
    String path = visit.url().http().encodedPath();
    StringBuilder html = new StringBuilder("<title>" + path + "</title>");
    for (int i = Integer.parseInt(visit.url().http().pathSegments().get(0)); i > 0; i--) {
      String link = "/0" + path + "/" + i;
      html.append("<a href='http://")
          .append(hostOfLink.apply(link))
          .append(link)
          .append("'>")
          .append(i)
          .append("</a>");
    }
    PageOutput output = new PageOutput(visit, Events.LIMITS, Cookies.NONE, 200, "then");
    EXTRACTOR.run(
        new Page(visit.link(), visit.url(), "text/html; charset=utf-8"),
        html.toString().getBytes(UTF_8),
        output::accept);
    return output.end();
  }

  private void route(Outgoing record) {
    switch (record.channel()) {
      case FRONTIER -> frontierTopic.add(record.value());
      case CRAWL -> crawlTopic.add(record.value());
      case RESULTS -> results.add(Json.read(record.value()));
      case FAILURES -> failures.add(Json.read(record.value()));
      case DONE -> done.add(Json.read(record.value()));
    }
  }
}

package dev.weir.stage.watch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.Schemas;
import dev.weir.document.HtmlReader;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.event.Request;
import dev.weir.event.answer.RoundSummary;
import dev.weir.fetch.http.Cookies;
import dev.weir.page.read.PageOutput;
import dev.weir.recipe.Recipe;
import dev.weir.recipe.extract.Extractor;
import dev.weir.recipe.extract.Found;
import dev.weir.recipe.row.RowTopic;
import dev.weir.recipe.value.Page;
import dev.weir.stage.admit.Admission;
import dev.weir.stage.admit.Defaults;
import dev.weir.stage.admit.Events;
import dev.weir.stage.admit.RecipeCatalog;
import dev.weir.stage.crawl.CrawlStage;
import dev.weir.stage.job.CrawlRecord;
import dev.weir.stage.job.FrontierRecord;
import dev.weir.stage.job.PageKey;
import dev.weir.stage.job.PageTask;
import dev.weir.stage.job.WatchCommand;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import dev.weir.stage.job.outgoing.RecordLimits;
import dev.weir.stage.job.outgoing.TaskOutput;
import dev.weir.stage.job.outgoing.TaskRecords;
import dev.weir.stage.store.MemoryTable;
import dev.weir.step.Steps;
import dev.weir.url.Url;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Admission and the crawl stage on a site in memory and a fake clock. A seed orders the work. */
final class WatchRig {
  private static final Extractor EXTRACTOR =
      new Extractor(Duration.ofSeconds(30), HtmlReader::read);

  /**
   * JSON or HTML by path, with the query and the body if the site has such an entry. Any other path
   * is a 404.
   */
  final Map<String, String> site = new HashMap<>();

  /** The paths that fail, and how. */
  final Map<String, Reason> failing = new HashMap<>();

  /** The paths that redirect: to a path of the site, or to a whole URL on another. */
  final Map<String, String> redirects = new HashMap<>();

  boolean permanent;

  /** The paths that come from the browser as "may be incomplete". */
  final Set<String> doubted = new HashSet<>();

  /** Told of each path once it has been served. */
  Consumer<String> afterLoad = path -> {};

  final MemoryTable table = new MemoryTable();
  final List<JsonNode> changes = new ArrayList<>();
  final List<JsonNode> failures = new ArrayList<>();
  final List<JsonNode> done = new ArrayList<>();
  final Map<String, WatchStatus> status = new HashMap<>();

  /** The rounds that schedules have sent, and that wait for admission. */
  final Deque<String> rounds = new ArrayDeque<>();

  /** What the recipes' topics got, as "TOPIC KEY", with a minus before a tombstone. */
  final List<String> rowLog = new ArrayList<>();

  /** The same, once Kafka has compacted them. */
  final Map<String, JsonNode> rows = new TreeMap<>();

  final List<PageTask> frontier = new ArrayList<>();
  Admission admission = Events.ADMISSION;
  RecordLimits limits = Events.LIMITS;
  long now = 1_700_000_000_000L;
  long unanswered;
  long offset;
  String fetchedAt = "then";

  private final Deque<byte[]> crawlTopic = new ArrayDeque<>();
  private final Random random;
  private CrawlStage crawl;

  WatchRig(long seed) {
    random = new Random(seed);
    kill();
  }

  /** Starts the stage from its table alone, as a new process does. */
  void kill() {
    crawl = new CrawlStage(table, limits, this::route, job -> unanswered--, () -> now);
  }

  /**
   * Gives the service this one recipe, in JSON with single quotes, with its topic under this id.
   */
  void recipe(String name, String source, String topicId) {
    Recipe recipe = Recipe.compile(name, Json.read(source.replace('\'', '"')), other -> null);
    RowTopic topic =
        recipe.output() == null ? null : RowTopic.of(recipe.output(), recipe.type(), topicId, 0);
    RecipeCatalog catalog =
        new RecipeCatalog(Map.of(name, new RecipeCatalog.Ready(recipe, topic)), other -> false);
    admission =
        new Admission(new Defaults(null, catalog, Json.object(), Steps.NONE, false), limits);
    fetchedAt = "2026-01-02T03:04:05.000Z";
  }

  /** Takes JSON with single quotes. */
  void send(String event) {
    byte[] value = event.replace('\'', '"').getBytes(UTF_8);
    Admission.Decision decision =
        admission.admit(new Admission.Input(0, offset, offset++, now, null, value, List.of()));
    unanswered += decision.admitted() ? 1 : 0;
    decision.records().forEach(this::route);
  }

  /** Runs one event to its end, and describes the changes since the last call. */
  List<String> round(String event) {
    send(event);
    return finish();
  }

  /** Does all work, with kills at random, and describes the changes since the last call. */
  List<String> finish() {
    changes.clear();
    while (step()) {
      if (random.nextInt(4) == 0) {
        kill();
      }
    }
    assertThat(unanswered).isZero();
    return changes.stream()
        .map(c -> c.get("change").asText() + " " + c.get("key").asText())
        .sorted()
        .toList();
  }

  /** Lets the crawl stage do all that needs no page. */
  void settle() {
    while (!crawlTopic.isEmpty()) {
      assertThat(crawl.accept(crawlTopic.remove(), 0)).isTrue();
    }
    while (crawl.hasChores()) {
      crawl.doChore();
    }
  }

  void pass(Duration time) {
    now += time.toMillis();
    crawl.tidy();
    settle();
  }

  boolean step() {
    int pick = random.nextInt(3);
    if (!frontier.isEmpty() && (pick == 0 || (crawlTopic.isEmpty() && !crawl.hasChores()))) {
      load(random.nextInt(frontier.size()));
    } else if (crawl.hasChores() && (pick == 1 || crawlTopic.isEmpty())) {
      crawl.doChore();
    } else if (!crawlTopic.isEmpty()) {
      assertThat(crawl.accept(crawlTopic.remove(), 0)).isTrue();
    } else {
      return false;
    }
    return true;
  }

  /** Loads one of the waiting pages. */
  void load(int index) {
    PageTask task = frontier.remove(index);
    String path = task.url().http().encodedPath();
    String target = redirects.get(path);
    if (target != null) {
      redirect(task, target).records().forEach(this::route);
      return;
    }
    String asked =
        Objects.toString(task.url().http().encodedQuery(), "")
            + Objects.toString(task.request().body(), "")
            + task.job().lineage().request().headers().getOrDefault("X-User", "");
    String body = site.getOrDefault(path + "?" + asked, site.get(path));
    PageOutput output = new PageOutput(task, limits, Cookies.NONE, 200, fetchedAt);
    if (doubted.contains(path)) {
      output.accept(new Found.Doubt(Reason.RENDER_ERROR, "the page may be incomplete"));
    }
    if (failing.containsKey(path)) {
      output.fail(failing.get(path), "refused", 503, 1);
    } else if (body == null) {
      output.fail(Reason.HTTP_STATUS, "not found", 404, 1);
    } else {
      Page page =
          new Page(
              task.link(), task.url(), body.startsWith("<") ? "text/html" : "application/json");
      EXTRACTOR.run(page, body.replace('\'', '"').getBytes(UTF_8), output::accept);
    }
    output.end().records().forEach(this::route);
    afterLoad.accept(path);
  }

  private TaskRecords redirect(PageTask task, String target) {
    if (!target.startsWith("/")) {
      return new PageOutput(task, limits).skip("redirects to another site, " + target);
    }
    PageTask next =
        task.redirected(
            Url.of(task.url().http().resolve(target)), Request.GET, Cookies.NONE, !permanent);
    TaskOutput output = new TaskOutput(task, Cookies.NONE, limits);
    return PageKey.isCrawled(task.link(), task.placement())
        ? output.moved(next)
        : output.handOn(next);
  }

  /** What the only watch's status says of its last round. */
  RoundSummary last() {
    assertThat(status).hasSize(1);
    return status.values().iterator().next().last();
  }

  /** From now on, the stage is that of one {@code weir run}. */
  void beginRun() {
    crawlTopic.add(CrawlRecord.FORMAT.write(new WatchCommand.Restore(List.of())));
  }

  private void route(OutgoingRecord record) {
    switch (record.channel()) {
      case FRONTIER -> {
        if (FrontierRecord.of(record.value()) instanceof PageTask task) {
          frontier.add(task);
        }
      }
      case CRAWL -> crawlTopic.add(record.value());
      case JOBS, COPIES, ACTIVITY ->
          throw new AssertionError("no event of a watch writes to " + record.channel());
      case CHANGES -> changes.add(checked("change", record));
      case FAILURES -> failures.add(checked("failure", record));
      case DONE -> done.add(checked("done", record));
      case URLS -> rounds.add(checked("event", record).toString());
      case STATUS ->
          status.compute(
              new String(record.key(), UTF_8),
              (key, before) ->
                  record.value().length == 0 ? null : WatchStatus.FORMAT.read(record.value()));
      case ROWS -> {
        String key = record.topic() + " " + new String(record.key(), UTF_8);
        assertThat(unanswered).as("the lag while a row is unsent").isPositive();
        rowLog.add(record.value().length == 0 ? "-" + key : key);
        rows.compute(
            key, (k, old) -> record.value().length == 0 ? null : Json.read(record.value()));
      }
      case RESULTS -> {}
    }
  }

  private static JsonNode checked(String schema, OutgoingRecord record) {
    Schemas.check(schema, new String(record.value(), UTF_8));
    return Json.read(record.value());
  }
}

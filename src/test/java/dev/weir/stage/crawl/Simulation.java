package dev.weir.stage.crawl;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.document.HtmlReader;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.fetch.http.Cookies;
import dev.weir.page.read.PageOutput;
import dev.weir.recipe.extract.Extractor;
import dev.weir.recipe.value.Page;
import dev.weir.stage.admit.Events;
import dev.weir.stage.job.DamagedTask;
import dev.weir.stage.job.FrontierRecord;
import dev.weir.stage.job.PageTask;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import dev.weir.stage.job.outgoing.TaskOutput;
import dev.weir.stage.job.outgoing.TaskRecords;
import dev.weir.stage.store.MemoryTable;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** The crawl stage on a site in memory, with pages and reports in whatever order a seed picks. */
final class Simulation {
  private static final Extractor EXTRACTOR =
      new Extractor(Duration.ofSeconds(30), HtmlReader::read);

  final MemoryTable table = new MemoryTable();
  final List<byte[]> frontier = new ArrayList<>();

  /** Each task's reports, which stay in order among themselves. */
  final List<Deque<byte[]>> reports = new ArrayList<>();

  final List<String> outputs = new ArrayList<>();
  int answered;

  private final Map<String, String> site;
  private final Random random;

  Simulation(Map<String, String> site, long seed) {
    this.site = site;
    this.random = new Random(seed);
  }

  void admit(long offset, String event) {
    Events.tasks(offset, event).forEach(task -> frontier.add(task.toBytes()));
  }

  /** Takes up to this many steps, and returns the outputs so far, sorted. */
  List<String> run(int steps) {
    for (int step = 0; step < steps; step++) {
      // A new one for each step, as after a crash: all that it knows must be in the table.
      CrawlStage crawl =
          new CrawlStage(table, Events.LIMITS, r -> route(r, null), job -> answered++, () -> 0);
      int choices = frontier.size() + reports.size() + (crawl.hasChores() ? 1 : 0);
      if (choices == 0) {
        break;
      }
      int pick = random.nextInt(choices);
      if (pick < frontier.size()) {
        FrontierRecord task = FrontierRecord.of(frontier.remove(pick));
        send(
            task instanceof DamagedTask damaged
                ? TaskOutput.damaged(damaged, Events.LIMITS)
                : load((PageTask) task));
      } else if (pick < frontier.size() + reports.size()) {
        crawl.accept(reports.get(pick - frontier.size()).remove(), 0);
        reports.removeIf(Deque::isEmpty);
      } else {
        crawl.doChore();
      }
    }
    return outputs.stream().sorted().toList();
  }

  private TaskRecords load(PageTask task) {
    String body = site.get(task.url().http().encodedPath());
    PageOutput output = new PageOutput(task, Events.LIMITS, Cookies.NONE, 200, "then");
    if (body == null) {
      output.fail(Reason.HTTP_STATUS, "gone", 404, 1);
    } else {
      Page page = new Page(task.link(), task.url(), "text/html");
      EXTRACTOR.run(page, body.getBytes(UTF_8), output::accept);
    }
    return output.end();
  }

  private void send(TaskRecords batch) {
    Deque<byte[]> own = new ArrayDeque<>();
    batch.records().forEach(record -> route(record, own));
    reports.add(own);
  }

  private void route(OutgoingRecord record, Deque<byte[]> taskReports) {
    switch (record.channel()) {
      case FRONTIER -> frontier.add(record.value());
      case CRAWL -> taskReports.add(record.value());
      case RESULTS, FAILURES, DONE ->
          outputs.add(
              ((ObjectNode) Json.read(record.value()))
                  .without(List.of("fetchedAt", "resultId"))
                  .toString());
      default -> throw new AssertionError("no simulated event writes to " + record.channel());
    }
  }
}

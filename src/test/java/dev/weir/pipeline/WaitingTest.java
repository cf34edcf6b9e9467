package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.stage.admit.Events;
import dev.weir.stage.frontier.pace.WaitReason;
import dev.weir.stage.frontier.queue.FetchStage;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import dev.weir.stage.store.MemoryTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A host waits for as long as the cause lasts, no longer, and without a flood of requests. */
class WaitingTest extends Scraping {
  private final MemoryTable table = new MemoryTable();
  private final List<OutgoingRecord> answers = new ArrayList<>();

  private FetchStage open() {
    return weir.work().stages().open(1, table, answers::add, job -> {}, task -> {});
  }

  private static void tickUntil(FetchStage stage, BooleanSupplier condition) {
    await()
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(1))
        .atMost(Duration.ofSeconds(30))
        .until(
            () -> {
              stage.tick();
              return condition.getAsBoolean();
            });
  }

  private static boolean waitsFor(FetchStage stage, WaitReason reason) {
    return stage.summary().busiest().stream().anyMatch(host -> host.why() == reason);
  }

  private FetchStage withThreePages() {
    FetchStage stage = open();
    for (int i = 0; i < 3; i++) {
      stage.accept(Events.tasks(i, site.url("/" + i)).get(0).toBytes());
    }
    return stage;
  }

  @ParameterizedTest
  @CsvSource({
    "delay: 1h, delay: 10ms, DELAY, false",
    "delay: 1h, delay: 10ms, DELAY, true",
    "ignoreRobots: false, ignoreRobots: true, CRAWL_DELAY, false",
    "ignoreRobots: false, ignoreRobots: true, CRAWL_DELAY, true"
  })
  void aSettingThatIsTakenBackStopsCounting(
      String before, String after, WaitReason reason, boolean restart) throws IOException {
    route("/robots.txt", peer -> peer.respond(200, "User-agent: *\nCrawl-delay: 3600"));
    otherwise = peer -> peer.respond(200, "<title>t</title>");
    weir.sites("'*': {" + before + "}");
    FetchStage first = withThreePages();
    tickUntil(first, () -> waitsFor(first, reason));
    if (restart) {
      first.close();
      weir.close();
      weir = new Scraper(folder);
    }
    weir.sites("'*': {" + after + "}");
    try (FetchStage stage = restart ? open() : first) {
      tickUntil(stage, () -> answers.size() == 3);
    }
    assertThat(requested()).containsOnlyOnce("/0", "/1", "/2");
  }

  @Test
  void pagesWaitWhileTheScratchFolderCannotBeWritten() throws IOException {
    Path scratch = Files.createDirectory(folder.resolve("scratch"));
    weir = new Scraper(scratch);
    weir.outageWait = Duration.ofSeconds(2);
    weir.work();
    Files.move(scratch, folder.resolve("gone"));
    Files.writeString(scratch, "in the way");
    xml("/", "<r><i>1</i>" + " ".repeat(5 << 20) + "</r>");
    for (int i = 0; i < 6; i++) {
      weir.send(site.url("/"), Scraper.yaml("{xpath: //i}"));
    }
    weir.until(() -> weir.work().stuck().isDone() || requested().size() > 100);
    assertThat(requested().size()).isLessThan(12);
    Files.delete(scratch);
    assertThat(weir.finish().results).hasSize(6);
  }

  @ParameterizedTest
  @ValueSource(ints = {100, 3 << 20})
  void pagesWaitWhileTheirFilesCannotBeStored(int size) throws IOException {
    weir.files = folder.resolve("files");
    Path obstacle = Files.writeString(weir.files, "in the way");
    weir.outageWait = Duration.ofSeconds(2);
    otherwise = peer -> peer.respond(200, new byte[size]);
    for (int i = 0; i < 20; i++) {
      weir.send(site.url("/" + i), Scraper.yaml("{as: file}"));
    }
    weir.until(() -> weir.work().stuck().isDone() || requested().size() > 100);
    assertThat(requested().size()).isLessThan(30);
    Files.delete(obstacle);
    assertThat(weir.finish().results).hasSize(20);
  }
}

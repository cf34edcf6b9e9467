package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.event.Json;
import dev.weir.stage.admit.Events;
import dev.weir.stage.frontier.queue.FetchStage;
import dev.weir.stage.job.Stored;
import dev.weir.stage.store.MemoryTable;
import dev.weir.stage.store.Tables;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A partition goes on from its table alone. The guard answers each page, so none is requested. */
class StoredQueueTest extends Scraping {
  private final MemoryTable table = new MemoryTable();
  private final List<String> answers = new ArrayList<>();

  private FetchStage open() {
    weir.allowed = List.of();
    return weir.work()
        .stages()
        .open(
            1,
            table,
            out ->
                answers.add(Json.read(out.value()).get("id").asText() + " " + out.reason().json()),
            job -> {},
            task -> {});
  }

  private void finish() {
    try (FetchStage partition = open()) {
      await()
          .pollInSameThread()
          .pollInterval(Duration.ofMillis(1))
          .atMost(Duration.ofMinutes(1))
          .until(
              () -> {
                partition.tick();
                return !partition.hasWork();
              });
    }
  }

  @Test
  void version1Resumes() throws IOException {
    Stored.read("queues-v1.txt")
        .forEach(line -> table.put(line.fields().get(0), line.fields().get(1)));
    finish();
    assertThat(answers)
        .containsExactlyInAnyOrder("a blocked_address", "b cancelled", "c blocked_address");
  }

  @Test
  void thousandsOfHostsAndALongQueueComeBackEachTaskOnce() {
    try (FetchStage first = open()) {
      for (int i = 0; i < 6000; i++) {
        String host = i % 2 == 0 ? "long" : "h" + i;
        first.accept(Events.tasks(i, "http://" + host + ".test/").get(0).toBytes());
        if (i % 1000 == 0) {
          first.tick();
        }
      }
    }
    finish();
    assertThat(answers).hasSize(6000).doesNotHaveDuplicates();
    assertThat(Tables.size(table)).isZero();
  }
}

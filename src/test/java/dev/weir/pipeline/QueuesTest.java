package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.stage.frontier.pace.Politeness;
import dev.weir.stage.frontier.pace.WaitReason;
import dev.weir.stage.frontier.queue.QueueSummary;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The per-host queues, on a fake clock. */
class QueuesTest {
  private final Simulator weir = new Simulator(1);

  private void send(String host, int pages) {
    for (int i = 0; i < pages; i++) {
      weir.send("http://" + host + "/0/" + i);
    }
  }

  @Test
  void aTaskThatArrivesBeforeTheScanDoesNotStallItsQueue() {
    weir.open();
    send("a.test", 3);
    weir.deliver();
    weir.open();
    send("a.test", 1);
    weir.deliver();
    weir.finish();
    assertThat(weir.results).hasSize(4);
  }

  @ParameterizedTest
  @CsvSource({"20000, 60000", "3000, 500"})
  void aNewHostIsServedWithinTwoRoundsOfBusyOnes(int busy, int inMemory) {
    weir.politeness = new Politeness(256, 4, Duration.ZERO);
    weir.hosts = inMemory;
    weir.windowBytes = 200L * inMemory;
    weir.site = (host, path) -> 404;
    weir.open();
    for (int i = 0; i < busy; i++) {
      send("h" + i, 6);
    }
    send("new", 1);
    weir.deliver();
    int[] seen = {0};
    weir.until(
        () -> {
          while (seen[0] < weir.requests.size()
              && !weir.requests.get(seen[0]).host().equals("new")) {
            seen[0]++;
          }
          return seen[0] < weir.requests.size();
        });
    assertThat(seen[0]).as("requests before the new host's").isLessThan(2 * busy);
  }

  @Test
  void pausedHostsHoldNoMemoryThatOthersNeed() {
    weir.hosts = 20;
    weir.windowBytes = 10_000;
    weir.retryAfter = Duration.ofHours(1);
    weir.site = (host, path) -> host.equals("fine") ? 200 : 429;
    weir.open();
    for (int i = 0; i < 200; i++) {
      send("h" + i, 5);
    }
    send("fine", 100);
    weir.pass(120);
    assertThat(weir.results).hasSize(100);
    assertThat(weir.failures).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void retryAfterOutlastsARestartWithOrWithoutPagesWaiting(int retries) {
    weir.retries = retries;
    weir.retryAfter = Duration.ofMinutes(5);
    weir.site = (host, path) -> weir.requests.size() == 1 ? 429 : 200;
    weir.open();
    send("a.test", 1);
    weir.pass(10);
    weir.open();
    send("a.test", 1);
    weir.pass(10);
    assertThat(weir.summary().busiest())
        .map(QueueSummary.Host::why)
        .containsExactly(WaitReason.SLOWED);
    weir.finish();
    assertThat(weir.requests.get(1).time() - weir.requests.get(0).time())
        .isBetween(300 * Simulator.SECOND, 302 * Simulator.SECOND);
    assertThat(weir.results).hasSize(1 + retries);
  }

  @Test
  void attemptsAreStillCountedAfterAPause() {
    weir.retryAfter = Duration.ofMinutes(1);
    weir.site = (host, path) -> 429;
    weir.open();
    send("a.test", 1);
    weir.finish();
    assertThat(weir.requests).hasSize(3);
    assertThat(weir.failures.get(0).get("attempts").asInt()).isEqualTo(3);
  }

  @Test
  void anOlderCancelThatArrivesLastDoesNotUndoANewerOne() {
    weir.open();
    weir.sendAt(1, 300, "{\"cancel\": \"job\"}");
    weir.sendAt(2, 100, "{\"cancel\": \"job\"}");
    weir.sendAt(0, 200, "{\"id\": \"job\", \"url\": \"http://a.test/0/between\"}");
    weir.sendAt(0, 400, "{\"id\": \"job\", \"url\": \"http://a.test/0/after\"}");
    weir.finish();
    assertThat(weir.failures)
        .map(f -> f.get("url").asText() + " " + f.get("reason").asText())
        .containsExactly("http://a.test/0/between cancelled");
    assertThat(weir.results).hasSize(1);
  }
}

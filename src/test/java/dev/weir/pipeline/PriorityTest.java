package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.stage.frontier.pace.Politeness;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who goes first, within a host and across hosts, on the simulator's clock. */
class PriorityTest {
  private final Simulator weir = new Simulator(1);

  private void page(String host, String name, String priority) {
    weir.send(
        "{\"url\":\"http://%s/0/%s\",\"extract\":\"//title\",\"priority\":\"%s\"}"
            .formatted(host, name, priority));
  }

  private void pages(int count, String name, String priority) {
    IntStream.range(0, count).forEach(i -> page("a.test", name + i, priority));
  }

  private void crawl(String name, int links, String priority) {
    weir.send(
        ("{\"id\":\"%s\",\"url\":\"http://a.test/%d/%s\",\"priority\":\"%s\","
                + "\"extract\":{\"css\":\"a\",\"each\":true,\"follow\":\"//title\"}}")
            .formatted(name, links, name, priority));
  }

  private void awaitRequests(int more) {
    int goal = weir.requests.size() + more;
    weir.until(() -> weir.requests.size() >= goal);
  }

  /** The paths of the next requests, counted from when all that has been sent is stored. */
  private List<String> next(int count) {
    weir.deliver();
    int from = weir.requests.size();
    awaitRequests(count);
    return weir.requests.subList(from, from + count).stream().map(Simulator.Asked::path).toList();
  }

  private static long count(List<String> paths, String name) {
    return paths.stream().filter(path -> path.contains(name)).count();
  }

  @ParameterizedTest
  @ValueSource(ints = {250, 5000})
  void aHighEventPassesItsHostsBacklog(int delayMillis) {
    weir.politeness = new Politeness(16, 4, Duration.ofMillis(delayMillis));
    weir.open();
    pages(2000, "batch", "normal");
    next(10);

    page("a.test", "urgent", "high");

    assertThat(next(2)).contains("/0/urgent");
  }

  @ParameterizedTest
  @ValueSource(ints = {250, 5000})
  void plainEventsAndSmallCrawlsPassALargeCrawl(int delayMillis) {
    int links = 2000;
    weir.politeness = new Politeness(16, 4, Duration.ofMillis(delayMillis));
    weir.open();
    crawl("large", links, "normal");
    weir.until(() -> weir.summary().waiting() > links * 0.9);
    next(5);

    page("a.test", "plain", "normal");
    assertThat(next(2)).contains("/0/plain");

    crawl("small", 3, "normal");
    assertThat(count(next(12), "small")).isEqualTo(4);
  }

  @Test
  void lowerPrioritiesStillMoveAndAnEventsPagesInheritItsOwn() {
    weir.politeness = new Politeness(16, 1, Duration.ofMillis(100));
    weir.open();
    pages(1000, "low", "low");
    pages(1000, "normal", "normal");
    crawl("high", 1000, "high");
    next(20);

    List<String> paths = next(640);

    assertThat(Stream.of("high", "normal", "low").map(name -> count(paths, name)))
        .containsExactly(560L, 70L, 10L);
  }

  @Test
  void aListThatIsNewEachTimeGetsOnlyEveryOtherTurn() {
    weir.politeness = new Politeness(16, 1, Duration.ofSeconds(1));
    weir.open();
    crawl("large", 100, "normal");
    next(5);
    for (int i = 0; i < 10; i++) {
      int answered = weir.results.size();
      page("a.test", "single" + i, "normal");
      String path = "/0/single" + i;
      weir.until(
          () ->
              weir.results.stream()
                  .skip(answered)
                  .anyMatch(r -> r.get("value").asText().equals(path)));
    }

    assertThat(count(weir.requests.stream().map(Simulator.Asked::path).toList(), "large"))
        .isGreaterThanOrEqualTo(14);
  }

  @ParameterizedTest
  @ValueSource(ints = {100, 10_000})
  void aHighEventPassesOtherHostsWhetherOrNotTheyFitInMemory(int hostsInMemory) {
    weir.politeness = new Politeness(2, 1, Duration.ZERO);
    weir.hosts = hostsInMemory;
    weir.windowBytes = 100_000;
    weir.open();
    IntStream.range(0, 4000).forEach(i -> page("h" + i % 1000 + ".test", "batch" + i, "normal"));
    next(20);

    IntStream.range(0, 3).forEach(i -> page("h999.test", "urgent" + i, "high"));

    assertThat(count(next(20), "urgent")).isEqualTo(3);
  }

  @Test
  void lanesOutlastARestartAndACancel() {
    weir.politeness = new Politeness(16, 2, Duration.ofMillis(50));
    weir.open();
    IntStream.range(0, 20).forEach(i -> crawl("crawl" + i + "-", 30, i == 0 ? "low" : "normal"));
    pages(40, "urgent", "high");
    next(10);
    weir.open();
    assertThat(count(next(16), "urgent")).isGreaterThanOrEqualTo(13);
    next(100);
    weir.open();
    weir.send("{\"cancel\":\"crawl3-\"}");

    weir.finish();

    assertThat(weir.done).hasSize(20);
    assertThat(
            weir.results.stream()
                .filter(r -> !r.get("id").asText().equals("crawl3-"))
                .map(r -> r.get("value")))
        .hasSize(19 * 30 + 40)
        .doesNotHaveDuplicates();
  }
}

package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.Schemas;
import dev.weir.event.Reason;
import dev.weir.stage.admit.Admission;
import dev.weir.stage.admit.Events;
import dev.weir.stage.frontier.pace.Politeness;
import dev.weir.stage.job.progress.BatchRecord;
import dev.weir.stage.job.progress.Batching;
import dev.weir.stage.store.Tables;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The records of jobs, their retries and their pauses, on the real stages and a fake clock. */
class BatchSimulationTest {
  /** Queries on a page {@code /N}, which has N links. */
  private static final List<String> QUERIES =
      List.of(
          "'//title'",
          "{'css': 'a', 'each': true}",
          "{'css': 'a', 'each': true, 'follow': '//title'}",
          "{'xpath': '//title', 'each': true, 'next': {'css': 'a', 'all': true, 'only': 'http://*.test/*'}}",
          "{'css': 'a', 'each': true, 'fields': {'t': {'xpath': '.', 'follow': '//title', 'required': true}}}",
          "{'fields': {'t': {'css': 'a', 'follow': '//title', 'required': true}}}");

  private final Set<String> broken = new HashSet<>();

  static IntStream seeds() {
    return IntStream.range(0, 40);
  }

  private Simulator open(long seed) {
    Simulator weir = new Simulator(seed);
    weir.admission = new Admission(Events.DEFAULTS, Events.LIMITS, Batching.BY_ID);
    weir.crawledType = "text/html";
    weir.site = (host, path) -> broken.contains(path) ? 403 : 200;
    weir.hostOfLink = path -> "h" + Math.floorMod(path.hashCode(), 25) + ".test";
    weir.open();
    return weir;
  }

  private static void send(Simulator weir, String json) {
    weir.send(json.replace('\'', '"'));
  }

  private static void sendJob(Simulator weir, String id) {
    for (int i = 0; i < QUERIES.size(); i++) {
      send(
          weir,
          "{'id': '%s', 'url': 'http://a.test/12/%s%s', 'extract': %s}"
              .formatted(id, id, i, QUERIES.get(i)));
    }
  }

  private static List<String> values(Simulator weir, String id) {
    return of(weir.results, id)
        .map(result -> result.get("url") + " " + result.get("value") + result.path("problems"))
        .sorted()
        .toList();
  }

  private static Stream<JsonNode> of(List<JsonNode> answers, String id) {
    return answers.stream().filter(answer -> answer.get("id").asText().equals(id));
  }

  private static void assertRecordMatchesTheTopics(Simulator weir, String id) {
    BatchRecord record = weir.records.get(id);
    Map<Reason, Long> open =
        of(weir.failures, id)
            .filter(failure -> !weir.closedFailures.contains(failure.get("failureId").asText()))
            .collect(
                Collectors.groupingBy(
                    failure -> Reason.of(failure.get("reason").asText(), ""),
                    Collectors.counting()));
    assertThat(record.results).isEqualTo(of(weir.results, id).count());
    assertThat(record.failures).isEqualTo(open);
    assertThat(List.of(record.open, record.pages, record.retrying, record.otherQueues))
        .containsOnly(0L);
    assertThat(record.queues).isEmpty();
  }

  private static void assertNothingOutlivesAWeek(Simulator weir) {
    for (int i = 0; i < 6; i++) {
      weir.age();
      weir.finish();
    }
    assertThat(weir.records).isEmpty();
    assertThat(Tables.size(weir.jobs)).isZero();
    assertThat(Tables.size(weir.queues)).isZero();
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void retriesAmongPausesAndCrashesGiveTheResultsOfACleanRun(int seed) {
    Simulator clean = open(seed);
    sendJob(clean, "a");
    clean.finish();
    Simulator weir = open(seed);
    clean.requests.stream()
        .filter(asked -> weir.random.nextInt(5) == 0)
        .forEach(asked -> broken.add(asked.path()));

    sendJob(weir, "a");
    for (int turn = 0; turn < 12; turn++) {
      for (int steps = weir.random.nextInt(150); steps > 0; steps--) {
        weir.step();
      }
      switch (weir.random.nextInt(6)) {
        case 0 -> weir.open();
        case 1 -> send(weir, "{'pause': 'a'}");
        case 2 -> send(weir, "{'resume': 'a'}");
        case 3 -> broken.removeIf(path -> weir.random.nextInt(3) == 0);
        default -> send(weir, "{'retry': 'a'}");
      }
    }
    send(weir, "{'resume': 'a'}");
    weir.finish();
    assertRecordMatchesTheTopics(weir, "a");

    broken.clear();
    send(weir, "{'retry': 'a'}");
    weir.until(() -> weir.unanswered == 0);
    assertThat(values(weir, "a")).as("once the lag is zero").isEqualTo(values(clean, "a"));
    weir.finish();
    assertRecordMatchesTheTopics(weir, "a");
    assertThat(weir.records.get("a").failures).isEmpty();
    assertThat(weir.unanswered).isZero();
    assertNothingOutlivesAWeek(weir);
  }

  @Test
  void aRetryAsksOnlyForThePagesThatFailedAndThoseBehindThem() {
    Simulator weir = open(1);
    broken.addAll(List.of("/0/9/x/2", "/3/y"));
    send(weir, "{'id': 'a', 'url': 'http://a.test/9/x', 'extract': %s}".formatted(QUERIES.get(3)));
    send(weir, "{'id': 'a', 'url': 'http://a.test/3/y', 'extract': %s}".formatted(QUERIES.get(2)));
    weir.finish();
    weir.requests.clear();
    weir.done.clear();

    broken.clear();
    send(weir, "{'retry': 'a', 'reason': 'timeout'}");
    weir.finish();
    assertThat(weir.requests).isEmpty();
    send(weir, "{'retry': 'a', 'reason': 'http_status'}");
    send(weir, "{'retry': 'a'}");
    weir.finish();

    assertThat(weir.requests)
        .extracting(Simulator.Asked::path)
        .containsExactlyInAnyOrder("/0/9/x/2", "/3/y", "/0/3/y/1", "/0/3/y/2", "/0/3/y/3");
    assertThat(weir.done)
        .allSatisfy(done -> Schemas.check("done", done.toString()))
        .extracting(done -> done.get("retry") + " " + done.get("results") + " " + done.get("pages"))
        .containsExactlyInAnyOrder("true 1 1", "true 3 4");
    weir.failures.forEach(failure -> Schemas.check("failure", failure.toString()));
  }

  @Test
  void aPausedJobOrHostGetsNoRequestThroughARestartWhileOthersGoOn() {
    Simulator weir = open(2);
    weir.politeness = new Politeness(16, 1, Duration.ofSeconds(1));
    weir.open();
    for (int i = 0; i < 30; i++) {
      send(weir, "{'id': 'held', 'url': 'http://a.test/0/held%s'}".formatted(i));
      send(weir, "{'id': 'free', 'url': 'http://a.test/0/free%s'}".formatted(i));
      send(weir, "{'id': 'host', 'url': 'http://b.test/0/host%s'}".formatted(i));
    }
    weir.pass(5);
    send(weir, "{'pause': 'held'}");
    send(weir, "{'pause': {'host': 'B.test'}}");
    weir.pass(1);
    weir.requests.clear();
    weir.pass(5);
    weir.open();
    weir.pass(600);

    assertThat(weir.requests).isNotEmpty().allMatch(asked -> asked.path().contains("free"));
    assertThat(weir.records.get("free").isFinished()).isTrue();
    assertThat(weir.records.get("held").paused).isTrue();
    assertThat(weir.summary().paused()).containsExactly("b.test");

    send(weir, "{'resume': 'held'}");
    send(weir, "{'resume': {'host': 'b.test'}}");
    weir.finish();
    assertThat(weir.results)
        .extracting(result -> result.get("url"))
        .hasSize(90)
        .doesNotHaveDuplicates();
    assertNothingOutlivesAWeek(weir);
  }

  @Test
  void aCancelEndsAPausedJobAndLeavesNothingToRetry() {
    Simulator weir = open(3);
    broken.add("/0/12/a2/1");
    sendJob(weir, "a");
    weir.finish();
    send(weir, "{'pause': 'a'}");
    send(weir, "{'id': 'a', 'url': 'http://a.test/0/late'}");
    weir.pass(5);
    send(weir, "{'cancel': 'a'}");
    weir.finish();
    weir.requests.clear();
    send(weir, "{'retry': 'a'}");
    weir.finish();

    BatchRecord record = weir.records.get("a");
    assertThat(weir.requests).isEmpty();
    assertThat(List.of(record.cancelled, record.paused)).containsExactly(true, false);
    assertThat(record.retryable).isEmpty();
    assertRecordMatchesTheTopics(weir, "a");
    assertNothingOutlivesAWeek(weir);
  }

  @Test
  void failuresThatNobodyRetriesAreForgottenWithTheirJobAndBareUrlsHaveNoRecord() {
    Simulator weir = open(4);
    broken.addAll(List.of("/0/12/a3/1", "/12/a0", "/0/bare"));
    sendJob(weir, "a");
    send(weir, "http://a.test/0/bare");
    send(weir, "{'retry': 'unknown'}");
    weir.finish();

    assertThat(weir.records).containsOnlyKeys("a");
    assertThat(weir.records.get("a").retryable).isEqualTo(Map.of(Reason.HTTP_STATUS, 2L));
    assertNothingOutlivesAWeek(weir);
  }

  @Test
  void aPausedJobSpendsNoAttemptsOnPagesThatWereUnderWay() {
    Simulator weir = open(1);
    weir.retries = 5;
    weir.site = (host, path) -> 500;
    weir.slowness = () -> Duration.ofSeconds(3);
    weir.open();
    send(weir, "{'id': 'a', 'url': 'http://a.test/0/x'}");
    weir.until(() -> !weir.requests.isEmpty());

    send(weir, "{'pause': 'a'}");
    weir.pass(900);

    assertThat(weir.requests).hasSize(1);
    assertThat(weir.failures).isEmpty();
  }

  @Test
  void aRetriedResultsPagesCountOnceAgainstThePageLimit() {
    Simulator weir = open(1);
    broken.add("/0/5/x/2");
    send(
        weir,
        "{'id': 'a', 'maxPages': 6, 'url': 'http://a.test/5/x', 'extract': %s}"
            .formatted(QUERIES.get(4)));
    weir.finish();
    send(weir, "{'retry': 'a'}");
    weir.finish();
    broken.clear();
    send(weir, "{'retry': 'a'}");
    weir.finish();

    assertThat(weir.results).hasSize(5);
    assertThat(weir.records.get("a").truncated).isFalse();
  }

  @Test
  void noRetryGetsPastACancel() {
    Simulator weir = open(1);
    for (int i = 0; i < 1200; i++) {
      broken.add("/0/" + i);
      send(weir, "{'id': 'a', 'url': 'http://h%s.test/0/%s'}".formatted(i % 50, i));
    }
    weir.finish();

    send(weir, "{'cancel': 'a'}");
    send(weir, "{'retry': 'a'}");
    weir.finish();

    assertThat(weir.records.get("a").failures).isEqualTo(Map.of(Reason.HTTP_STATUS, 1200L));
    assertThat(weir.unanswered).isZero();
  }

  @Test
  void aLaterEventDoesNotHideThatOneWasCancelled() {
    Simulator weir = open(1);
    send(
        weir, "{'id': 'a', 'url': 'http://a.test/200/x', 'extract': %s}".formatted(QUERIES.get(3)));
    weir.until(() -> weir.results.size() > 3);
    send(weir, "{'cancel': 'a'}");
    send(weir, "{'id': 'a', 'url': 'http://a.test/0/y'}");
    weir.finish();

    assertThat(weir.records.get("a").cancelledEvents).isOne();
  }

  @Test
  void anIdThatStaysInUseKeepsOnlyAWeekOfFailures() {
    Simulator weir = open(1);
    for (int turn = 0; turn < 10; turn++) {
      broken.add("/0/9/%s/1".formatted(turn));
      send(
          weir,
          "{'id': 'a', 'url': 'http://a.test/9/%s', 'extract': %s}"
              .formatted(turn, QUERIES.get(3)));
      weir.finish();
      weir.age();
      weir.finish();
    }

    // Each turn takes two days.
    assertThat(weir.records.get("a").retryable).isEqualTo(Map.of(Reason.HTTP_STATUS, 3L));
    assertThat(weir.records.get("a").failures).isEqualTo(Map.of(Reason.HTTP_STATUS, 10L));
    assertNothingOutlivesAWeek(weir);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theRecordMatchesTheTopicsAfterAnyMixOfControls(int seed) {
    Simulator weir = open(100 + seed);
    weir.hosts = seed % 2 == 0 ? 5 : 1000;
    weir.site = (host, path) -> List.of(403, 500, 200, 200, 200, 200).get(weir.random.nextInt(6));
    List<String> controls =
        List.of(
            "{'resume': 'a'}",
            "{'resume': {'host': 'a.test'}}",
            "{'pause': 'a'}",
            "{'pause': {'host': 'a.test'}}",
            "{'cancel': 'a'}",
            "{'retry': 'a'}",
            "{'retry': 'a'}");
    weir.open();
    sendJob(weir, "a");
    for (int turn = 0; turn < 30; turn++) {
      for (int steps = weir.random.nextInt(100); steps > 0; steps--) {
        weir.step();
      }
      int choice = weir.random.nextInt(12);
      if (choice < controls.size()) {
        send(weir, controls.get(choice));
      } else if (choice == controls.size()) {
        weir.open();
      } else {
        send(
            weir,
            "{'id': 'a', 'url': 'http://a.test/8/%s', 'extract': %s}"
                .formatted(turn, QUERIES.get(turn % QUERIES.size())));
      }
    }
    controls.subList(0, 2).forEach(resume -> send(weir, resume));
    weir.finish();

    assertRecordMatchesTheTopics(weir, "a");
    assertNothingOutlivesAWeek(weir);
  }

  /** A crawl that has reached the hub by the longer of two ways, as the shorter has failed. */
  private Simulator crawlWithADetour() {
    Simulator weir = open(3);
    weir.moreLinks =
        Map.of(
            "/0/start", List.of("/0/short", "/0/long"),
            "/0/short", List.of("/0/hub"),
            "/0/long", List.of("/0/longer"),
            "/0/longer", List.of("/0/hub"),
            "/0/hub", List.of("/0/leaf"),
            "/0/leaf", List.of("/0/beyond"));
    broken.add("/0/short");
    String query =
        "{'xpath': '//title', 'each': true, 'required': true, 'next': {'css': 'a', 'all': true, 'depth': 3}}";
    send(weir, "{'id': 'a', 'url': 'http://a.test/0/start', 'extract': %s}".formatted(query));
    weir.finish();
    assertThat(weir.results).hasSize(4);

    broken.clear();
    return weir;
  }

  @Test
  void aPageThatIsLoadedOnlyForItsLinksSaysSoIfItFails() {
    Simulator weir = crawlWithADetour();
    broken.add("/0/hub");
    weir.failures.clear();

    send(weir, "{'retry': 'a'}");
    weir.finish();
    assertThat(weir.failures)
        .singleElement()
        .satisfies(failure -> assertThat(failure.get("message").asText()).startsWith("its links"));

    broken.clear();
    send(weir, "{'retry': 'a'}");
    weir.finish();
    assertThat(values(weir, "a")).hasSize(6).doesNotHaveDuplicates();
  }

  @Test
  void aPageThatIsLoadedOnlyForItsLinksMustStillPassItsChecks() {
    Simulator weir = crawlWithADetour();
    weir.untitled = Set.of("/0/hub");
    weir.failures.clear();

    send(weir, "{'retry': 'a'}");
    weir.finish();

    assertThat(weir.failures)
        .extracting(failure -> failure.get("reason").asText() + " " + failure.get("url").asText())
        .containsExactly("check_failed http://a.test/0/hub");
    assertThat(values(weir, "a")).doesNotHaveDuplicates();
  }

  @Test
  void aRetriedCrawlWithADepthGoesAsFarAsACleanOne() {
    Simulator weir = crawlWithADetour();

    send(weir, "{'retry': 'a'}");
    weir.finish();

    assertThat(weir.results)
        .extracting(result -> result.get("value").asText())
        .containsExactlyInAnyOrder(
            "/0/start", "/0/short", "/0/long", "/0/longer", "/0/hub", "/0/leaf");
    assertRecordMatchesTheTopics(weir, "a");
    assertNothingOutlivesAWeek(weir);
  }
}

package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.stage.frontier.pace.Politeness;
import dev.weir.stage.frontier.pace.WaitReason;
import dev.weir.stage.frontier.queue.QueueSummary;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A host's outages, on a fake clock. */
class OutageTest {
  private static final long SECOND = Simulator.SECOND;

  private Simulator weir = new Simulator(1);
  private long from;
  private long until;

  /** The host goes down once it has answered ten requests. */
  private void outage(int status, long seconds, int pages) {
    weir.site =
        (host, path) -> {
          if (weir.requests.size() == 11) {
            from = weir.now;
            until = from + seconds * SECOND;
          }
          return weir.now < until ? status : 200;
        };
    weir.open();
    send(pages);
  }

  private void send(int pages) {
    for (int i = 0; i < pages; i++) {
      weir.send("http://a.test/0/" + i);
    }
  }

  private long requestsDuringOutage() {
    return weir.requests.stream().filter(r -> r.time() >= from && r.time() < until).count();
  }

  @ParameterizedTest
  @CsvSource({
    "502, 0, 2",
    "500, 250, 2",
    "503, 0, 2",
    "429, 0, 2",
    "0, 0, 2",
    "502, 0, 0",
    "502, 5000, 2"
  })
  void twoMinutesFailNoPageAndCostFewRequests(int status, int delayMillis, int retries) {
    weir.politeness = new Politeness(16, 4, Duration.ofMillis(delayMillis));
    weir.retries = retries;
    int pages = delayMillis == 0 ? 2000 : 200;
    outage(status, 120, pages);
    weir.finish();
    assertThat(weir.failures).isEmpty();
    assertThat(weir.results).map(r -> r.get("url")).hasSize(pages).doesNotHaveDuplicates();
    assertThat(requestsDuringOutage()).isLessThan(60);
  }

  @ParameterizedTest
  @ValueSource(ints = {502, 503, 429, 0})
  void thatHoldsInWhateverOrderTheFirstFailuresCome(int status) {
    for (int seed = 0; seed < 40; seed++) {
      weir = new Simulator(seed);
      weir.politeness = new Politeness(16, 1 + seed % 4, Duration.ZERO);
      until = 0;
      outage(status, 120, 50);
      weir.finish();
      assertThat(weir.failures).as("seed " + seed).isEmpty();
    }
  }

  /**
   * The request for one page hangs, and the host is down from then on for {@code downMillis}. New
   * pages keep coming, so that this can happen again.
   *
   * @return the places of that page's requests among all
   */
  private List<Integer> hang(int outages, int hangMillis, int downMillis, int lastStatus) {
    List<Integer> tries = new ArrayList<>();
    weir.slowness =
        () -> {
          boolean hangs = tries.contains(weir.requests.size()) && tries.size() <= outages;
          return Duration.ofMillis(hangs ? hangMillis : weir.now < until ? 100 : 0);
        };
    weir.site =
        (host, path) -> {
          if (tries.size() <= outages && weir.failures.isEmpty()) {
            weir.send("http://a.test/0/more" + weir.requests.size());
          }
          if (!path.equals("/0/10")) {
            return weir.now < until ? 502 : 200;
          }
          tries.add(weir.requests.size());
          if (tries.size() > outages) {
            return lastStatus;
          }
          until = weir.now + downMillis * (SECOND / 1000);
          return 502;
        };
    weir.open();
    send(30);
    weir.finish();
    return tries;
  }

  @ParameterizedTest
  @CsvSource({"200, 0", "502, 1"})
  void aRequestThatFailsAfterItsOutageHasEndedCostsNoAttempt(int last, int failures) {
    weir.retries = 0;
    assertThat(hang(1, 2000, 1000, last)).hasSize(2);
    assertThat(weir.failures).hasSize(failures);
  }

  /** It fails before the outage is known or during it, but never first. */
  @ParameterizedTest
  @CsvSource({"2000, 0", "2000, 2", "600, 0", "600, 2", "170, 0", "170, 2"})
  void aPageThatHangsItsHostEveryTimeFailsAndNoOther(int hangMillis, int retries) {
    weir.retries = retries;
    assertThat(hang(100, hangMillis, hangMillis + 1000, 200)).hasSizeLessThan(25);
    assertThat(weir.failures).map(f -> f.get("url").asText()).containsExactly("http://a.test/0/10");
  }

  /** Each page is caught by several outages, and more often with more slots. */
  @ParameterizedTest
  @ValueSource(ints = {4, 16})
  void aHostThatGoesDownAfterEveryFifthPageFailsFewPages(int perHost) {
    weir.politeness = new Politeness(16, perHost, Duration.ZERO);
    AtomicInteger answers = new AtomicInteger();
    weir.site =
        (host, path) -> {
          boolean down = weir.now < until;
          if (!down && answers.incrementAndGet() % 5 == 0) {
            until = weir.now + 5 * SECOND;
          }
          return down ? 502 : 200;
        };
    weir.open();
    send(200);
    weir.finish();
    assertThat(weir.results).hasSizeGreaterThan(194);
  }

  @Test
  void theWaitIsNamedAndOutlastsRestarts() {
    outage(502, 300, 500);
    for (int i = 0; i < 10; i++) {
      weir.pass(20);
      assertThat(weir.summary().busiest())
          .map(QueueSummary.Host::why)
          .containsExactly(WaitReason.OUTAGE);
      weir.open();
    }
    weir.finish();
    assertThat(weir.results).hasSize(500);
    assertThat(requestsDuringOutage()).isLessThan(70);
  }

  @Test
  void theLastPageWaitsToo() {
    weir.politeness = new Politeness(16, 1, Duration.ZERO);
    outage(502, 120, 11);
    weir.finish();
    assertThat(weir.results).hasSize(11);
  }

  @ParameterizedTest
  @ValueSource(ints = {13, 16, 100})
  void pagesFailOnceTheWaitIsOver(int pages) {
    outage(502, 100_000, pages);
    weir.pass(595);
    assertThat(weir.failures).isEmpty();
    weir.pass(60);
    assertThat(weir.failures).hasSize(pages - 10).allMatch(f -> f.get("status").asInt() == 502);
  }

  @ParameterizedTest
  @CsvSource({"/0/50, 1", "/0/99, 1", "/0/5., 10", "/0/9., 10", "/0/.*[37], 20"})
  void brokenPagesFailPromptlyAfterAllTheirAttempts(String broken, int count) {
    weir.site = (host, path) -> path.matches(broken) ? 500 : 200;
    weir.open();
    send(100);
    weir.pass(15);
    assertThat(weir.results).hasSize(100 - count);
    assertThat(weir.failures).hasSize(count).allMatch(f -> f.get("attempts").asInt() == 3);
  }

  /** Ids 10 to 69 give the status. Gives the time at which the condition first holds. */
  private long withBrokenIds(
      int status, int delayMillis, int latencyMillis, int pages, BooleanSupplier end) {
    weir.politeness = new Politeness(16, 4, Duration.ofMillis(delayMillis));
    weir.slowness = () -> Duration.ofMillis(latencyMillis);
    weir.site = (host, path) -> path.matches("/0/[1-6].") ? status : 200;
    long start = weir.now;
    weir.open();
    send(pages);
    weir.until(end);
    return weir.now - start;
  }

  @ParameterizedTest
  @CsvSource({
    "500, 0, 0",
    "500, 0, 300",
    "500, 250, 0",
    "500, 250, 300",
    "500, 5000, 0",
    "502, 0, 0",
    "502, 250, 0",
    "504, 250, 300"
  })
  void sixtyBrokenIdsHoldUpTheGoodPagesForLessThanTheirOwnRetriesTake(
      int status, int delay, int latency) {
    weir.outageWait = Duration.ZERO;
    long retriesAlone = withBrokenIds(status, delay, latency, 70, () -> weir.failures.size() == 60);

    weir = new Simulator(1);
    long goodPages = withBrokenIds(status, delay, latency, 80, () -> weir.results.size() == 20);
    weir.finish();

    assertThat(goodPages).isLessThan(retriesAlone);
    assertThat(weir.failures).hasSize(60).allMatch(f -> f.get("attempts").asInt() == 3);
  }

  @Test
  void anOutageWithinARunOfBrokenIdsFailsNoGoodPage() {
    weir.site =
        (host, path) -> {
          until = weir.requests.size() == 40 ? weir.now + 120 * SECOND : until;
          return weir.now < until || path.matches("/0/[1-6].") ? 500 : 200;
        };
    weir.open();
    send(100);
    weir.pass(180);

    assertThat(weir.results).hasSize(40);
    assertThat(weir.failures).hasSize(60);
  }

  /** The front server goes on sending the pages that it has sent. */
  @ParameterizedTest
  @CsvSource({
    "14, 250, false",
    "30, 0, false",
    "70, 250, true",
    "100, 250, false",
    "300, 250, false",
    "2000, 0, false",
    "300, 0, true"
  })
  void twoMinutesBehindACacheFailNoPage(int pages, int delayMillis, boolean restart) {
    Set<String> cached = new HashSet<>();
    weir.politeness = new Politeness(16, 4, Duration.ofMillis(delayMillis));
    weir.site =
        (host, path) -> {
          if (weir.requests.size() == 11) {
            from = weir.now;
            until = from + 120 * SECOND;
          }
          if (weir.now >= until) {
            cached.add(path);
          }
          return cached.contains(path) ? 200 : 502;
        };
    weir.open();
    send(pages);
    weir.pass(60);
    if (restart) {
      weir.open();
    }
    weir.finish();

    assertThat(weir.results).hasSize(pages);
    assertThat(requestsDuringOutage()).isLessThan(200);
  }

  @Test
  void aStaticFirstPageDoesNotHideAnOutageOfTheOthers() {
    weir.politeness = new Politeness(16, 4, Duration.ofMillis(250));
    outage(500, 120, 40);
    Simulator.Site application = weir.site;
    weir.site = (host, path) -> path.equals("/0/0") ? 200 : application.status(host, path);
    weir.finish();

    assertThat(weir.results).hasSize(40);
  }

  /** A URL of over 500 characters is not kept as a probe. */
  @Test
  void brokenPagesOfAHostWithNoPageToProbeFailPromptly() {
    weir.site = (host, path) -> path.matches("/0/1[0-2]") ? 500 : 200;
    weir.open();
    for (int i = 0; i < 50; i++) {
      weir.send("http://a.test/0/" + i + "?" + "x".repeat(500));
    }
    weir.pass(20);

    assertThat(weir.results).hasSize(47);
    assertThat(weir.failures).hasSize(3);
  }

  @Test
  void aProbeWhosePageHasBrokenDoesNotStopTheHost() {
    weir.site =
        (host, path) -> {
          boolean again = weir.requests.stream().filter(r -> r.path().equals(path)).count() > 1;
          return again || path.matches("/0/1[0-5]") ? 500 : 200;
        };
    weir.open();
    send(100);
    weir.pass(15);

    assertThat(weir.results).hasSize(94);
  }

  @ParameterizedTest
  @CsvSource({"502, 0", "0, 0", "502, 7"})
  void theOnlyPageOfAHostThatStaysDownFailsOnceTheWaitIsOver(int status, long restartAfter) {
    weir.politeness = new Politeness(16, 1, Duration.ZERO);
    outage(status, 100_000, 11);
    if (restartAfter > 0) {
      weir.pass(restartAfter);
      weir.open();
    }
    weir.pass(590 - restartAfter);
    assertThat(weir.failures).isEmpty();
    weir.pass(70);
    assertThat(weir.failures).hasSize(1);
    assertThat(requestsDuringOutage()).isLessThan(80);
  }

  /** With a delay of some seconds, a page leaves memory between its attempts. */
  @ParameterizedTest
  @CsvSource({
    "3, 2, 0",
    "5, 2, 0",
    "30, 2, 0",
    "3, 20, 0",
    "30, 20, 0",
    "5, 300, 0",
    "30, 300, 0",
    "30, 2, 5",
    "30, 20, 5",
    "120, 20, 5"
  })
  void aPageThatBringsItsHostDownFailsAndNoOther(long seconds, int pages, int delay) {
    weir.politeness = new Politeness(16, 4, Duration.ofSeconds(delay));
    weir.site =
        (host, path) -> {
          if (path.equals("/0/" + pages / 2) && weir.now >= until) {
            until = weir.now + seconds * SECOND;
          }
          return weir.now < until ? 502 : 200;
        };
    weir.open();
    send(pages);
    weir.finish();
    assertThat(weir.failures)
        .map(f -> f.get("url").asText())
        .containsExactly("http://a.test/0/" + pages / 2);
    assertThat(weir.requests)
        .filteredOn(r -> r.path().equals("/0/" + pages / 2))
        .hasSizeLessThan(15);
  }

  @Test
  void soDoThePagesOfAHostThatNeverAnswered() {
    weir.site = (host, path) -> 0;
    weir.open();
    send(100);
    weir.pass(10);
    assertThat(weir.failures).hasSize(100);
  }

  @Test
  void troubleOnWeirsOwnSideFailsNoPageHoweverLongItLasts() {
    until = weir.now + 3600 * SECOND;
    weir.site = (host, path) -> weir.now < until ? -1 : 200;
    weir.open();
    send(20);
    weir.pass(1800);
    assertThat(weir.summary().busiest())
        .map(QueueSummary.Host::why)
        .containsExactly(WaitReason.OWN_TROUBLE);
    weir.finish();
    assertThat(weir.results).hasSize(20);
  }
}

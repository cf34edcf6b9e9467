package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fetch.RawServer;
import dev.weir.stage.frontier.pace.Politeness;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Waits are checked from below only, which a slow machine cannot break. */
class PolitenessTest extends Scraping {
  private final List<Long> arrivals = new CopyOnWriteArrayList<>();

  private void pages() {
    otherwise =
        peer -> {
          arrivals.add(System.nanoTime());
          peer.respond(200, "<title>t</title>");
        };
  }

  @Test
  void robotsTxtIsLoadedOnceAndObeyed() {
    weir.obeyRobots = true;
    pages();
    route("/robots.txt", peer -> peer.respond(200, "\uFEFFUser-agent: weir\nDisallow: /no"));
    List.of("/a", "/no", "/b", "/no/more").forEach(path -> weir.send(site.url(path)));
    weir.finish();
    assertThat(weir.reasons()).containsExactly("robots", "robots");
    assertThat(requested()).containsExactlyInAnyOrder("/robots.txt", "/a", "/b");
  }

  @Test
  void crawlDelaySpacesRequests() {
    weir.obeyRobots = true;
    pages();
    route("/robots.txt", peer -> peer.respond(200, "User-agent: *\nCrawl-delay: 0.3"));
    long start = System.nanoTime();
    weir.send(site.url("/a")).send(site.url("/b")).finish();
    assertThat(Duration.ofNanos(arrivals.get(1) - start)).isGreaterThan(Duration.ofMillis(600));
  }

  @Test
  void anOutageOfRobotsTxtPausesTheHostAndCostsNoEvent() {
    weir.obeyRobots = true;
    weir.retries = 2;
    pages();
    AtomicInteger asked = new AtomicInteger();
    route("/robots.txt", peer -> peer.respond(asked.incrementAndGet() <= 2 ? 500 : 404, ""));
    for (int i = 0; i < 20; i++) {
      weir.send(site.url("/" + i));
    }
    assertThat(weir.finish().results).hasSize(20);
    assertThat(requested()).startsWith("/robots.txt", "/robots.txt", "/robots.txt").hasSize(23);
  }

  @Test
  void aSiteWhoseRobotsTxtStaysBrokenIsClosed() {
    weir.obeyRobots = true;
    route("/robots.txt", peer -> peer.respond(500, ""));
    weir.send(site.url("/")).finish();
    assertThat(weir.reasons()).containsExactly("robots");
    assertThat(requested()).containsExactly("/robots.txt");
  }

  @Test
  void retryAfterHoldsTheWholeHostAndNoOther() {
    weir.retries = 1;
    weir.politeness = new Politeness(1, 1, Duration.ZERO);
    pages();
    AtomicInteger asked = new AtomicInteger();
    route(
        "/busy",
        peer -> peer.respond(asked.incrementAndGet() == 1 ? 429 : 200, "", "Retry-After: 2"));
    long start = System.nanoTime();
    weir.send(on("a.test", "/busy"))
        .send(on("a.test", "/same"))
        .send(on("b.test", "/other"))
        .finish();
    assertThat(weir.results).hasSize(3);
    assertThat(requested()).startsWith("/busy", "/other");
    assertThat(Duration.ofNanos(arrivals.get(1) - start)).isGreaterThan(Duration.ofSeconds(2));
  }

  @ParameterizedTest
  @CsvSource({"GET, 500, 2", "GET, 408, 2", "GET, 403, 1", "GET, 404, 1", "POST, 500, 1"})
  void retriesOnlyWhatMayPassAndIsSafeToRepeat(String method, int status, int attempts) {
    weir.retries = 1;
    route("/", peer -> peer.respond(status, ""));
    weir.send("{url: '%s', request: {method: %s}}".formatted(site.url("/"), method)).finish();
    assertThat(site.requests()).hasSize(attempts);
    assertThat(weir.failures.get(0).get("attempts").asInt()).isEqualTo(attempts);
    assertThat(weir.failures.get(0).get("status").asInt()).isEqualTo(status);
  }

  /**
   * The host must stay down until Weir has seen three failures. Ten pages may be sent by then, and
   * each is sent twice if a kept-alive connection is reset.
   */
  @ParameterizedTest
  @CsvSource({"502, 16", "reset, 24"})
  void aHostThatGoesDownIsProbedAndNoPageFails(String how, int badAnswers) {
    weir.obeyRobots = true;
    route("/robots.txt", peer -> peer.respond(404, ""));
    AtomicInteger asked = new AtomicInteger();
    otherwise =
        peer -> {
          int n = asked.incrementAndGet();
          if (n <= 20 || n > 20 + badAnswers) {
            peer.respond(200, "<title>t</title>");
          } else if (how.equals("reset")) {
            peer.reset();
          } else {
            peer.respond(502, "");
          }
        };
    for (int i = 0; i < 100; i++) {
      weir.send(site.url("/" + i));
    }
    assertThat(weir.finish().failures).isEmpty();
    assertThat(weir.results).hasSize(100);
  }

  @Test
  void aPortThatNeverAnsweredIsNoOutageOfItsHost() throws Exception {
    pages();
    weir.send(site.url("/")).finish();
    try (RawServer other = new RawServer(peer -> peer.respond(502, ""))) {
      List.of("/1", "/2", "/3", "/4").forEach(path -> weir.send(other.url(path)));
      assertThat(weir.finish().failures).hasSize(4);
    }
  }

  @Test
  void aCutBodyIsRetriedAndNeverGivesAResult() {
    weir.retries = 1;
    route(
        "/",
        peer -> {
          peer.write("HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n<title>t</title>");
          peer.close();
        });
    weir.send(site.url("/")).finish();
    assertThat(weir.results).isEmpty();
    assertThat(weir.reasons()).containsExactly("bad_response");
    assertThat(site.requests()).hasSize(2);
  }

  @Test
  void aHostGetsExactlyItsCap() {
    weir.politeness = new Politeness(64, 3, Duration.ZERO);
    CountDownLatch full = new CountDownLatch(3);
    AtomicInteger open = new AtomicInteger();
    AtomicInteger peak = new AtomicInteger();
    otherwise =
        peer -> {
          peak.accumulateAndGet(open.incrementAndGet(), Math::max);
          full.countDown();
          full.await();
          open.decrementAndGet();
          peer.respond(200, "<title>t</title>");
        };
    for (int i = 0; i < 200; i++) {
      weir.send(site.url("/" + i));
    }
    assertThat(weir.finish().results).hasSize(200);
    assertThat(peak).hasValue(3);
  }

  @Test
  void aSlowFirstConnectionDoesNotUseUpTheDelay() {
    weir.politeness = new Politeness(64, 4, Duration.ofMillis(200));
    AtomicLong resolved = new AtomicLong();
    weir.resolver =
        name -> {
          if (resolved.get() == 0) {
            LockSupport.parkNanos(Duration.ofMillis(700).toNanos());
            resolved.set(System.nanoTime());
          }
          return List.of(InetAddress.getLoopbackAddress());
        };
    pages();
    List.of("/1", "/2", "/3").forEach(path -> weir.send(on("a.test", path)));
    weir.finish();
    assertThat(Duration.ofNanos(arrivals.get(2) - resolved.get()))
        .isGreaterThan(Duration.ofMillis(400));
  }

  @Test
  void aHangingHostGetsNoSlotsBackForRobotsTxtOrItsOwnRedirects() throws Exception {
    weir.obeyRobots = true;
    route("/robots.txt", peer -> peer.respond(404, ""));
    otherwise = RawServer.Peer::hang;
    weir.send("{url: '%s', request: {timeout: 2s}}".formatted(site.url("/first"))).finish();
    assertThat(weir.reasons()).containsExactly("timeout");
    RawServer.Handler leadsOn =
        peer -> {
          switch (peer.request().target()) {
            case "/robots.txt" -> peer.respond(404, "");
            default -> peer.respond(302, "", "Location: " + site.url("/hangs"));
          }
        };
    try (RawServer otherPort = new RawServer(leadsOn)) {
      List.of("/1", "/2", "/3").forEach(path -> weir.send(otherPort.url(path)));
      weir.until(() -> requested().contains("/hangs"));
      assertThat(weir.inFlight()).isOne();
      assertThat(otherPort.requests()).hasSize(2);
    }
  }

  @Test
  void robotsTxtWaitsBehindNoLargeDownload() {
    weir.obeyRobots = true;
    weir.timeout = Duration.ofMinutes(10);
    weir.politeness = new Politeness(64, 16, Duration.ZERO);
    route("/robots.txt", peer -> peer.respond(200, "User-agent: *\nDisallow: /no"));
    page("/small", "<title>t</title>");
    otherwise =
        peer -> {
          peer.write("HTTP/1.1 200 OK\r\nContent-Type: text/xml\r\n\r\n<r>");
          peer.write("<x>%s</x>".formatted("y".repeat(1000)).repeat(1200));
          peer.hang();
        };
    for (int i = 0; i < 16; i++) {
      weir.send(on("big.test", "/" + i), Scraper.yaml("{xpath: //item, each: true}"));
    }
    weir.until(() -> streamThreads() >= 16);
    weir.send(on("new.test", "/small")).until(() -> !weir.results.isEmpty());
    assertThat(weir.values()).containsExactly("'t'");
  }

  private static long streamThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("weir-large-file-"))
        .count();
  }

  @Test
  void pagesTakeTurnsAtARobotsFileThatFails() {
    weir.obeyRobots = true;
    weir.retries = 1;
    otherwise = peer -> peer.respond(200, "<title>t</title>");
    AtomicInteger asked = new AtomicInteger();
    route("/robots.txt", peer -> peer.respond(asked.incrementAndGet() <= 2 ? 500 : 404, ""));
    for (int i = 0; i < 4; i++) {
      weir.send(site.url("/" + i));
    }
    weir.finish();
    assertThat(weir.results).hasSize(4);
  }

  @Test
  void aPageThatIsTooLargeShowsThatItsHostIsUp() {
    weir.outageWait = Duration.ofMinutes(10);
    weir.politeness = new Politeness(64, 1, Duration.ZERO);
    weir.maxBody = 1000;
    page("/good", "<title>t</title>");
    route("/big", peer -> peer.write("HTTP/1.1 200 OK\r\nContent-Length: 99999999\r\n\r\n"));
    Semaphore nextIsQueued = new Semaphore(0);
    otherwise =
        peer -> {
          nextIsQueued.acquire();
          peer.respond(500, "");
        };
    weir.send(site.url("/good")).answerAll();
    for (int i = 0; i < 4; i++) {
      weir.send(site.url("/bad" + i)).send(site.url("/big"));
    }
    // With no page waiting behind it, a failed page would rightly ask for a probe.
    for (int i = 0; i < 4; i++) {
      String bad = "/bad" + i;
      AtomicInteger ticks = new AtomicInteger();
      weir.until(() -> requested().contains(bad) && ticks.incrementAndGet() > 2);
      nextIsQueued.release();
    }
    weir.finish();
    assertThat(requested()).containsOnlyOnce("/good");
  }
}

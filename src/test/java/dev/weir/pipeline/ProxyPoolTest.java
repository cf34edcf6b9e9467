package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.fetch.RawServer;
import dev.weir.page.runtime.Meters;
import dev.weir.stage.frontier.pace.Politeness;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Pools of HTTP proxies. Each answers in the site's place, so the site itself must get no request.
 */
class ProxyPoolTest extends Scraping {
  private final List<RawServer> proxies = new ArrayList<>();
  private final Map<Integer, RawServer.Handler> faults = new ConcurrentHashMap<>();
  private volatile RawServer.Handler behind =
      peer -> peer.respond(200, "<title>ok</title>", "Content-Type: text/html");

  @BeforeEach
  void startProxies() throws IOException {
    for (int i = 0; i < 3; i++) {
      int number = i;
      proxies.add(new RawServer(peer -> faults.getOrDefault(number, behind).handle(peer)));
    }
  }

  @AfterEach
  void stopProxies() throws IOException {
    for (RawServer proxy : proxies) {
      proxy.close();
    }
    assertThat(requested()).as("direct requests").allMatch("/direct"::equals);
  }

  private void given(String more) {
    weir.environment = Map.of("PASSWORD", MemberSite.PASSWORD);
    weir.sites(
        "shop.test: {proxies: "
            + proxies.stream().map(proxy -> "'" + proxy.url("") + "'").toList()
            + more
            + "}");
  }

  private void load(int pages) {
    IntStream.range(0, pages).forEach(i -> weir.send(on("shop.test", "/p" + i)));
    weir.finish();
  }

  private List<Integer> counts() {
    return proxies.stream().map(proxy -> proxy.requests().size()).toList();
  }

  @Test
  void requestsRotateAndOtherSitesGoDirectly() {
    weir.obeyRobots = true;
    given("");
    load(29);
    assertThat(counts()).containsExactly(10, 10, 10);

    weir.sites("'*': {ignoreRobots: true}").send(on("other.test", "/direct")).finish();
    assertThat(requested()).containsExactly("/direct");
  }

  @Test
  void theOptionsPoolRotatesForEachHost() {
    weir.politeness = new Politeness(1, 1, Duration.ZERO);
    weir.proxies = proxies.stream().map(proxy -> proxy.url("")).toList();
    IntStream.range(0, 9).forEach(i -> weir.send(on("h" + i % 3 + ".test", "/" + i)));
    weir.finish();

    assertThat(proxies)
        .allSatisfy(
            proxy ->
                assertThat(proxy.requests())
                    .extracting(r -> r.header("Host"))
                    .hasSize(3)
                    .doesNotHaveDuplicates());
  }

  @ParameterizedTest
  @ValueSource(strings = {"dead", "reset", "hang", "407", "403", "captcha"})
  void aProxyThatFailsRestsAndNoPageLosesAnAttempt(String fault) throws IOException {
    weir.obeyRobots = true;
    weir.politeness = new Politeness(2, 2, Duration.ZERO);
    given(", timeout: 1s, retryStatus: [403], blockedIf: {css: .captcha}");
    switch (fault) {
      case "dead" -> proxies.get(0).close();
      case "reset" -> faults.put(0, RawServer.Peer::reset);
      case "hang" -> faults.put(0, RawServer.Peer::hang);
      case "captcha" ->
          faults.put(
              0, peer -> peer.respond(200, "<div class=captcha>", "Content-Type: text/html"));
      default -> faults.put(0, peer -> peer.respond(Integer.parseInt(fault), ""));
    }

    load(30);

    assertThat(weir.failures).isEmpty();
    assertThat(weir.values()).hasSize(30).containsOnly("'ok'");
    assertThat(counts().get(0)).isLessThan(6);
  }

  @Test
  void aProxysRefusalIsNotTakenForAMissingRobotsTxt() {
    weir.obeyRobots = true;
    given("");
    behind = peer -> peer.respond(200, "User-agent: *\nDisallow: /");
    faults.put(0, peer -> peer.respond(407, ""));

    load(1);

    assertThat(counts()).containsExactly(1, 1, 0);
    assertThat(weir.reasons()).containsExactly("robots");
  }

  @Test
  void pagesWaitWhileAllAreDownAndGoOnThroughANewOne() throws IOException {
    AtomicInteger retries = new AtomicInteger();
    weir.meters =
        new Meters() {
          @Override
          public void retried() {
            retries.incrementAndGet();
          }
        };
    given("");
    for (RawServer proxy : proxies) {
      proxy.close();
    }
    weir.send(on("shop.test", "/p"));
    weir.until(() -> retries.get() > 4);

    proxies.add(new RawServer(behind));
    given("");

    assertThat(weir.finish().values()).containsExactly("'ok'");
  }

  @Test
  void aPageThatFailsEverywhereStillFails() {
    given("");
    behind = peer -> peer.respond(500, "");

    load(1);

    assertThat(weir.reasons()).containsExactly("http_status");
    assertThat(counts()).containsExactly(1, 1, 1);
  }

  @Test
  void theGuardHoldsForEach() {
    weir.allowed = List.of();
    given("");

    load(3);

    assertThat(weir.reasons()).hasSize(3).containsOnly("blocked_address");
    assertThat(counts()).containsOnly(0);
  }

  @Test
  void aLoginStaysOnItsProxyAndIsMadeAgainWhenThatDies() throws IOException {
    MemberSite members = new MemberSite();
    behind = members;
    given(", allowHttp: true, " + MemberSite.login(on("shop.test", "/login")));
    load(10);
    assertThat(counts()).containsExactly(13, 0, 0);

    proxies.get(0).close();
    // Until its thread has woken, a closed connection can still read a request.
    weir.until(() -> proxies.get(0).openConnections() == 0);
    load(10);

    assertThat(weir.results).hasSize(20);
    assertThat(counts()).containsExactly(13, 13, 0);
    assertThat(members.tries).hasValue(2);
  }

  @Test
  void brokenPagesDoNotMoveALogin() {
    MemberSite members = new MemberSite();
    IntStream.range(10, 16)
        .forEach(i -> members.special.put("/p" + i, peer -> peer.respond(500, "")));
    behind = members;
    weir.outageWait = Duration.ZERO;
    given(", allowHttp: true, " + MemberSite.login(on("shop.test", "/login")));

    load(30);

    assertThat(weir.reasons()).hasSize(6).containsOnly("http_status");
    assertThat(members.tries).hasValue(1);
  }

  @Test
  void anEventThatSubmitsAFormKeepsItsProxy() {
    behind = new MemberSite();
    given("");
    ObjectNode query =
        (ObjectNode)
            Scraper.yaml("{css: form, submit: {user: ann, password: '{p}'}, follow: //title}");
    ObjectNode event = Json.object().put("url", on("shop.test", "/login")).set("extract", query);
    event.putObject("keep").put("p", MemberSite.PASSWORD);

    assertThat(weir.send(event.toString()).finish().values()).containsExactly("'/home'");
    assertThat(counts()).containsExactlyInAnyOrder(3, 0, 0);
  }
}

package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fetch.RawServer;
import dev.weir.stage.frontier.pace.Politeness;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A site's login, shared by all its events. */
class LoginTest extends Scraping {
  private final MemberSite members = new MemberSite();

  private void given(String password, String more) {
    otherwise = members;
    weir.environment = Map.of("PASSWORD", password);
    weir.sites("shop.test: {allowHttp: true, " + MemberSite.login(shop("/login")) + more + "}");
  }

  private void given() {
    given(MemberSite.PASSWORD, "");
  }

  private String shop(String path) {
    return on("shop.test", path);
  }

  private List<String> sendPages(int count) {
    IntStream.range(0, count).forEach(i -> weir.send(shop("/p" + i)));
    return IntStream.range(0, count).mapToObj(i -> "'/p" + i + "'").toList();
  }

  private void assertNothingSecretLeft() {
    weir.assertNoRecordHolds("s3cret", "member-session");
  }

  @Test
  void oneLoginServesAllEvents() {
    given();
    List<String> titles = sendPages(50);

    assertThat(weir.finish().values()).containsExactlyInAnyOrderElementsOf(titles);
    assertThat(members.tries).hasValue(1);
    assertThat(site.requests()).hasSize(53);
    assertThat(site.requests().get(1).header("Referer")).isEqualTo(shop("/login"));
  }

  @ParameterizedTest
  @ValueSource(ints = {429, 503})
  void aRateLimitOnThePageAfterTheFormCostsNoFurtherLogin(int status) {
    given();
    AtomicInteger landings = new AtomicInteger();
    members.special.put(
        "/home",
        peer ->
            peer.respond(
                landings.incrementAndGet() <= 2 ? status : 200,
                "<b class=account>Ann</b>",
                "Content-Type: text/html"));
    List<String> titles = sendPages(3);

    assertThat(weir.finish().values()).containsExactlyInAnyOrderElementsOf(titles);
    assertThat(members.tries).hasValue(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {302, 200, 401, 403, 404})
  void aLapsedSessionIsRenewedOnceAndNoLoggedOutPageIsAResult(int denial) {
    given();
    members.denial = denial;
    members.forgetsAt = count -> count == 20;
    List<String> titles = sendPages(50);

    assertThat(weir.finish().values()).containsExactlyInAnyOrderElementsOf(titles);
    assertThat(weir.results).allMatch(result -> result.get("finalUrl").equals(result.get("url")));
    assertThat(members.tries).hasValue(2);
  }

  @Test
  void aCrawlLosesNoPageToTheRedirectToTheFormAndStoresNoSession() {
    given();
    members.forgetsAt = count -> count == 10;
    members.special.put("/p7", peer -> peer.respond(301, "", "Location: /p8"));
    members.special.put(
        "/p9",
        peer -> peer.respond(301, "", "Location: /moved", "Set-Cookie: more=member-session-x"));

    weir.send(shop("/list"), Scraper.yaml("{css: title, each: true, next: {css: a, all: true}}"))
        .finish();

    assertThat(weir.values())
        .hasSize(30)
        .doesNotHaveDuplicates()
        .contains("'/moved'")
        .doesNotContain("'Sign in'");
    assertThat(members.tries).hasValue(2);
    assertNothingSecretLeft();
  }

  @Test
  void aLoginAndItsRedirectsOutlastADelayThatTakesPagesOutOfMemory() {
    given(MemberSite.PASSWORD, ", delay: 2100ms");
    weir.send(shop("/p0"));
    weir.until(() -> members.tries.get() == 1);
    weir.send(shop("/p1"));
    weir.until(() -> requested().contains("/home"));

    assertThat(requested()).containsExactly("/login", "/login", "/home");
  }

  @Test
  void aWrongPasswordIsTriedTwiceInAllUntilItChanges() {
    given("s3cret but wrong", "");
    sendPages(30);

    assertThat(weir.finish().reasons()).hasSize(30).containsOnly("login_failed");
    assertThat(weir.failures.get(29).get("message").asText())
        .contains("cannot log in to shop.test", "check the values of submit");
    assertThat(members.tries).hasValue(2);
    assertNothingSecretLeft();

    given();
    assertThat(weir.send(weir.failures.get(0).get("event").toString()).finish().results).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aPageAfterTheFormThatRobotsTxtDisallowsCostsNoFurtherTry(boolean right) {
    weir.obeyRobots = true;
    given(right ? MemberSite.PASSWORD : "wrong", "");
    route("/robots.txt", peer -> peer.respond(200, "User-agent: *\nDisallow: /home"));
    if (!right) {
      route(
          "/login",
          peer -> {
            if (peer.request().method().equals("GET")) {
              members.handle(peer);
            } else {
              members.tries.incrementAndGet();
              peer.respond(303, "", "Location: /home");
            }
          });
    }
    sendPages(8);

    assertThat(weir.finish().results).hasSize(right ? 8 : 0);
    assertThat(weir.reasons()).allMatch("login_failed"::equals);
    assertThat(members.tries).hasValue(right ? 1 : 2);
  }

  @Test
  void aPostIsSentOnceAndCostsNoLoginWhateverFollowsIt() {
    weir.retries = 2;
    given();
    members.special.put("/order", peer -> peer.respond(303, "", "Location: /done"));
    members.special.put("/done", RawServer.Peer::reset);
    members.special.put("/part", peer -> peer.respond(200, "<p>thanks", "Content-Type: text/html"));

    Stream.of("/order", "/part", "/login")
        .forEach(path -> weir.send("{url: '" + shop(path) + "', request: {body: x}}").finish());

    assertThat(weir.reasons()).containsExactly("bad_response", "login_failed", "invalid_event");
    assertThat(requested()).containsOnlyOnce("/order", "/part");
    assertThat(members.tries).hasValue(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLapseThatShowsAsAnotherHostOrALong404IsNoticed(boolean redirects) {
    given();
    weir.send(shop("/first")).finish();
    members.sessions.clear();
    page("/signin", "<title>Sign in elsewhere</title>");
    route(
        "/p",
        peer -> {
          if (!members.sessions.isEmpty()) {
            members.handle(peer);
          } else if (redirects) {
            peer.respond(302, "", "Location: " + on("sso.test", "/signin"));
          } else {
            peer.respond(404, "<p>" + "x".repeat(100_000), "Content-Type: text/html");
          }
        });

    assertThat(weir.send(shop("/p")).finish().values()).containsExactly("'/first'", "'/p'");
  }

  @Test
  void aServerErrorAtTheFormCountsAsATryToo() {
    given();
    AtomicInteger sent = new AtomicInteger();
    route(
        "/login",
        peer -> {
          if (peer.request().method().equals("GET")) {
            members.handle(peer);
          } else {
            sent.incrementAndGet();
            peer.respond(500, "");
          }
        });
    sendPages(30);

    assertThat(weir.finish().reasons()).hasSize(30).contains("login_failed");
    assertThat(sent).hasValue(6);
  }

  @Test
  void pagesThatNeverMatchFailWithoutALoginEach() {
    weir.politeness = new Politeness(1, 1, Duration.ZERO);
    given();
    for (int i = 0; i < 10; i++) {
      members.special.put(
          "/print" + i,
          peer -> peer.respond(200, "<title>bare</title>", "Content-Type: text/html"));
      members.special.put(
          "/gone" + i, peer -> peer.respond(404, "<h1>Not found</h1>", "Content-Type: text/html"));
      weir.send(shop("/gone" + i)).send(shop("/print" + i)).finish();
    }
    assertThat(weir.reasons()).filteredOn("login_failed"::equals).hasSize(10);
    assertThat(weir.reasons()).filteredOn("http_status"::equals).hasSize(10);
    assertThat(members.tries).hasValue(2);

    members.sessions.clear();
    assertThat(weir.send(shop("/p")).finish().values()).containsExactly("'/p'");
  }

  @Test
  void jsonIsNotHeldToTheMarkButItsLoginIsProvedFirst() {
    given();
    members.welcomesByScript = true;
    members.special.put("/api", peer -> peer.respond(200, "{\"n\": 1}", "Content-Type: text/html"));

    weir.send(shop("/api"), Scraper.yaml("{jsonpath: $.n}")).finish();

    assertThat(weir.values()).containsExactly("1");
    assertThat(requested()).containsExactly("/login", "/login", "/", "/api", "/");
  }

  @Test
  void aLargePageThatCouldStreamIsCheckedToo() {
    given();
    members.special.put(
        "/big",
        peer ->
            peer.respond(200, "<p>" + "x".repeat(3 << 20) + "<i>1</i>", "Content-Type: text/html"));

    assertThat(weir.send(shop("/big"), Scraper.yaml("{xpath: //i, each: true}")).finish().reasons())
        .containsExactly("login_failed");
  }

  @Test
  void aCaptchaIsAChallengeAndNoLapse() {
    given(MemberSite.PASSWORD, ", blockedIf: {css: .captcha}");
    members.special.put(
        "/p0", peer -> peer.respond(200, "<div class=captcha></div>", "Content-Type: text/html"));
    sendPages(1);

    assertThat(weir.finish().reasons()).containsExactly("challenge");
    assertThat(members.tries).hasValue(1);
  }

  @Test
  void aPostIsNotSentAgainAfterALapse() {
    given();
    weir.send(shop("/first")).finish();
    members.sessions.clear();

    weir.send("{url: '" + shop("/order") + "', request: {body: x}}").finish();

    assertThat(weir.reasons()).containsExactly("login_failed");
    assertThat(requested()).containsOnlyOnce("/order");
  }

  @Test
  void theHostsOfAWildcardShareTheLoginAndNoOtherHostGetsIt() {
    otherwise = members;
    weir.environment = Map.of("PASSWORD", MemberSite.PASSWORD);
    weir.sites(
        "'*.shop.test': {allowHttp: true, "
            + MemberSite.login(on("id.shop.test", "/login"))
            + "}\nblog.shop.test: {login: false}");
    members.special.put(
        "/away", peer -> peer.respond(302, "", "Location: " + on("blog.shop.test", "/open")));
    page("/open", "<title>open</title>");

    Stream.of(on("a.shop.test", "/a"), on("b.shop.test", "/b"), on("a.shop.test", "/away"))
        .forEach(weir::send);

    assertThat(weir.finish().values()).containsExactlyInAnyOrder("'/a'", "'/b'", "'open'");
    assertThat(members.tries).hasValue(1);
    assertThat(request("/open").header("Cookie")).isNull();
  }

  @Test
  void thePasswordFollowsNoFormOrRedirectToAnotherHost() {
    given();
    page(
        "/login",
        "<form method=post action='"
            + on("other.test", "/take")
            + "'><input type=password name=password></form>");
    assertThat(weir.send(shop("/p")).finish().failures.get(0).get("message").asText())
        .contains("its form leads to other.test");

    given("another", "");
    page("/login", "<form method=post action=/pass><input type=password name=password></form>");
    redirect("/pass", 307, on("other.test", "/take"));
    assertThat(weir.send(shop("/p")).finish().reasons())
        .containsExactly("login_failed", "login_failed");
    assertThat(requested()).contains("/pass").doesNotContain("/take");
  }

  @Test
  void theLoginObeysRobotsTxtAndTakesNothingFromTheEvent() {
    weir.obeyRobots = true;
    given();
    route("/robots.txt", peer -> peer.respond(200, "User-agent: *\nDisallow: /login"));
    weir.send(shop("/p")).finish();
    assertThat(weir.failures.get(0).get("message").asText())
        .startsWith("at the login, ")
        .contains("robots.txt disallows");

    given(MemberSite.PASSWORD, ", ignoreRobots: true");
    weir.send("{url: '" + shop("/p") + "', request: {headers: {X-Team: a, Cookie: lang=de}}}")
        .finish();
    assertThat(request("/login").head()).doesNotContain("X-Team", "lang");
    assertThat(request("/p").header("Cookie")).contains("lang=de", MemberSite.COOKIE);
  }

  @Test
  void cancellingThePageThatLogsInLeavesTheLoginToTheNext() {
    given();
    AtomicBoolean first = new AtomicBoolean(true);
    route(
        "/login",
        peer -> {
          if (first.getAndSet(false)) {
            peer.hang();
          } else {
            members.handle(peer);
          }
        });
    weir.send("{id: leader, url: '" + shop("/a") + "'}").send(shop("/b"));
    weir.until(() -> !first.get());

    weir.send("{cancel: leader}").answerAll();
    assertThat(weir.values()).containsExactly("'/b'");
  }
}

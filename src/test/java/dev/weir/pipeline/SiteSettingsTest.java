package dev.weir.pipeline;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.fetch.Authority;
import dev.weir.fetch.RawServer;
import dev.weir.stage.frontier.pace.Politeness;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the settings of a site do to its requests. */
class SiteSettingsTest extends Scraping {
  private static final String KEY = "k3y-of-the-shop";

  @BeforeEach
  void answer() {
    weir.environment = Map.of("KEY", KEY);
    otherwise = peer -> peer.respond(200, "<title>ok</title>", "Content-Type: text/html");
  }

  @Test
  void eachHeaderComesFromTheEventThenTheMostSpecificKeyThenTheOptions() {
    weir.headers =
        Map.of(
            "A",
            "option",
            "B",
            "option",
            "C",
            "option",
            "D",
            "option",
            "E",
            "option",
            "User-Agent",
            "option");
    weir.sites(
        """
        '*.test': {allowHttp: true, headers: {B: any, C: any, D: any, E: any}}
        '*.shop.test': {headers: {c: wild, D: wild, E: wild}, userAgent: Shopper/1}
        eu.shop.test: {headers: {D: exact, E: exact}}
        """);

    weir.send("{url: '" + on("eu.shop.test", "/") + "', request: {headers: {E: event}}}").finish();

    assertThat(Stream.of("A", "B", "C", "D", "E", "User-Agent").map(request("/")::header))
        .containsExactly("option", "any", "wild", "exact", "event", "Shopper/1");
  }

  @Test
  void aSecretGoesToItsHostAloneAndIsInNoRecord() {
    weir.sites("shop.test: {allowHttp: true, headers: {X-Api-Key: '${KEY}', Cookie: 'sid=first'}}");
    route(
        "/list",
        peer ->
            peer.respond(
                200,
                "<a href=/away>x</a><a href=/gone>x</a><a href='"
                    + on("other.test", "/link")
                    + "'>x</a>",
                "Content-Type: text/html",
                "Set-Cookie: sid=renewed",
                "Set-Cookie: echo=" + KEY,
                "Set-Cookie: lang=de"));
    redirect("/away", 307, on("other.test", "/target"));
    route("/gone", peer -> peer.respond(404, ""));

    weir.send(on("shop.test", "/list"), Scraper.yaml("{css: a, each: true, follow: //title}"))
        .finish();

    assertThat(site.requests())
        .hasSize(5)
        .allMatch(r -> r.head().contains(KEY) == r.header("Host").startsWith("shop.test"));
    assertThat(request("/gone").header("Cookie")).isEqualTo("sid=first; lang=de");
    assertThat(weir.internal)
        .noneMatch(bytes -> new String(bytes, ISO_8859_1).matches("(?s).*(k3y|renewed).*"));
    assertThat(weir.failures.toString()).doesNotContain(KEY);
  }

  @Test
  void aRetriedFailureAndAWaitingPageGetTheSecretOfTheMoment() {
    route(
        "/p",
        peer ->
            peer.respond(
                "new-key".equals(peer.request().header("X-Api-Key")) ? 200 : 401,
                "<title>ok</title>"));
    String file = "shop.test: {allowHttp: true, delay: 300ms, headers: {X-Api-Key: '${KEY}'}}";
    weir.sites(file).send(on("shop.test", "/p")).send(on("shop.test", "/p"));
    weir.until(() -> weir.failures.size() == 1);
    assertThat(weir.failures.get(0).has("omitted")).isFalse();

    weir.environment = Map.of("KEY", "new-key");
    weir.sites(file).send(weir.failures.get(0).get("event").toString()).finish();

    assertThat(weir.values()).containsExactly("'ok'", "'ok'");
  }

  @Test
  void plainHttpGetsNoSecretAndMayOnlyRedirect() throws IOException {
    weir.cacert = Authority.pem(folder);
    weir.sites("shop.test: {headers: {X-Api-Key: '${KEY}'}}");
    try (RawServer secure = Authority.server(Authority.certificate("shop.test"), otherwise)) {
      redirect("/up", 301, "https://shop.test:" + secure.port() + "/");

      weir.send(on("shop.test", "/up")).send(on("shop.test", "/plain")).finish();

      assertThat(secure.requests().get(0).header("X-Api-Key")).isEqualTo(KEY);
    }
    assertThat(site.requests()).noneMatch(request -> request.head().contains(KEY));
    assertThat(weir.results).hasSize(1);
    assertThat(weir.failures.get(0).get("message").asText()).contains("HTTPS only", "allowHttp");
  }

  @Test
  void aTypedCredentialIsHeldToTheSameRulesWhateverItsName() {
    weir.sites(
        "shop.test: {headers: {Zugang: typed-in-1234}}\nopen.test: {headers: {Accept-Language: de}}");

    weir.send(on("shop.test", "/closed")).send(on("open.test", "/open")).finish();

    assertThat(request("/closed").head()).doesNotContain("typed-in");
    assertThat(weir.reasons()).containsExactly("check_failed");
    assertThat(request("/open").header("Accept-Language")).isEqualTo("de");
    assertThatThrownBy(() -> weir.sites("'*': {headers: {Zugang: typed-in-1234}}"))
        .hasMessageContaining("would send a credential to every host");
    assertThatThrownBy(
            () ->
                weir.sites(
                    "shop.test: {login: {url: 'http://shop.test/', submit: {kennwort: typed}, loggedIn: //b}}"))
        .hasMessageContaining("HTTPS only");
  }

  @Test
  void aRedirectToTheTwinThatLosesAnyOfTheUsersSecretHeadersIsNoResult() {
    weir.headers = Map.of("X-Access", KEY);
    redirect("/p", 301, on("www.shop.test", "/q"));

    assertThat(weir.send(on("shop.test", "/p")).finish().reasons()).containsExactly("check_failed");
  }

  @Test
  void anEventCanNeitherReadASecretNorSteerIt() {
    weir.sites("shop.test: {allowHttp: true, headers: {X-Api-Key: '${KEY}'}}");

    weir.send("{url: '" + on("other.test", "/read") + "', request: {headers: {X-Mine: '${KEY}'}}}");
    weir.send("{url: '" + on("shop.test", "/steer") + "', request: {headers: {host: other.test}}}")
        .finish();

    assertThat(request("/read").header("X-Mine")).isEqualTo("${KEY}");
    assertThat(requested()).containsExactly("/read");
    assertThat(weir.reasons()).containsExactly("invalid_event");
  }

  @Test
  void aRedirectToTheTwinThatLacksTheCredentialsIsNoResult() {
    weir.sites("shop.test: {allowHttp: true, headers: {X-Api-Key: '${KEY}'}}");
    redirect("/p", 301, on("www.shop.test", "/q"));

    assertThat(weir.send(on("shop.test", "/p")).finish().reasons()).containsExactly("check_failed");
  }

  @Test
  void perHostIsTheSitesOwn() {
    weir.sites("narrow.test: {perHost: 1}\nwide.test: {perHost: 12}");
    otherwise = RawServer.Peer::hang;
    IntStream.range(0, 60)
        .forEach(
            i ->
                weir.send(
                    on(List.of("narrow.test", "wide.test", "usual.test").get(i % 3), "/" + i)));

    weir.until(() -> site.requests().size() >= 1 + 12 + 8);

    assertThat(
            site.requests().stream()
                .collect(
                    Collectors.groupingBy(
                        r -> r.header("Host").split("\\.", 2)[0], Collectors.counting())))
        .isEqualTo(Map.of("narrow", 1L, "wide", 12L, "usual", 8L));
    assertThat(weir.inFlight()).isEqualTo(21);
  }

  @Test
  void delayIsTheSitesOwnInBothDirections() {
    weir.politeness = new Politeness(8, 4, Duration.ofHours(1));
    weir.sites("quick.test: {delay: 0}");
    IntStream.range(0, 10)
        .forEach(i -> weir.send(on(i % 2 == 0 ? "quick.test" : "usual.test", "/" + i)));
    weir.until(() -> weir.results.size() == 6);

    weir.sites("quick.test: {delay: 1h}")
        .send(on("quick.test", "/late"))
        .send(on("third.test", "/other"));
    weir.until(() -> weir.results.size() == 7);

    assertThat(requested()).hasSize(7).contains("/other");
  }

  @Test
  void retriesRetryStatusAndTimeoutAreTheSitesOwn() {
    weir.outageWait = Duration.ZERO;
    weir.sites("shop.test: {retries: 1, retryStatus: [403]}\nslow.test: {timeout: 100ms}");
    otherwise = peer -> peer.respond(403, "");
    route("/slow", RawServer.Peer::hang);

    weir.send(on("shop.test", "/shop"))
        .send(on("other.test", "/other"))
        .send(on("slow.test", "/slow"))
        .finish();

    assertThat(requested()).containsExactlyInAnyOrder("/shop", "/shop", "/other", "/slow");
    assertThat(weir.failures.toString()).contains("within 100ms");
  }

  @Test
  void robotsTxtGoesByTheSitesUserAgentAndSwitch() {
    weir.obeyRobots = true;
    weir.sites("named.test: {userAgent: Shopper/1}\nown.test: {ignoreRobots: true}");
    route(
        "/robots.txt",
        peer -> peer.respond(200, "User-agent: *\nDisallow: /\n\nUser-agent: shopper\nAllow: /"));

    Stream.of("named", "own", "usual").forEach(name -> weir.send(on(name + ".test", "/" + name)));

    assertThat(weir.finish().reasons()).containsExactly("robots");
    assertThat(requested())
        .containsExactlyInAnyOrder("/robots.txt", "/robots.txt", "/named", "/own");
  }

  @Test
  void blockedIfAndCharsetHoldForEveryQuery() {
    weir.sites("shop.test: {blockedIf: {css: p, regex: robot}, charset: windows-1251}");
    page(
        "/captcha",
        "<title>Shop</title><p>Hello</p>" + "<div>x</div>".repeat(5000) + "<p>Are you a robot?");
    route(
        "/price",
        peer ->
            peer.respond(
                200,
                "<title>Цена</title>".getBytes("windows-1251"),
                "Content-Type: text/html; charset=utf-8"));

    weir.send(on("shop.test", "/price")).finish().send(on("shop.test", "/captcha")).finish();
    weir.send(
            on("other.test", "/captcha"),
            Scraper.yaml("{css: title, blockedIf: {css: p, regex: robot}}"))
        .finish();

    assertThat(weir.values()).containsExactly("'Цена'");
    assertThat(weir.reasons()).containsExactly("challenge", "challenge");
  }
}

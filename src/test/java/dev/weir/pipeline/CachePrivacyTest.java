package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The cache keeps different askers apart, and keeps none of their secrets. */
class CachePrivacyTest extends Cached {
  private void send(String request) {
    weir.send("{url: '" + site.url("/a") + "', request: " + request + "}").finish();
  }

  @Test
  void requestsThatDifferHaveResponsesOfTheirOwn() throws IOException {
    otherwise = peer -> peer.respond(200, "<title>" + site.requests().size() + "</title>");
    List<String> requests =
        List.of(
            "{}",
            "{headers: {Accept-Language: de}}",
            "{headers: {Authorization: Bearer s3cret-1}}",
            "{headers: {Authorization: Bearer s3cret-2}}",
            "{headers: {Cookie: id=s3cret-3}}",
            "{method: GET, form: {q: s3cret-4}}",
            "{method: GET, form: {q: s3cret-5}}",
            "{json: {q: s3cret-6}}",
            "{json: {q: s3cret-7}}");
    withoutAsking();
    requests.forEach(this::send);
    List<String> first = weir.values();
    offline();
    requests.forEach(this::send);

    assertThat(weir.values()).hasSize(9).doesNotHaveDuplicates().isEqualTo(first);
    assertThat(storedText()).doesNotContain("s3cret");
    // Without the key file, not even the right guess finds a response.
    Files.delete(folder.resolve("key"));
    offline();
    requests.forEach(this::send);
    assertThat(weir.values()).isEqualTo(first.subList(0, 2));
  }

  @Test
  void aResponseThatRepeatsASecretIsNotStored() throws IOException {
    page("/", "<form method=post action=/echo><input name=password></form>");
    route("/echo", peer -> peer.respond(200, "<title>A</title>" + peer.request().body()));
    redirect("/old?token=s3cret", 301, "/new?token=s3cret");
    page("/new?token=s3cret", "<title>B</title>");
    online();
    crawl("/", "{css: form, submit: {password: s3cret}, follow: //title}");

    assertThat(load("/old?token=s3cret")).containsExactly("'A'", "'B'");
    assertThat(stored()).hasSize(2);
    assertThat(storedText()).doesNotContain("s3cret");
  }

  @Test
  void aPostIsNeverConditional() throws IOException {
    otherwise = tagged("<title>A</title>");
    online();
    send("{body: x}");
    send("{body: x}");

    assertThat(answers).containsExactly("200 /a", "200 /a");
  }

  @Test
  void aSitesSecretIsPartOfTheKeyAndIsNeverStored() throws IOException {
    route("/a?api_key=s3cret-url", tagged("<title>A</title>"));
    route(
        "/debug", peer -> peer.respond(200, "<title>B</title>" + peer.request().header("X-Shop")));
    for (String secret : List.of("s3cret-1", "s3cret-2")) {
      withoutAsking();
      weir.environment = Map.of("KEY", secret);
      weir.sites("127.0.0.1: {allowHttp: true, headers: {X-Shop: '${KEY}'}}");
      assertThat(load("/a?api_key=s3cret-url", "/a?api_key=s3cret-url", "/debug")).hasSize(3);
      assertThat(answers).hasSize(1);
    }
    assertThat(stored()).hasSize(2);
    assertThat(storedText()).doesNotContain("s3cret");
  }

  @Test
  void pagesBehindACookieAreFoundOfflineAndTheSiteNeverGetsAStandIn() throws IOException {
    String recipe = "{css: a, follow: //title}";
    route("/", tagged("<a href=/in>x</a>", "Set-Cookie: id=s3cret; Max-Age=600"));
    route("/in", tagged("<title>In</title>"));
    online();
    crawl("/", recipe);
    offline();
    assertThat(crawl("/", recipe).values()).containsExactly("'In'");
    load("/in");
    assertThat(weir.reasons()).containsExactly("not_cached");
    online();
    crawl("/", recipe);

    assertThat(answers).containsExactly("200 /", "304 /in");
    assertThat(site.requests().get(3).header("Cookie")).isEqualTo("id=s3cret");
    assertThat(storedText()).doesNotContain("s3cret");
  }

  @Test
  void theRefererCountsIfThePageVariesByIt() throws IOException {
    page("/", "<a href=/a>x</a>");
    route("/a", tagged("<title>A</title>", "Vary: Accept, Referer"));
    withoutAsking();
    crawl("/", "{css: a, follow: //title}");
    load("/a", "/a");

    assertThat(answers).containsExactly("200 /a", "200 /a");
  }

  @Test
  void aLoginKeepsItsPagesFromSessionToSession() throws IOException {
    MemberSite members = new MemberSite();
    otherwise = members;
    page("/robots.txt", "User-agent: *\nDisallow: /closed");
    members.special.put("/a", tagged("<title>A</title><b class=account>"));
    for (int run = 0; run < 3; run++) {
      restart(Duration.ZERO, run == 2);
      logIn(MemberSite.PASSWORD);
      load("/a");
      members.sessions.clear();
      assertThat(load("/b", "/closed")).containsExactly("'A'", "'/b'");
      assertThat(weir.reasons()).containsExactly("robots");
      assertThat(answers)
          .isEqualTo(List.of(List.of("200 /a"), List.of("304 /a"), List.of()).get(run));
    }
    assertThat(requestedInThisRun()).isEmpty();
    assertThat(storedText()).doesNotContain("s3cret", "member-session", "Sign in", "/login");
    offline();
    logIn("another password");
    load("/a");
    assertThat(weir.reasons()).containsExactly("not_cached");
  }

  @Test
  void aLoginsCookiesDecideNoStoredPageAndAreInNone() throws IOException {
    MemberSite members = new MemberSite();
    otherwise = members;
    members.special.put("/set", tagged("<title>S</title><b class=account>", "Set-Cookie: cur=usd"));
    members.special.put("/vary", tagged("<title>V</title><b class=account>", "Vary: Cookie"));
    members.special.put(
        "/echo",
        peer ->
            peer.respond(
                200, "<title>E</title><b class=account>" + peer.request().header("Cookie")));
    withoutAsking();
    logIn(MemberSite.PASSWORD);
    assertThat(load("/set", "/vary", "/set", "/vary", "/echo")).hasSize(5);

    assertThat(answers).containsExactly("200 /set", "200 /vary", "200 /set", "200 /vary");
    assertThat(storedText()).doesNotContain("member-session");
  }

  @Test
  void credentialsThatASiteHandsOutOrRepeatsAreNotStored() throws IOException {
    String secret = "s3cret-0123456789abc";
    page("/list?api_key=" + secret, "<title>A</title><a href=?api_key=" + secret + ">next</a>");
    redirect("/b", 301, "/c?access_token=" + secret);
    route("/c?access_token=" + secret, tagged("<title>B</title>", "X-Auth: s3cret-2"));
    route(
        "/d",
        peer -> peer.respond(301, "", "Set-Cookie: id=" + secret, "Location: /e;id=" + secret));
    page("/e;id=" + secret, "<title>C</title>");
    online();

    assertThat(load("/list?api_key=" + secret, "/b", "/d")).containsExactly("'A'", "'B'", "'C'");
    assertThat(storedText()).contains("<title>B").doesNotContain("s3cret");
  }

  @Test
  void offlineAHeaderThatWasLeftOutIsNotJustMissing() throws IOException {
    route("/a", tagged("<title>A</title>", "X-Next-Page-Token: p2", "X-CSRF-Token: s3cret"));
    online();
    load("/a");
    offline();
    crawl("/a", "{header: X-Next-Page-Token}");
    crawl("/a", "{header: X-CSRF-Token}");

    assertThat(weir.values()).containsExactly("'p2'");
    assertThat(weir.reasons()).containsExactly("not_cached");
  }

  private void logIn(String password) {
    weir.obeyRobots = true;
    weir.environment = Map.of("PASSWORD", password);
    weir.sites("127.0.0.1: {allowHttp: true, " + MemberSite.login(site.url("/login")) + "}");
  }

  @Test
  void theCacheIsNoWayAroundTheAddressGuard() throws IOException {
    page("/a", "<title>A</title>");
    online();
    weir.trusted = true;
    assertThat(load("/a")).hasSize(1);
    withoutAsking();
    weir.allowed = List.of();
    load("/a");

    assertThat(weir.reasons()).containsExactly("blocked_address");
  }
}

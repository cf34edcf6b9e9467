package dev.weir.pipeline;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A site repeats a secret in a redirect, a link or a form. It gets it back, and no record holds it.
 */
class RepeatedSecretsTest extends Cached {
  private static final String KEY = "k3y/of+the=shop";
  private static final String ESCAPED = URLEncoder.encode(KEY, UTF_8);
  private static final String CRAWL = "{css: title, each: true, next: {css: a, all: true}}";

  private void withKey(String key) {
    weir.environment = Map.of("KEY", key);
    weir.sites("127.0.0.1: {allowHttp: true, headers: {X-Access: '${KEY}'}}");
  }

  private String outputs() {
    return List.of(weir.results, weir.failures, weir.done).toString();
  }

  private void assertNoRecordHolds(String part) {
    assertThat(outputs()).doesNotContain(part);
    assertThat(weir.internal).noneMatch(bytes -> new String(bytes, ISO_8859_1).contains(part));
  }

  private List<String> shown(String key) {
    return weir.results.stream()
        .map(result -> result.get(key).asText().replace(site.url(""), ""))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"file", "typed", "option"})
  void aRedirectGetsItsKeyAndTheOutputsShowTheUsualUrl(String source) {
    switch (source) {
      case "file" -> withKey(KEY);
      case "typed" ->
          weir.sites("127.0.0.1: {allowHttp: true, headers: {Zugang: 'Token " + KEY + "'}}");
      default -> weir.headers = Map.of("Zugang", KEY);
    }
    redirect("/a", 302, "/b?apikey=" + ESCAPED + "&page=2");
    page(
        "/b?apikey=" + ESCAPED + "&page=2",
        "<title>B</title><a href='/c?back=%2Fb%3Fapikey%3D"
            + URLEncoder.encode(ESCAPED, UTF_8)
            + "'>c</a>");
    page(
        "/c?back=%2Fb%3Fapikey%3D" + URLEncoder.encode(ESCAPED, UTF_8),
        "<meta http-equiv=refresh content='0;url=/d/" + ESCAPED + "/e'>");
    page("/d/" + ESCAPED + "/e", "<title>E</title>");

    assertThat(crawl("/a", CRAWL).values()).containsExactly("'B'", "'E'");
    assertThat(shown("url")).containsExactly("/a", "/c?back=%2Fb%3Fapikey%3DREDACTED");
    assertThat(shown("finalUrl")).containsExactly("/b?page=2", "/d/REDACTED/e");
    assertNoRecordHolds("k3y");
  }

  @Test
  void failuresAndProblemsNameThePageWithoutIt() {
    withKey(KEY);
    page("/", "<b>key " + KEY + "</b><a href='/gone?k=" + ESCAPED + "'>x</a>");

    crawl("/", "fields: {n: {css: b, as: date}, page: {css: a, follow: //title}}");
    crawl("/", "{css: a, each: true, follow: //title}");

    assertThat(weir.results.get(0).get("problems")).hasSize(2);
    assertThat(weir.failures.get(0).at("/event/url").asText()).isEqualTo(site.url("/gone"));
    assertNoRecordHolds("k3y");
  }

  @Test
  void aSecretThatIsAlsoAnOrdinaryWordCostsNoPage() {
    withKey("admin");
    page(
        "/",
        "<title>A</title><a href=/?tab=admin>x</a><a href=/admin/users>x</a><a href=/gone?by=admin>x</a>");
    page("/?tab=admin", "<title>B</title>");
    page("/admin/users", "<title>C</title>");

    crawl("/", CRAWL);

    assertThat(shown("url")).containsExactlyInAnyOrder("/", "/?tab=REDACTED", "/admin/users");
    assertThat(weir.failures.get(0).get("omitted").toString()).contains("password");
  }

  @Test
  void aPageThatShowsAProxysCredentialsIsNotStored() throws IOException {
    otherwise = peer -> peer.respond(200, "<title>A</title>" + peer.request().head());
    online();
    weir.proxies = List.of("ann:geheim@127.0.0.1:" + site.port());

    assertThat(weir.send("http://shop.test/").finish().values()).containsExactly("'A'");
    assertThat(stored()).isEmpty();
  }

  @Test
  void aFormsPasswordStaysOutOfItsFurtherPagesUrls() {
    page("/", "<form action=/in><input type=password name=kennwort></form>");
    Stream.of("", "&p=2", "&p=3")
        .forEach(more -> page("/in?kennwort=geheim" + more, "<li>" + more));

    crawl(
        "/",
        "{css: form, submit: {kennwort: geheim}, follow: {css: li, each: true, next: {param: p}}}");

    assertThat(weir.results).hasSize(3);
    assertThat(outputs()).doesNotContain("geheim");
  }

  @Test
  void aQueryMaySelectIt() {
    withKey(KEY);
    page("/", "<a href='/a?k=" + ESCAPED + "'>x</a>");

    assertThat(crawl("/", "{css: a, as: link}").values())
        .containsExactly("'" + site.url("/a?k=" + ESCAPED) + "'");
  }

  @Test
  void numberedPagesAndHiddenFieldsKeepIt() {
    withKey(KEY);
    page(
        "/",
        "<a href='/list?k="
            + ESCAPED
            + "&page=1'>x</a><form method=post action=/find><input type=hidden name=h value='"
            + KEY
            + "'></form>");
    page("/list?k=" + ESCAPED + "&page=1", "<li>one");
    page("/list?k=" + ESCAPED + "&page=2", "<li>two");
    page("/find", "<title>found</title>");

    crawl("/", "{css: a, follow: {css: li, all: true, next: {param: page}}}");
    crawl("/", "{css: form, submit: {q: lamp}, follow: //title}");

    assertThat(weir.values()).containsExactly("['one','two']", "'found'");
    assertThat(request("/find").body()).isEqualTo("h=" + ESCAPED + "&q=lamp");
    assertNoRecordHolds("k3y");
  }

  @Test
  void aWaitingLinkGetsTheKeyOfTheMoment() {
    weir.environment = Map.of("KEY", KEY);
    String file = "127.0.0.1: {allowHttp: true, delay: 300ms, headers: {X-Access: '${KEY}'}}";
    page("/", "<title>A</title><a href='/b?k=" + ESCAPED + "'>x</a>");
    page("/b?k=new%26key", "<title>B</title>");
    weir.onResult =
        () -> {
          weir.environment = Map.of("KEY", "new&key");
          weir.sites(file);
        };
    weir.sites(file);

    assertThat(crawl("/", CRAWL).values()).containsExactly("'A'", "'B'");
  }

  @Test
  void anotherHostNeverGetsItAndNoUrlCanAskForIt() {
    withKey(KEY);
    redirect("/away", 302, on("other.test", "/there?k=" + ESCAPED));
    page("/there", "<title>There</title>");
    page("/", "<title>A</title><a href='/find?q=REDACTED'>x</a>");
    page("/find?q=REDACTED", "<title>Nothing</title>");

    load("/away");
    assertThat(crawl("/", CRAWL).values()).containsExactly("'There'", "'A'", "'Nothing'");
    assertThat(requested()).noneMatch(target -> target.contains("k3y"));
    assertNoRecordHolds("k3y");
  }

  @Test
  void linksWithALoginsSessionOutlastThatSession() {
    MemberSite members = new MemberSite();
    otherwise =
        peer -> {
          String[] parts = peer.request().target().split(";jsessionid=", 2);
          String cookies = String.valueOf(peer.request().header("Cookie"));
          if (!parts[0].startsWith("/p")
              || members.sessions.stream().noneMatch(cookies::contains)) {
            members.handle(peer);
            return;
          }
          String id = cookies.replaceFirst(".*sid=([^;]*).*", "$1");
          int number = Integer.parseInt(parts[0].substring(2));
          if (number == 2) {
            members.sessions.clear();
          }
          peer.respond(
              number == 0 || parts[1].equals(id) ? 200 : 400,
              "<title>"
                  + number
                  + "</title><b class=account></b><a href='/p"
                  + (number + 1) % 5
                  + ";jsessionid="
                  + id
                  + "'>x</a>",
              "Content-Type: text/html");
        };
    weir.environment = Map.of("PASSWORD", MemberSite.PASSWORD);
    weir.sites("127.0.0.1: {allowHttp: true, " + MemberSite.login(site.url("/login")) + "}");

    crawl("/p0", CRAWL);

    assertThat(shown("url")).containsExactly("/p0", "/p1", "/p2", "/p3", "/p4");
    assertThat(members.tries).hasValue(2);
    assertNoRecordHolds("member-session");
  }

  @Test
  void aJobsOwnSessionAndHeadersStayOutOfTheOutputs() {
    String id = "0123456789abcdef0123";
    route(
        "/",
        peer ->
            peer.respond(
                200,
                "<title>A</title><a href='/b;jsessionid=77'>x</a><a href='/c?sid="
                    + id
                    + "&t=1'>x</a><a href='/d?k="
                    + ESCAPED
                    + "'>x</a><a href='/e?item=lamp-0123456789abc'>x</a>",
                "Set-Cookie: forum_sid=" + id,
                "Set-Cookie: last=lamp-0123456789abc"));
    Stream.of(
            "/b;jsessionid=77",
            "/c?sid=" + id + "&t=1",
            "/d?k=" + ESCAPED,
            "/e?item=lamp-0123456789abc")
        .forEach(path -> page(path, "<title>B</title>"));

    weir.send(
            "{url: '"
                + site.url("/")
                + "', request: {headers: {Zugang: '"
                + KEY
                + "'}}, extract: "
                + CRAWL
                + "}")
        .finish();

    assertThat(shown("finalUrl"))
        .containsExactlyInAnyOrder(
            "/", "/b", "/c?t=1", "/d?k=REDACTED", "/e?item=lamp-0123456789abc");
    assertThat(outputs()).doesNotContain("k3y", id);
  }

  @Test
  void aFormThatPutsItsPasswordInTheUrlShowsNone() throws IOException {
    page("/", "<form action=/in><input name=name><input type=password name=kennwort></form>");
    page("/in?name=ann&kennwort=geheim", "<title>In</title>");
    online();

    crawl("/", "{css: form, submit: {name: ann, kennwort: geheim}, follow: //title}");
    crawl("/", "{css: form, submit: {name: bob, kennwort: geheim}, follow: //title}");

    assertThat(shown("url")).containsExactly("/in?name=ann");
    assertThat(weir.failures.get(0).get("omitted").toString()).contains("password");
    assertThat(stored()).hasSize(2);
    assertThat(outputs() + storedText()).doesNotContain("geheim");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ge&lt;heim&gt;/&quot;1",
        "ge\\u003cheim\\u003e\\/\\\"1",
        "ge%3cheim%3e%2f%221",
        "ge%253Cheim%253E%252F%25221",
        "YW5uOmdlPGhlaW0+LyIx"
      })
  void aPageThatRepeatsATypedPasswordIsNotStored(String echo) throws IOException {
    page(
        "/login",
        "<form method=post action=/enter><input name=name><input type=password name=kennwort></form>");
    route(
        "/enter",
        peer ->
            peer.respond(
                URLDecoder.decode(peer.request().body(), UTF_8).endsWith("/\"1") ? 303 : 403,
                "",
                "Location: /plain"));
    page("/plain", "<title>Plain</title><b class=account>annsmith</b>");
    page("/echo", "<title>Echo</title><b class=account>" + echo);
    online();
    weir.sites(
        "127.0.0.1: {allowHttp: true, login: {url: '"
            + site.url("/login")
            + "', submit: {name: annsmith, kennwort: 'ge<heim>/\"1'}, loggedIn: {css: .account}}}");

    assertThat(load("/plain", "/echo")).containsExactly("'Plain'", "'Echo'");
    assertThat(storedText()).contains("Plain").doesNotContain("Echo");
  }

  @Test
  void aSessionThatAFormHasOpenedIsNotStoredEvenWithoutACookie() throws IOException {
    String id = ";jsessionid=0123456789ABCDEF";
    page("/", "<form method=post action=/enter><input type=password name=kennwort></form>");
    redirect("/enter", 303, "/in" + id);
    page("/in" + id, "<title>In</title><a href='/more" + id + "'>x</a>");
    page("/more" + id, "<title>More</title>");
    online();

    assertThat(
            crawl("/", "{css: form, submit: {kennwort: geheim}, follow: " + CRAWL + "}").values())
        .containsExactly("'In'", "'More'");
    assertThat(outputs() + storedText()).contains("<title>More").doesNotContain("0123456789ABCDEF");
  }

  @Test
  void aCrawlThatBeganWithAPostKeepsItsSessionAndStoresItNowhere() throws IOException {
    String id = "0123456789ABCDEF";
    route(
        "/enter",
        peer ->
            peer.respond(
                200,
                "<title>In</title><a href=/logout>x</a><a href=/me>x</a>",
                "Set-Cookie: id=" + id));
    page("/me", "<title>Me</title>" + id);
    online();

    weir.send("{url: '" + site.url("/enter") + "', request: {body: x}, extract: " + CRAWL + "}");

    assertThat(weir.finish().values()).containsExactly("'In'", "'Me'");
    assertThat(requested()).doesNotContain("/logout");
    assertThat(storedText()).doesNotContain(id);
  }

  @Test
  void aCookieThatRepeatsItIsDropped() {
    weir.headers = Map.of("Zugang", KEY);
    otherwise =
        peer ->
            peer.respond(
                200,
                "<title>A</title><a href=/b>x</a>",
                "Set-Cookie: copy=" + ESCAPED,
                "Set-Cookie: lang=de");

    crawl("/", CRAWL);

    assertThat(request("/b").header("Cookie")).isEqualTo("lang=de");
    assertNoRecordHolds("k3y");
  }

  @Test
  void aPagesReferrerPolicyIsObeyed() {
    String links = "<a href=/own>x</a><a href='" + on("other.test", "/other") + "'>x</a>";
    route(
        "/header",
        peer -> peer.respond(200, links, "Referrer-Policy: no-referrer, same-origin, unknown"));
    page("/tag", "<meta content=no-referrer name=Referrer>" + links);
    page("/origin", "<meta name=referrer content=origin>" + links);

    Stream.of("/header", "/tag", "/origin")
        .forEach(path -> crawl(path, "{css: a, each: true, follow: //title}"));

    assertThat(referrers("/own")).containsExactly(site.url("/header"), "null", site.url("/"));
    assertThat(referrers("/other")).containsExactly("null", "null", site.url("/"));
  }

  private List<String> referrers(String path) {
    return site.requests().stream()
        .filter(r -> r.target().equals(path))
        .map(r -> String.valueOf(r.header("Referer")))
        .toList();
  }
}

package dev.weir.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fetch.Authority;
import dev.weir.fetch.RawServer;
import dev.weir.url.CanonicalUrl;
import dev.weir.url.Url;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Requests as a browser makes them. */
class BrowsingTest extends Scraping {
  @Test
  void headersFollowTheUpgradeToHttpsAndCredentialsNeverGoDown() throws IOException {
    weir.cacert = Authority.pem(folder);
    weir.headers = Map.of("Authorization", "Bearer t", "Accept-Language", "de");
    page("/plain", "<title>plain</title>");
    try (RawServer secure =
        Authority.server(
            Authority.certificate("127.0.0.1"),
            peer -> {
              if (peer.request().target().equals("/down")) {
                peer.respond(200, "<a href='" + site.url("/plain") + "'>x</a>");
              } else {
                peer.respond(200, "<title>secure</title>");
              }
            })) {
      redirect("/up", 301, secure.url("/"));
      weir.send(site.url("/up")).finish();
      weir.send(secure.url("/down"), Scraper.yaml("{css: a, follow: //title}")).finish();
      assertThat(weir.values()).containsExactly("'secure'", "'plain'");
      assertThat(List.of(secure.requests().get(0), request("/plain")))
          .map(
              r ->
                  r.header("Authorization")
                      + " "
                      + r.header("Accept-Language")
                      + " "
                      + r.header("Referer"))
          .containsExactly("Bearer t de null", "null de null");
    }
  }

  @Test
  void aLinkIsRequestedWithItsPageAsReferrer() {
    page(
        "/list?q=1",
        "<a href=/same>1</a><a href=%s>2</a><a href=/moved>3</a>"
            .formatted(on("b.test", "/other")));
    redirect("/moved", 302, on("b.test", "/target"));
    otherwise = peer -> peer.respond(200, "<h1>x</h1>");
    crawl("/list?q=1#top", "{css: a, all: true, follow: //h1}");
    assertThat(
            Stream.of("/list?q=1", "/same", "/other", "/target")
                .map(path -> request(path).header("Referer")))
        .containsExactly(null, site.url("/list?q=1"), site.url("/"), site.url("/"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      <meta http-equiv=refresh content="0; url=new/">                      | new
      <p>text<META CONTENT="3;URL='/new/'" HTTP-EQUIV="Refresh"><p>more    | new
      <base href=/new/x><meta http-equiv=refresh content="0,./">           | new
      <p>a<p>b<p>c<base href=/new/x><meta http-equiv=refresh content=0,./> | new
      <meta http-equiv=refresh content="300; url=new/">                    | old
      <meta http-equiv=refresh content="0">                                | old
      <meta http-equiv=refresh content="0; url=/#top">                     | old
      <meta http-equiv=refresh content="0; url=file:///etc/hostname">      | old
      <noscript><meta http-equiv=refresh content="0; url=new/"></noscript> | old
      <!-- <meta http-equiv=refresh content="0; url=new/"> -->             | old
      <script>'<meta http-equiv=refresh content="0; url=new/">'</script>   | old
      """)
  void aQuickRefreshToAnotherPageIsARedirect(String markup, String title) {
    page("/", "<title>old</title>" + markup);
    page("/new/", "<title>new</title>");
    weir.send(site.url("/")).finish();
    assertThat(weir.values()).containsExactly("'" + title + "'");
    assertThat(weir.results.get(0).get("finalUrl").asText())
        .isEqualTo(site.url(title.equals("new") ? "/new/" : "/"));
  }

  @Test
  void aRefreshFarIntoAPageThatHasNoMatchIsARedirect() {
    page(
        "/",
        "<style>"
            + "a{}".repeat(40_000)
            + "</style><meta http-equiv=refresh content='0;url=/new'>");
    page("/new", "<h1>new</h1>");
    crawl("/", "{css: h1, each: true, required: true}");
    assertThat(weir.values()).containsExactly("'new'");
    assertThat(weir.closing()).contains("'results':1,'failures':0");
  }

  @Test
  void aRefreshHeaderIsARedirectAndALoopOfRefreshesEnds() {
    route("/a", peer -> peer.respond(200, "", "Refresh: 0; url=/b"));
    page("/b", "<meta http-equiv=refresh content='0;url=/a'>");
    weir.send(site.url("/a")).finish();
    assertThat(weir.reasons()).containsExactly("too_many_redirects");
    crawl("/b", "//meta[@http-equiv='refresh']/@content");
    assertThat(weir.values()).containsExactly("'0;url=/a'");
  }

  @Test
  void aLaterContentTypeKeepsTheCharsetOfAnEqualOne() {
    byte[] body = "<title>да</title>".getBytes(Charset.forName("koi8-r"));
    route(
        "/",
        peer ->
            peer.respond(
                200, body, "Content-Type: text/html; charset=koi8-r", "Content-Type: text/html"));
    weir.send(site.url("/")).finish();
    assertThat(weir.values()).containsExactly("'да'");
  }

  @Test
  void aRetryHasTheCookieThatTheFailureSet() {
    weir.retries = 1;
    route(
        "/",
        peer ->
            peer.respond(
                peer.request().header("Cookie") == null ? 503 : 200,
                "<title>in</title>",
                "Set-Cookie: a=1"));
    weir.send(site.url("/")).finish();
    assertThat(weir.values()).containsExactly("'in'");
  }

  @Test
  void aSessionOutlastsFortyNineCookiesOfTheLargestSize() {
    route("/", peer -> peer.respond(302, "", "Set-Cookie: session=s", "Location: /more?0"));
    otherwise =
        peer -> {
          int page = Integer.parseInt(peer.request().target().split("\\?", -1)[1]);
          Stream<String> cookies =
              IntStream.range(0, 7)
                  .mapToObj(i -> "Set-Cookie: c" + page + i + "=" + "x".repeat(4093));
          peer.respond(
              302,
              "",
              Stream.concat(
                      cookies,
                      Stream.of(page < 6 ? "Location: /more?" + (page + 1) : "Location: /end"))
                  .toArray(String[]::new));
        };
    page("/end", "<title>t</title>");
    weir.send(site.url("/")).finish();
    assertThat(request("/end").header("Cookie").split("; ")).hasSize(50).contains("session=s");
  }

  @Test
  void aCrawlLoadsEachPageOfItsSiteOnceAndAsksForItAsWritten() {
    AtomicInteger session = new AtomicInteger();
    otherwise =
        peer ->
            peer.respond(
                200,
                Stream.of(
                        "/a;jsessionid=S" + session.incrementAndGet(),
                        on("www.shop.test", "/a"),
                        "/a?utm_source=x&PHPSESSID=" + session,
                        "/%61",
                        "/b?y=2&x=1",
                        "/b?x=1&y=2",
                        "/b?x=1&y=3",
                        on("www.shop.test", "/c"),
                        "/story?sid=1",
                        "/story?sid=2",
                        on("other.shop.test", "/d"))
                    .map(link -> "<a href='" + link + "'>x</a>")
                    .collect(Collectors.joining()));
    weir.send(
            on("shop.test", "/"),
            Scraper.yaml("{each: true, xpath: $url, next: {css: a, all: true}}"))
        .finish();
    assertThat(requested())
        .containsExactlyInAnyOrder(
            "/",
            "/a;jsessionid=S1",
            "/b?y=2&x=1",
            "/b?x=1&y=3",
            "/c",
            "/story?sid=1",
            "/story?sid=2");
  }

  @Test
  void bothSchemesAreOneSiteOnlyInACrawl() {
    Url plain = Url.parse("http://shop.test/a");
    Url secure = Url.parse("https://www.shop.test/a");
    assertThat(CanonicalUrl.withinSite(plain))
        .isEqualTo(CanonicalUrl.withinSite(secure))
        .isNotEqualTo(CanonicalUrl.withinSite(Url.parse("http://shop.test:81/a")));
    assertThat(CanonicalUrl.of(plain)).isNotEqualTo(CanonicalUrl.of(secure));
    assertThat(CanonicalUrl.of(Url.parse("http://a.test/?k=%CA%E9")))
        .isNotEqualTo(CanonicalUrl.of(Url.parse("http://a.test/?k=%CA%EA")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"shop/", "a/b/", "1/", "%s&page=2", "%sx", "/login?next=%2$s"})
  void aTrapIsCutOffAndReported(String link) {
    otherwise =
        peer ->
            peer.respond(
                200,
                "<a href='"
                    + link.formatted(
                        peer.request().target(), URLEncoder.encode(peer.request().target(), UTF_8))
                    + "'>x</a>");
    crawl("/?a=1", "{each: true, xpath: $url, next: {css: a, all: true}}");
    assertThat(weir.results).hasSizeBetween(3, 40);
    assertThat(weir.reasons()).containsExactly("page_limit");
    assertThat(weir.failures.get(0).get("message").asText()).contains("trap");
  }

  @Test
  void aTrapWithAWholeMenuOfLinksEndsSoon() {
    otherwise =
        peer ->
            peer.respond(
                200, "<a href=about/></a><a href=shop/></a><a href=1/></a><a href=2/></a>");
    crawl("/", "{each: true, xpath: $url, next: {css: a, all: true}}");
    assertThat(weir.results).hasSize(1 + 4 + 16);
    assertThat(weir.reasons()).containsOnly("page_limit");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCrawlStaysLoggedInThroughLinksToTheWwwTwin(boolean byCookie) {
    weir.headers = byCookie ? Map.of() : Map.of("X-Key", "k");
    route(
        "/",
        peer ->
            peer.respond(
                200,
                "<a href=%s>x</a>".formatted(on("www.shop.test", "/a")),
                byCookie ? "Set-Cookie: s=1" : "X: y"));
    page("/a", "<p>");
    weir.send(
            on("shop.test", "/"),
            Scraper.yaml("{each: true, xpath: $url, next: {css: a, all: true}}"))
        .finish();
    assertThat(request("/a").header(byCookie ? "Cookie" : "X-Key")).isNotNull();
  }

  @Test
  void aRedirectToTheWwwTwinNeverGivesTheLoggedOutPage() {
    weir.headers = Map.of("Authorization", "Bearer t");
    redirect("/", 301, on("www.shop.test", "/home"));
    weir.send(on("shop.test", "/")).finish();
    assertThat(weir.reasons()).containsExactly("check_failed");
    assertThat(requested()).containsExactly("/");
  }

  @Test
  void aLongListIsNoTrap() {
    otherwise =
        peer -> {
          int page = Integer.parseInt(peer.request().target().substring("/shop/shop/".length()));
          peer.respond(200, "<li>x" + (page < 120 ? "<a href=" + (page + 1) + ">" : ""));
        };
    crawl("/shop/shop/1", "{css: li, each: true, next: {css: a}}");
    assertThat(weir.closing()).contains("'results':120,'failures':0");
  }

  @Test
  void aFailureSaysWhatItsEventLacks() {
    weir.send("{url: '%s', request: {headers: {X-Key: k}, body: b}}".formatted(site.url("/gone")))
        .finish();
    weir.send(site.url("/gone")).finish();
    assertThat(weir.failures)
        .map(failure -> failure.path("omitted").toString())
        .containsExactly("[\"body\",\"headers\"]", "");
    assertThat(weir.failures.get(0).get("event").fieldNames())
        .toIterable()
        .containsExactly("id", "url", "extract", "request");
  }
}

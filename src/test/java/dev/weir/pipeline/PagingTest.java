package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fetch.RawServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PagingTest extends Scraping {
  private static final String SITE = "{each: true, xpath: //title, next: {css: a, all: true}}";

  @ParameterizedTest
  @ValueSource(strings = {"/1", "/2", "/back"})
  void aLastLinkToAnEarlierPageEndsTheList(String last) {
    page("/1", "<li>a<li>b</li><a href=/2>next</a>");
    page("/2", "<li>c</li><a href=" + last + ">next</a>");
    redirect("/back", 302, "/1");
    crawl("/1", "{css: li, each: true, next: {css: a}}");
    assertThat(weir.values()).containsExactly("'a'", "'b'", "'c'");
    crawl("/1", "{css: li, all: true, next: {css: a}}");
    assertThat(weir.values()).hasSize(4).endsWith("['a','b','c']");
  }

  @Test
  void aListKeepsPageOrderThroughAPagerThatAlsoLinksToItsEnd() {
    for (int n = 1; n <= 6; n++) {
      String links =
          "<a href=/1>1</a><a href=/%d>+</a><a href=/6>6</a>".formatted(Math.min(6, n + 1));
      page("/" + n, "<li>" + n + "</li>" + links);
    }
    crawl("/1", "{css: li, all: true, as: number, next: {css: a, all: true}}");
    assertThat(weir.values()).containsExactly("[1,2,3,4,5,6]");
  }

  @Test
  void aPagedListInsideFieldsReportsProblemsAtTheirFinalPlace() {
    page("/1", "<h1>Shop</h1><li>1</li><a href=/2>next</a>");
    page("/2", "<li>2<li>n/a</li><a href=/3>next</a>");
    crawl("/1", "fields: {name: //h1, prices: {css: li, all: true, as: number, next: {css: a}}}");
    assertThat(weir.values()).containsExactly("{'name':'Shop','prices':[1,2,null]}");
    assertThat(weir.results.get(0).get("problems"))
        .map(problem -> problem.get("path").asText() + " " + problem.get("reason").asText())
        .containsExactly("prices[2] extract_error", "prices http_status");
  }

  @ParameterizedTest
  @ValueSource(strings = {"404", "empty", "repeat"})
  void aCountedPagerEndsQuietly(String ending) {
    page("/", "<li>a");
    page("/?page=2", "<li>b");
    if (!ending.equals("404")) {
      page("/?page=3", ending.equals("empty") ? "<p>none" : "<li>b");
    }
    crawl("/", "{css: li, each: true, next: {param: page}}");
    crawl("/", "{css: li, all: true, next: {param: page}}");
    assertThat(weir.values()).containsExactly("'a'", "'b'", "['a','b']");
    assertThat(weir.failures).isEmpty();
    assertThat(weir.results).noneMatch(result -> result.has("problems"));
  }

  @Test
  void aCursorInAPostedBodyIsRepeatedUntilItComesRound() {
    route(
        "/api",
        peer -> {
          boolean second = peer.request().body().contains("\"c\":\"x\"");
          String json = "{\"items\":[%d],\"next\":\"x\"}".formatted(second ? 2 : 1);
          peer.respond(200, json, "Content-Type: application/json");
        });
    weir.send(
            """
            url: %s
            request: {json: {q: shoes}}
            extract: {jsonpath: "$.items[*]", each: true, next: {param: c, jsonpath: $.next}}
            """
                .formatted(site.url("/api")))
        .finish();
    assertThat(weir.values()).containsExactly("1", "2");
    assertThat(site.requests())
        .map(RawServer.Received::body)
        .containsExactly("{\"q\":\"shoes\"}", "{\"q\":\"shoes\",\"c\":\"x\"}");
  }

  @Test
  void aWholeSiteGivesEachDocumentOnItsHostOnce() {
    redirect("/start", 301, on("www.test", "/"));
    page(
        "/",
        "<title>home</title><a href=/a>a</a><a href=/a#top>a</a><a href=/alias>a</a>"
            + "<a href=/logo>logo</a><a href=mailto:x@y.test>mail</a><a href=/away>away</a>"
            + "<a href=%s>other</a>".formatted(on("other.test", "/foreign")));
    page("/a", "<title>a</title><a href=/>home</a>");
    page("/foreign", "<title>foreign</title>");
    redirect("/alias", 301, "/a");
    redirect("/away", 302, on("other.test", "/foreign"));
    route("/logo", peer -> peer.respond(200, "PNG", "Content-Type: image/png"));
    crawl("/start", SITE);
    assertThat(weir.values()).containsExactlyInAnyOrder("'home'", "'a'");
    assertThat(weir.failures).isEmpty();
    assertThat(requested())
        .containsExactlyInAnyOrder("/start", "/", "/a", "/alias", "/logo", "/away");
  }

  @Test
  void aFurtherPageMayRedirectToItselfForACookie() {
    page("/", "<title>home</title><a href=/a>a</a>");
    route(
        "/a",
        peer -> {
          if (peer.request().header("Cookie") == null) {
            peer.respond(302, "", "Location: /a", "Set-Cookie: ok=1");
          } else {
            peer.respond(200, "<title>a</title>");
          }
        });
    assertThat(crawl("/", SITE).values()).containsExactly("'home'", "'a'");
  }

  /** Pages /1 to /4 send a visitor without their cookie through /consent. */
  private void behindConsent() {
    page(
        "/",
        "<title>0</title><a href=/1></a><a href=/2></a><a href=/3></a><a href=/4></a><a href=/alias></a>");
    redirect("/alias", 301, "/2");
    otherwise =
        peer -> {
          String n = peer.request().target().substring(1);
          if (String.valueOf(peer.request().header("Cookie")).contains("ok=" + n)) {
            peer.respond(200, "<title>" + n + "</title>");
          } else {
            peer.respond(302, "", "Location: /consent", "Set-Cookie: back=" + n);
          }
        };
  }

  @Test
  void pagesThatShareARedirectEachComeOnce() {
    behindConsent();
    route(
        "/consent",
        peer -> {
          String n = peer.request().header("Cookie").replaceAll(".*back=(\\d).*", "$1");
          peer.respond(302, "", "Location: /" + n, "Set-Cookie: ok=" + n);
        });
    crawl("/", SITE);
    assertThat(weir.values()).containsExactlyInAnyOrder("'0'", "'1'", "'2'", "'3'", "'4'");
    crawl("/", SITE.replace("each", "all"));
    assertThat(weir.values()).endsWith("['0','1','2','3','4']");
    assertThat(weir.failures).isEmpty();
  }

  @Test
  void everyPageBehindASharedRedirectThatFailsIsReported() {
    behindConsent();
    route("/consent", peer -> peer.respond(403, ""));
    crawl("/", SITE);
    assertThat(weir.failures)
        .map(failure -> failure.get("url").asText())
        .contains(site.url("/1"), site.url("/2"), site.url("/3"), site.url("/4"))
        .doesNotHaveDuplicates();
  }
}

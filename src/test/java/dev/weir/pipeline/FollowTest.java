package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.stage.job.outgoing.RecordLimits;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FollowTest extends Scraping {
  private static final String AUTHORS =
      """
      css: "#authors a"
      each: true
      next: {css: "a[rel=next]"}
      follow:
        fields:
          name: [//h1, //title]
          age: {css: "#author-data .age", as: number}
          books: {css: a.book, all: true, follow: //h1}
      """;

  private void library() {
    page(
        "/",
        "<p id=authors><a href=/ann>A</a> <a href=/ann#bio>A</a></p><a rel=next href=/2>2</a>");
    page("/2", "<p id=authors><a href=/bob>B</a></p><a rel=next href=/>1</a>");
    page(
        "/ann",
        "<h1>Ann</h1><p id=author-data><b class=age>41</b></p>"
            + "<a class=book href=/b1>1</a><a class=book href=/b2>2</a>");
    page("/bob", "<title>Bob</title><a class=book href=/b1>1</a>");
    page("/b1", "<h1>One</h1>");
    page("/b2", "<h1>Two</h1>");
  }

  @Test
  void nestsFollowedPagesInLinkOrder() {
    library();
    crawl("/", AUTHORS);
    assertThat(weir.values())
        .containsExactlyInAnyOrder(
            "{'name':'Ann','age':41,'books':['One','Two']}",
            "{'name':'Bob','age':null,'books':['One']}");
    assertThat(weir.closing())
        .isEqualTo(
            "{'id':'0-0','results':2,'failures':0,'pages':7,'truncated':false,'missing':{'age':1}}");
  }

  @Test
  void aFailedPageInsideAValueIsAProblemAndOneOnTheWayIsAFailure() {
    library();
    route("/b2", peer -> peer.respond(410, ""));
    route("/bob", peer -> peer.respond(404, ""));
    crawl("/", AUTHORS);
    assertThat(weir.values()).containsExactly("{'name':'Ann','age':41,'books':['One',null]}");
    JsonNode problem = weir.results.get(0).get("problems").get(0);
    assertThat(problem.get("path").asText()).isEqualTo("books[1]");
    assertThat(problem.get("url").asText()).isEqualTo(site.url("/b2"));
    assertThat(problem.get("reason").asText()).isEqualTo("http_status");
    assertThat(weir.closing()).contains("'results':1,'failures':1");

    library();
    weir.send(weir.failures.get(0).get("event").toString()).finish();
    assertThat(weir.values()).endsWith("{'name':'Bob','age':null,'books':['One']}");
  }

  @Test
  void keepReachesEveryResultBelowAndSeparatesVisits() {
    library();
    crawl(
        "/",
        """
        css: "#authors a"
        each: true
        next: {css: "a[rel=next]"}
        follow: {css: a.book, each: true, keep: {author: [//h1, //title]}, follow: //h1}
        """);
    assertThat(weir.results)
        .map(r -> r.get("keep").get("author").asText() + " " + r.get("value").asText())
        .containsExactlyInAnyOrder("Ann One", "Ann Two", "Bob One");
  }

  @Test
  void anEventWithoutEachGetsOneAnswerAndNoDone() {
    library();
    crawl("/ann", "{css: a.book, follow: //h1}");
    crawl("/ann", "{css: a.none, follow: //h1}");
    crawl("/ann", "{css: a.book, url: /gone, follow: //h1}");
    assertThat(weir.values()).containsExactly("'One'", "null");
    assertThat(weir.reasons()).containsExactly("http_status");
    assertThat(weir.done).isEmpty();
  }

  @Test
  void aFallbackWaitsForItsPages() {
    library();
    crawl("/ann", "[{css: a.book, url: /gone, follow: //h1}, {css: a.book, follow: //h2}, //h1]");
    assertThat(weir.values()).containsExactly("'Ann'");
    assertThat(weir.results.get(0).has("problems")).isFalse();
  }

  @Test
  void thePageLimitIsReportedWhereverItIsReached() {
    library();
    String event = "{url: '%s', maxPages: %d, extract: %s}";
    weir.send(event.formatted(site.url("/ann"), 2, "{css: a.book, each: true, follow: //h1}"))
        .finish();
    assertThat(weir.closing()).endsWith("'results':1,'failures':0,'pages':2,'truncated':true}");

    weir.send(event.formatted(site.url("/ann"), 2, "{css: a.book, all: true, follow: //h1}"))
        .finish();
    assertThat(weir.values()).endsWith("['One',null]");
    assertThat(weir.results.get(1).at("/problems/0/reason").asText()).isEqualTo("page_limit");

    weir.send(event.formatted(site.url("/ann"), 1, "{css: a.book, follow: //h1}")).finish();
    assertThat(weir.reasons()).containsExactly("page_limit");
  }

  @Test
  void aNestedResultThatOutgrowsItsTopicFailsOnceAndStopsLoading() {
    weir.limits = new RecordLimits(16 * 1024, 1 << 20);
    page("/", "<a href=/big>x</a>".repeat(20));
    page("/big", "<h1>" + "x".repeat(10_000) + "</h1>");
    crawl("/", "{css: a, all: true, follow: //h1}");
    assertThat(weir.results).isEmpty();
    assertThat(weir.reasons()).containsExactly("too_large");
    assertThat(weir.failures.get(0).get("message").asText()).contains("16KB", "--max-result");
  }

  @Test
  void thousandsOfLinksTravelInRecordsOfBoundedSize() {
    weir.checkSchemas = false;
    page(
        "/",
        IntStream.range(0, 3000)
            .mapToObj("<a href=/%d>x</a>"::formatted)
            .collect(Collectors.joining()));
    otherwise = peer -> peer.respond(200, "<h1>" + peer.request().target().substring(1) + "</h1>");
    crawl("/", "{css: a, all: true, follow: {css: h1, as: number}}");
    assertThat(weir.results.get(0).get("value"))
        .map(JsonNode::asInt)
        .isEqualTo(IntStream.range(0, 3000).boxed().toList());
    assertThat(weir.internal).allMatch(record -> record.length < 200_000);
  }

  @Test
  void cookiesPassToFollowedPagesAndNotToOtherEvents() {
    route("/", peer -> peer.respond(200, "<a href=/in>x</a>", "Set-Cookie: s=1"));
    page("/in", "<h1>in</h1>");
    page("/other", "<title>t</title>");
    crawl("/", "{css: a, follow: //h1}");
    weir.send(site.url("/other")).finish();
    assertThat(request("/in").header("Cookie")).isEqualTo("s=1");
    assertThat(request("/other").header("Cookie")).isNull();
  }

  @Test
  void aKeepMayTakeItsValueFromAnotherPage() {
    library();
    route("/b2", peer -> peer.respond(410, ""));
    crawl(
        "/ann",
        """
        css: a.book
        each: true
        keep: {title: {follow: //h1}, n: .}
        fields: {n: "$keep?n"}
        """);
    assertThat(weir.results)
        .map(r -> r.get("keep") + " " + r.get("value") + r.at("/problems/0/path").asText())
        .map(text -> text.replace('"', '\''))
        .containsExactlyInAnyOrder(
            "{'title':'One','n':'1'} {'n':'1'}", "{'title':null,'n':'2'} {'n':'2'}keep.title");
  }

  @Test
  void aFollowWaitsForTheKeepBesideItAndTakesItsOwnPagesCookies() {
    library();
    route("/", p -> p.respond(200, "<a href=/ann>A</a><link href=/k>", "Set-Cookie: s=1"));
    route("/k", p -> p.respond(200, "<h1>Shop</h1>", "Set-Cookie: s=2"));
    String recipe =
        """
        css: a
        keep: {shop: {xpath: //link, follow: //h1}}
        follow: {css: .book, each: %s, follow: "concat($keep?shop, ' ', //h1)"}
        """;
    crawl("/", recipe.formatted(true));
    crawl("/", recipe.formatted(false));
    assertThat(weir.values()).containsExactlyInAnyOrder("'Shop One'", "'Shop Two'", "'Shop One'");
    assertThat(weir.results).allMatch(r -> r.at("/keep/shop").asText().equals("Shop"));
    assertThat(request("/ann").header("Cookie")).isEqualTo("s=1");
  }

  @Test
  void aKeepThatOutgrowsItsLinkFailsThatLink() {
    page("/", "<a href=/big>x</a>");
    page("/big", "<h1>" + "x".repeat(RecordLimits.LINK) + "</h1>");
    crawl("/", "{css: a, keep: {k: {follow: //h1}}, follow: //title}");
    assertThat(weir.reasons()).containsExactly("too_large");
  }

  @Test
  void aResultHasTheKeepOfTheChoiceThatWon() {
    library();
    crawl(
        "/ann",
        """
        - {css: a.book, keep: {lost: {as: number, css: h1}}, follow: //h2}
        - css: a.book
          keep: {won: .}
          follow: {css: h1, keep: {below: ., bad: {as: number}}}
        - {css: h1, keep: {unused: .}}
        """);
    JsonNode result = weir.results.get(0);
    assertThat(weir.values()).containsExactly("'One'");
    assertThat(result.get("keep")).hasToString("{\"won\":\"1\",\"below\":\"One\",\"bad\":null}");
    assertThat(result.get("problems")).map(p -> p.get("path").asText()).containsExactly("keep.bad");
  }
}

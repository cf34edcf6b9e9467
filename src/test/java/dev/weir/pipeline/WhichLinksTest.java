package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * The keys only, except, depth, step and rel; and those that read a response's status and headers.
 */
class WhichLinksTest extends Scraping {
  private void links(String path, String... targets) {
    page(
        path,
        "<title>"
            + path
            + "</title>"
            + Stream.of(targets)
                .map(target -> "<a href='" + target + "'>x</a>")
                .collect(Collectors.joining()));
  }

  @Test
  void nextKeepsToItsPatterns() {
    links("/docs/", "a", "b.pdf", "/blog", "a?print=1", "bücher/1");
    links("/docs/a");
    crawl(
        "/docs/",
        "{css: title, each: true, next: {css: a, all: true, only: /docs/*, except: ['*.pdf', '/*?print=*', /docs/bücher/*]}}");
    assertThat(requested()).containsExactly("/docs/", "/docs/a");
  }

  @Test
  void aWholeUrlLetsNextLeaveTheHostAndAPathDoesNot() {
    links(
        "/",
        on("docs.test", "/moved"),
        on("other.test", "/in/x"),
        on("other.test", "/?.docs.test:1/"),
        "/in/y");
    redirect("/moved", 301, "/target");
    links("/target", on("other.test", "/in/z"));
    links("/in/y");
    crawl(
        "/",
        "{css: title, each: true, next: {css: a, all: true, only: [/in/*, 'http://*docs.test:*/*']}}");
    assertThat(weir.values()).containsExactlyInAnyOrder("'/'", "'/target'", "'/in/y'");
    assertThat(weir.failures).isEmpty();
  }

  @Test
  void followDropsUnwantedLinksFromFirstAllAndEach() {
    links("/", "mailto:a@b.test", "/ad", "/p/1", "/p/2");
    links("/p/1");
    links("/p/2");
    crawl(
        "/",
        "{fields: {first: {css: a, only: /p/*, follow: //title}, all: {css: a, all: true, except: [/ad, 'mailto:*'], follow: //title}}}");
    crawl(
        "/",
        "[{css: a, each: true, only: /none, follow: .}, {css: a, each: true, only: /p/2, follow: //title}]");
    assertThat(weir.values()).containsExactly("{'first':'/p/1','all':['/p/1','/p/2']}", "'/p/2'");
    assertThat(weir.failures).isEmpty();
  }

  @Test
  void depthGoesByTheShortestWayEvenIfThatIsSlow() {
    links("/", "/slow", "/a");
    links("/a", "/b");
    links("/b", "/x");
    links("/x", "/y");
    links("/y", "/z");
    CountDownLatch others = new CountDownLatch(1);
    route(
        "/slow",
        peer -> {
          others.await();
          peer.respond(200, "<title>/slow</title><a href=/x>x</a>", "Content-Type: text/html");
        });
    weir.send(
        site.url("/"),
        Scraper.yaml("{css: title, each: true, next: {css: a, all: true, depth: 3}}"));
    weir.until(() -> weir.results.size() == 2 && weir.inFlight() == 1);
    assertThat(requested()).doesNotContain("/b");
    others.countDown();

    assertThat(weir.finish().values())
        .containsExactlyInAnyOrder("'/'", "'/a'", "'/slow'", "'/b'", "'/x'", "'/y'");
    assertThat(weir.closing()).contains("'truncated':false");
  }

  @Test
  void onRandomSitesDepthAdmitsWhatABreadthFirstSearchDoes() {
    for (int seed = 0; seed < 6; seed++) {
      Random random = new Random(seed);
      Map<String, List<String>> graph = new HashMap<>();
      IntStream.range(0, 60)
          .forEach(
              i -> graph.put("/" + i, random.ints(2, 0, 60).mapToObj(to -> "/" + to).toList()));
      graph.forEach((path, targets) -> links(path, targets.toArray(String[]::new)));
      Set<String> near = new HashSet<>(Set.of("/0"));
      for (int level = 0; level < seed; level++) {
        List.copyOf(near).forEach(path -> near.addAll(graph.get(path)));
      }
      weir.results.clear();

      crawl("/0", "{css: title, all: true, next: {css: a, all: true, depth: " + seed + "}}");
      crawl("/0", "{css: title, each: true, next: {css: a, all: true, depth: " + seed + "}}");

      assertThat(weir.results.get(0).get("value").valueStream().map(JsonNode::asText))
          .containsExactlyInAnyOrderElementsOf(near);
      assertThat(weir.results.stream().skip(1).map(result -> result.get("value").asText()))
          .containsExactlyInAnyOrderElementsOf(near);
    }
  }

  @Test
  void aLevelLargerThanOneBatchEndsAtThePageLimit() {
    links("/", IntStream.range(0, 1300).mapToObj(i -> "/" + i).toArray(String[]::new));
    otherwise = peer -> peer.respond(200, "<title>t</title>", "Content-Type: text/html");
    weir.checkSchemas = false;
    weir.send(
            "{url: '"
                + site.url("/")
                + "', maxPages: 1200, extract: {css: title, each: true, next: {css: a, all: true, depth: 2}}}")
        .finish();
    assertThat(weir.closing()).contains("'results':1200", "'truncated':true");
  }

  @Test
  void stepCountsFromZeroAndDepthEndsACount() {
    otherwise =
        peer -> peer.respond(200, "<p>" + peer.request().target(), "Content-Type: text/html");
    crawl("/l", "{css: p, all: true, next: {param: offset, step: 20, depth: 2}}");
    assertThat(weir.values()).containsExactly("['/l','/l?offset=20','/l?offset=40']");
  }

  @Test
  void relPrefersTheHeaderAndFallsBackOnThePage() {
    route(
        "/1",
        peer ->
            peer.respond(
                200,
                "[1]",
                "Content-Type: application/json",
                "Link: </0>; rel=prev; title=\"a, <b>; rel=next\", </2?a=1,2>; rel=\"last next\""));
    route("/2?a=1,2", peer -> peer.respond(200, "[2]", "Content-Type: application/json"));
    page("/a", "<link rel=next href=/b><p>a");
    page("/b", "<p>b</p><a rel='nofollow NEXT' href=/c>x</a>");
    page("/c", "<p>c");
    crawl("/1", "{jsonpath: $, all: true, next: {rel: next}}");
    crawl("/a", "{css: p, all: true, next: {rel: next}}");
    assertThat(weir.values()).containsExactly("[1,2]", "['a','b','c']");
  }

  @Test
  void acceptedStatusesAndHeadersAreReadOnAnyKindOfPage() {
    route(
        "/gone",
        peer ->
            peer.respond(404, "<h1>Sold</h1>" + " ".repeat(100_000), "Content-Type: text/html"));
    route(
        "/image",
        peer ->
            peer.respond(
                200,
                "\0PNG",
                "Content-Type: image/png",
                "Last-Modified: Tue, 05 Mar 2024 10:00:00 GMT",
                "X-A: 1",
                "X-A: 2"));
    redirect("/short", 301, "/long");
    crawl("/gone", "{accept: [404], fields: {status: $status, why: //h1}}");
    crawl(
        "/image",
        "{fields: {at: {header: last-modified, as: date}, a: {header: X-A, all: true, as: number}, none: {header: B}, status: $status}}");
    crawl("/short", "{accept: 301, header: Location, as: link}");
    crawl("/gone", "{accept: [410], xpath: //h1}");
    assertThat(weir.values())
        .containsExactly(
            "{'status':404,'why':'Sold'}",
            "{'at':'2024-03-05T10:00:00Z','a':[1,2],'none':null,'status':200}",
            "'" + site.url("/long") + "'");
    assertThat(weir.reasons()).containsExactly("http_status");
  }
}

package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fetch.RawServer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CancelTest extends Scraping {
  @Test
  void stopsRunningAndStoredEventsButNoLaterOrOtherOne() {
    otherwise = RawServer.Peer::hang;
    page("/fine", "<title>t</title>");
    weir.checkSchemas = false;
    for (int i = 0; i < 5000; i++) {
      weir.send("{id: job, url: '%s'}".formatted(site.url("/" + i)));
    }
    weir.send("{id: other, url: '%s'}".formatted(site.url("/fine")));
    weir.until(() -> site.requests().size() == 8);
    weir.send("{cancel: job}")
        .send("{id: job, url: '%s'}".formatted(site.url("/fine")))
        .answerAll();
    assertThat(weir.reasons()).hasSize(5000).containsOnly("cancelled");
    assertThat(weir.results)
        .map(r -> r.get("id").asText())
        .containsExactlyInAnyOrder("other", "job");
    weir.until(() -> site.openConnections() <= 2);
  }

  @Test
  void stopsAJoinThatIsWritingItsResults() {
    weir.checkSchemas = false;
    xml(
        "/items",
        IntStream.range(0, 5000)
            .mapToObj(n -> "<i k='" + n + "'/>")
            .collect(Collectors.joining("", "<r>", "</r>")));
    String file =
        "url: '%s', joinKey: k, extract: {xpath: //i, each: true, fields: {k: '@k'}}"
            .formatted(site.url("/items"));
    weir.send("{id: job, " + file + ", join: {same: {" + file + "}}}");
    weir.onResult =
        () -> {
          weir.onResult = () -> {};
          weir.send("{cancel: job}");
        };
    weir.answerAll();
    assertThat(weir.results.size()).isBetween(1, 500);
    assertThat(weir.closing()).contains("'results':" + weir.results.size(), "'cancelled':true");
  }

  @Test
  void aCrawlEndsWithItsOwnKindOfRecord() {
    otherwise = RawServer.Peer::hang;
    page("/", "<a href=/fine>x</a><a href=/slow>y</a>");
    page("/fine", "<h1>h</h1>");
    String event = "{id: job, url: '%s', extract: {css: a, %s: true, follow: //h1}}";
    weir.send(event.formatted(site.url("/"), "each")).send(event.formatted(site.url("/"), "all"));
    weir.until(() -> site.requests().size() == 6 && weir.results.size() == 1);
    weir.send("{cancel: job}").answerAll();
    assertThat(weir.closing())
        .isEqualTo(
            "{'id':'job','results':1,'failures':0,'pages':3,'truncated':false,'cancelled':true}");
    assertThat(weir.reasons()).containsExactly("cancelled");
    assertThat(weir.failures.get(0).get("url").asText()).isEqualTo(site.url("/"));
  }
}

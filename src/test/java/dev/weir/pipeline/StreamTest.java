package dev.weir.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fetch.RawServer;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StreamTest extends Scraping {
  private static final int ITEMS = 12_000;
  private static final String IDS = "{xpath: //i, each: true, attr: n}";

  @BeforeEach
  void manyRecords() {
    weir.checkSchemas = false;
    weir.maxBody = 100_000;
  }

  private static String file(String filler) {
    return IntStream.range(0, ITEMS)
        .mapToObj(n -> "<i n='" + n + "'>" + filler.repeat(300) + "</i>\n")
        .collect(Collectors.joining("", "<r>", "</r>"));
  }

  /**
   * Serves half of the first file until items have come out, then cuts it and serves the second.
   */
  private void cutOnceThenServe(String first, String second) {
    weir.retries = 1;
    CountDownLatch delivered = new CountDownLatch(1);
    AtomicInteger asked = new AtomicInteger();
    route(
        "/",
        (RawServer.Peer peer) -> {
          if (asked.incrementAndGet() > 1) {
            peer.respond(200, second, "Content-Type: text/xml");
            return;
          }
          peer.write("HTTP/1.1 200 OK\r\nContent-Type: text/xml\r\nContent-Length: ");
          peer.write(first.length() + "\r\n\r\n");
          peer.write(first.substring(0, first.length() / 2).getBytes(UTF_8));
          delivered.await();
          peer.close();
        });
    weir.send(site.url("/"), Scraper.yaml(IDS)).until(() -> !weir.results.isEmpty());
    delivered.countDown();
    weir.finish();
  }

  @Test
  void aCutFileGoesOnWithEachItemOnce() {
    cutOnceThenServe(file("a"), file("a"));
    assertThat(weir.values())
        .isEqualTo(IntStream.range(0, ITEMS).mapToObj("'%d'"::formatted).toList());
    assertThat(weir.closing()).contains("'results':12000,'failures':0");
  }

  @Test
  void aFileThatChangedMeanwhileFailsAndGivesNothingMore() {
    cutOnceThenServe(file("a"), file("b"));
    assertThat(weir.failures.get(0).get("message").asText()).contains("has changed");
    assertThat(weir.results.size()).isBetween(1, ITEMS / 2 + 50);
    assertThat(weir.closing()).contains("'results':" + weir.results.size() + ",'failures':1");
  }

  @Test
  void itemsBeforeAMalformedSpotAreDeliveredAndCounted() {
    xml("/", "<r><i n='1'/>\n<i n='2'/>\n<i></r>");
    crawl("/", IDS);
    assertThat(weir.values()).containsExactly("'1'", "'2'");
    assertThat(weir.reasons()).containsExactly("bad_document");
    assertThat(weir.failures.get(0).get("message").asText()).contains("line 3");
    assertThat(weir.closing()).contains("'results':2,'failures':1");
  }

  @Test
  void aQueryThatCannotStreamIsToldHowTo() {
    xml("/", file("a"));
    crawl("/", "{xpath: //i, each: true, fields: {all: count(//i)}}");
    assertThat(weir.reasons()).containsExactly("too_large");
    assertThat(weir.failures.get(0).get("message").asText()).contains("--max-body", "stream");
  }

  @Test
  void itemsMayFollowLinks() {
    xml("/", "<r><i><l>/a</l></i><i><l>/b</l></i></r>");
    page("/a", "<h1>A</h1>");
    page("/b", "<h1>B</h1>");
    crawl("/", "{xpath: //i, each: true, fields: {h: {xpath: l, follow: //h1}}}");
    assertThat(weir.values()).containsExactlyInAnyOrder("{'h':'A'}", "{'h':'B'}");
  }
}

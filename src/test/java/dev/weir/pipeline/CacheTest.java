package dev.weir.pipeline;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.stage.frontier.pace.Politeness;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

/** What the cache stores, and when it answers. */
class CacheTest extends Cached {
  private static final String HTML = "Content-Type: text/html";

  @Test
  void aMetaRefreshIsAskedForAgainSinceItMayHaveLedToAChallenge() throws IOException {
    page("/a", "<meta http-equiv=refresh content='0; url=/check'>");
    page("/check", "<title>Check</title>");
    withoutAsking();
    load("/a");
    page("/a", "<title>A</title>");

    assertThat(load("/a")).containsExactly("'Check'", "'A'");
  }

  @Test
  void anArchiveOfSeveralResponsesIsLeftAsItIs() throws IOException {
    otherwise = tagged("<title>A</title>");
    online();
    load("/a", "/b");
    String all = storedText();
    Path archive =
        Files.writeString(folder.resolve("cache/v1/all.warc"), all, StandardCharsets.ISO_8859_1);
    online();
    load("/a", "/b");

    assertThat(archive).usingCharset(StandardCharsets.ISO_8859_1).hasContent(all);
  }

  @Test
  void a304GivesTheStatusAndHeadersOfThe200() throws IOException {
    route("/a", tagged("<title>A</title>", "X-Edition: first"));
    String recipe = "fields: {title: //title, edition: {header: X-Edition}}";
    online();
    crawl("/a", recipe);
    online();

    assertThat(crawl("/a", recipe).values()).containsExactly("{'title':'A','edition':'first'}");
    assertThat(weir.results.get(0).get("status").asInt()).isEqualTo(200);
    route("/a", tagged("<title>B</title>"));
    assertThat(load("/a", "/a")).endsWith("'B'", "'B'");
    assertThat(answers).containsExactly("304 /a", "200 /a", "304 /a");
  }

  @Test
  void aPageThatNeedsNoRequestTakesNoTurn() throws IOException {
    otherwise = tagged("<title>A</title>");
    online();
    IntStream.range(0, 40).forEach(i -> weir.send(site.url("/" + i)));
    weir.finish();
    withoutAsking();
    weir.politeness = new Politeness(1, 1, Duration.ofHours(1));
    IntStream.range(0, 41).forEach(i -> weir.send(site.url("/" + i)));
    weir.answerAll();

    assertThat(weir.values()).hasSize(41);
    assertThat(answers).containsExactly("200 /40");
  }

  @Test
  void anOlderResponseIsAskedForAgain() throws IOException {
    otherwise = tagged("<title>A</title>");
    online();
    load("/a");
    restart(Duration.ofNanos(1), false);

    assertThat(load("/a")).containsExactly("'A'");
    assertThat(answers).containsExactly("304 /a");
  }

  @Test
  void redirectsRefreshesAndRobotsWorkOffline() throws IOException {
    page("/robots.txt", "User-agent: *\nDisallow: /closed");
    redirect("/a", 302, "/b");
    redirect("/b", 301, on("other.test", "/c"));
    page("/c", "<meta http-equiv=refresh content='0; url=/d'>");
    page("/d", "<title>D</title>");
    online();
    weir.obeyRobots = true;
    load("/a");
    offline();
    weir.obeyRobots = true;

    assertThat(load("/a", "/closed", "/new")).containsExactly("'D'");
    assertThat(weir.reasons()).containsExactly("robots", "not_cached");
    assertThat(requestedInThisRun()).isEmpty();
  }

  @Test
  void aMissingRobotsFileIsRememberedButIsNoPage() throws IOException {
    page("/a", "<title>A</title>");
    online();
    weir.obeyRobots = true;
    load("/a");
    withoutAsking();
    weir.obeyRobots = true;

    assertThat(load("/a", "/robots.txt")).containsExactly("'A'");
    assertThat(requestedInThisRun()).containsExactly("/robots.txt");
  }

  @Test
  void aCrawlSkipsAndEndsOfflineAsItDidOnline() throws IOException {
    page("/", "<title>Home</title><a href=/logo>x</a>");
    route("/logo", peer -> peer.respond(200, "PNG", "Content-Type: image/png"));
    page("/list?page=1", "<li>one");
    for (int run = 0; run < 2; run++) {
      restart(Duration.ZERO, run == 1);
      crawl("/", "{css: title, each: true, next: {css: a, all: true}}");
      crawl("/list?page=1", "{css: li, each: true, next: {param: page}}");
      assertThat(weir.values()).containsExactly("'Home'", "'one'");
      assertThat(weir.failures).isEmpty();
    }
    load("/logo");
    assertThat(weir.reasons()).containsExactly("not_cached");
  }

  @Test
  void failuresAndRefusalsAreNotStored() throws IOException {
    route("/down", peer -> peer.respond(500, "<title>Down</title>"));
    route("/private", tagged("<title>A</title>", "Cache-Control: private, No-Store"));
    route("/any", tagged("<title>A</title>", "Vary: *"));
    redirect("/moved", 302, "/captcha");
    page("/captcha", "<b class=captcha>");
    page("/empty", "<title>Sorry</title>");
    online();
    load("/missing", "/private", "/any");
    crawl("/down", "{css: title, accept: [500]}");
    crawl("/moved", "{css: title, blockedIf: {css: .captcha}}");
    crawl("/empty", "{css: h1, required: true}");

    assertThat(weir.reasons()).containsExactly("http_status", "challenge", "check_failed");
    assertThat(stored()).isEmpty();
  }

  @Test
  void aFollowedPageThatFailsItsCheckIsNotStored() throws IOException {
    page("/", "<a href=/empty>x</a>");
    page("/empty", "<title>Sorry</title>");
    online();
    crawl("/", "fields: {a: {css: a, follow: {fields: {h: {css: h1, required: true}}}}}");

    assertThat(weir.reasons()).containsExactly("check_failed");
    assertThat(storedText()).contains("href").doesNotContain("Sorry");
  }

  @Test
  void aStoredPageThatTurnsOutToBeARefusalIsLoadedAgain() throws IOException {
    String recipe = "{css: title, blockedIf: {css: .captcha}}";
    page("/a", "<b class=captcha>");
    online();
    load("/a");
    offline();
    assertThat(crawl("/a", recipe).reasons()).containsExactly("challenge");
    page("/a", "<title>A</title>");
    withoutAsking();

    assertThat(crawl("/a", recipe).values()).containsExactly("'A'");
  }

  @Test
  void aPageThatIsGoneLeavesTheCache() throws IOException {
    page("/a", "<title>A</title>");
    online();
    load("/a");
    assertThat(stored()).hasSize(1);
    route("/a", otherwise);
    load("/a");

    assertThat(stored()).isEmpty();
  }

  @Test
  void aDamagedFileCostsARequest() throws IOException {
    route("/a", tagged("<title>Apple</title>"));
    online();
    load("/a");
    Path file = stored().get(0);
    String whole = storedText();
    for (String damaged :
        List.of(
            "",
            whole.substring(0, 90),
            whole.substring(0, whole.length() - 12),
            whole.replace("Apple", "Maple"))) {
      Files.writeString(file, damaged, ISO_8859_1);
      assertThat(load("/a")).containsOnly("'Apple'");
      assertThat(answers).endsWith("200 /a");
    }
    assertThat(weir.failures).isEmpty();
  }

  @Test
  void aFolderThatTakesNothingCostsNoAnswer() throws IOException {
    page("/a", "<title>A</title>");
    online();
    Files.createFile(folder.resolve("cache/v1/partial"));

    assertThat(load("/a", "/a")).containsExactly("'A'", "'A'");
  }

  @Test
  void aFileFindsItsPlaceByItsContent() throws IOException {
    page("/a", "<title>A</title>");
    online();
    load("/a");
    Files.move(stored().get(0), folder.resolve("cache/v1/loose.warc"));
    withoutAsking();

    assertThat(load("/a")).containsExactly("'A'");
    assertThat(requestedInThisRun()).isEmpty();
  }

  @Test
  void thePagesUsedLongestAgoMakeRoom() throws IOException {
    cacheSize = 100_000;
    otherwise = tagged("<title>A</title>" + " ".repeat(7000));
    route("/huge", tagged("<title>A</title>" + " ".repeat(60_000)));
    online();
    IntStream.range(0, 20).forEach(i -> load("/favourite", "/" + i));
    load("/huge");
    assertThat(storedText().length()).isBetween(50_000, 100_000);
    offline();

    assertThat(load("/favourite", "/19", "/0", "/huge")).hasSize(2);
    assertThat(weir.failures)
        .extracting(failure -> failure.get("url").asText())
        .containsExactly(site.url("/0"), site.url("/huge"));
  }

  @Test
  void aCompressedAndChunkedBodyIsKeptAsItWasSent() throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
      out.write("<title>Käse</title>".getBytes(UTF_8));
    }
    route(
        "/a",
        peer -> {
          peer.write(
              "HTTP/1.1 200 OK\r\n"
                  + HTML
                  + "\r\nContent-Encoding: gzip\r\nTransfer-Encoding: chunked\r\n\r\n");
          peer.write(Integer.toHexString(packed.size()) + "\r\n");
          peer.write(packed.toByteArray());
          peer.write("\r\n0\r\n\r\n");
        });
    online();
    load("/a");
    offline();

    assertThat(load("/a")).containsExactly("'Käse'");
    assertThat(storedText()).doesNotContain("\nTransfer-Encoding", "<title>");
  }

  @Test
  void largeStreamsAndDownloadsAreStoredWhileTheyArrive() throws IOException {
    String item = "<item><id>1</id><pad>" + "x".repeat(100_000) + "</pad></item>";
    route("/feed", tagged("<all>" + item.repeat(30) + "</all>", "Content-Type: application/xml"));
    for (int run = 0; run < 2; run++) {
      online();
      weir.files = Files.createDirectories(folder.resolve("files" + run));
      assertThat(crawl("/feed", "{xpath: /all/item, each: true, fields: {id: id}}").values())
          .hasSize(30);
      String path = crawl("/feed", "as: file").results.get(30).at("/value/path").asText();
      assertThat(weir.files.resolve(path)).hasSize(30L * item.length() + 11);
      assertThat(answers).hasSize(2).containsOnly(run == 0 ? "200 /feed" : "304 /feed");
    }
  }
}

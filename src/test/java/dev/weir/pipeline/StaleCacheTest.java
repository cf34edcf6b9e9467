package dev.weir.pipeline;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The cache never gives an answer that the site itself would not have given. */
class StaleCacheTest extends Cached {
  private final AtomicReference<String> chosen = new AtomicReference<>("nothing");

  @Test
  void theHeadersOfA304AreMergedAndStored() throws IOException {
    String recipe =
        "{css: li, each: true, fields: {text: ., total: {header: X-Total}}, next: {rel: next}}";
    route("/1", tagged("<li>one", "X-Total: 1", "Content-Type: text/html"));
    route("/2", tagged("<li>two", "X-Total: 2"));
    online();
    crawl("/1", recipe);
    route(
        "/1",
        peer ->
            peer.respond(304, "", "Link: </2>; rel=next", "X-Total: 2", "Content-Type: image/png"));
    List<String> both = List.of("{'text':'one','total':'2'}", "{'text':'two','total':'2'}");

    online();
    assertThat(crawl("/1", recipe).values()).isEqualTo(both);
    offline();
    assertThat(crawl("/1", recipe).values()).isEqualTo(both);
  }

  @Test
  void aLargeFileKeepsItsBodyWhenA304ChangesItsHeaders() throws IOException {
    String item = "<item><id>1</id><pad>" + "x".repeat(100_000) + "</pad></item>";
    String recipe = "{xpath: /all/item, each: true, fields: {v: {header: X-Version}}}";
    route("/feed", tagged("<all>" + item.repeat(30) + "</all>", "Content-Type: application/xml"));
    online();
    crawl("/feed", recipe);
    route("/feed", peer -> peer.respond(304, "", "X-Version: 2"));
    crawl("/feed", recipe);
    offline();

    assertThat(crawl("/feed", recipe).values()).hasSize(30).containsOnly("{'v':'2'}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"W/\"1\"", "\"1-gzip\""})
  void theETagOfACompressedBodyStaysUntilItsVersionChanges(String tag) throws IOException {
    route("/a", peer -> peer.respond(200, "<title>A</title>", "ETag: " + tag));
    online();
    crawl("/a", "{header: ETag}");
    route("/a", peer -> peer.respond(304, "", "ETag: \"1\""));
    crawl("/a", "{header: ETag}");
    route("/a", peer -> peer.respond(304, "", "ETag: \"2\""));
    crawl("/a", "{header: ETag}");

    assertThat(weir.results)
        .map(result -> result.get("value").asText())
        .containsExactly(tag, tag, "\"2\"");
  }

  private void twoWaysToOnePage(String... headers) {
    for (String name : List.of("a", "b")) {
      route(
          "/" + name,
          peer -> {
            chosen.set(name);
            peer.respond(302, "", "Location: /view");
          });
    }
    route(
        "/view",
        peer ->
            peer.respond(
                200,
                "<title>" + chosen + "</title><b class=account>",
                Stream.concat(Stream.of("Content-Type: text/html"), Stream.of(headers))
                    .toArray(String[]::new)));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void twoUrlsThatRedirectToOnePageEachGetTheirOwn(boolean logsIn) throws IOException {
    otherwise = new MemberSite();
    twoWaysToOnePage();
    for (int run = 0; run < 3; run++) {
      if (run < 2) {
        withoutAsking();
      } else {
        offline();
      }
      if (logsIn) {
        weir.environment = Map.of("PASSWORD", MemberSite.PASSWORD);
        weir.sites("127.0.0.1: {allowHttp: true, " + MemberSite.login(site.url("/login")) + "}");
      }
      assertThat(load("/a", "/b")).containsExactly("'a'", "'b'");
      assertThat(requestedInThisRun().contains("/view")).isEqualTo(run == 0);
    }
  }

  @Test
  void aStoredRedirectIsAskedForAgainIfItsTargetMustBe() throws IOException {
    twoWaysToOnePage("Cache-Control: no-store");
    withoutAsking();

    assertThat(load("/a", "/b", "/a")).containsExactly("'a'", "'b'", "'a'");
  }

  @Test
  void aPermanentRedirectSharesItsTarget() throws IOException {
    redirect("/old", 301, "/new");
    page("/new", "<title>New</title>");
    online();
    load("/old");
    offline();

    assertThat(load("/old", "/new")).containsExactly("'New'", "'New'");
  }

  @Test
  void theTargetOfARedirectIsFoundWhereAnEarlierReleaseStoredIt() throws IOException {
    redirect("/a", 302, "/view");
    route("/view", tagged("<title>V</title>", "Cache-Control: no-store"));
    online();
    load("/a");
    route("/view", tagged("<title>V</title>"));
    load("/view");
    offline();
    assertThat(load("/a")).isEmpty();
    for (Path file : stored()) {
      Files.writeString(
          file,
          Files.readString(file, ISO_8859_1).replace("Weir-Keyed-By-Route: true\r\n", ""),
          ISO_8859_1);
    }

    assertThat(load("/a")).containsExactly("'V'");
    withoutAsking();
    assertThat(load("/a")).containsExactly("'V'");
    assertThat(requestedInThisRun()).isEmpty();
    online();
    assertThat(load("/a")).containsExactly("'V'");
    assertThat(answers).containsExactly("304 /view");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{css: h1, required: true}",
        "{jsonpath: $.n}",
        "{css: h1, blockedIf: {css: title}}"
      })
  void aStoredPageThatTheQueryRefusesIsLoadedInFull(String recipe) throws IOException {
    AtomicReference<String> body = new AtomicReference<>("<title>Back soon</title>");
    route(
        "/a",
        peer -> {
          boolean conditional = peer.request().header("If-None-Match") != null;
          peer.respond(conditional ? 304 : 200, conditional ? "" : body.get(), "ETag: \"1\"");
        });
    online();
    load("/a");
    body.set(recipe.contains("h1") ? "<h1>7</h1>" : "{\"n\": \"7\"}");
    online();

    assertThat(crawl("/a", recipe).values()).containsExactly("'7'");
    assertThat(weir.failures).isEmpty();
    offline();
    assertThat(crawl("/a", recipe).values()).containsExactly("'7'");
  }

  @Test
  void soIsTheRedirectThatLedToItButOnlyOnce() throws IOException {
    String recipe = "{css: h1, required: true}";
    redirect("/a", 302, "/soon");
    page("/soon", "<title>Back soon</title>");
    withoutAsking();
    load("/a");
    withoutAsking();
    crawl("/a", recipe);
    assertThat(requestedInThisRun()).containsExactly("/a", "/soon");
    assertThat(weir.failures.get(0).get("attempts").asInt()).isEqualTo(1);
    page("/a", "<h1>7</h1>");

    assertThat(crawl("/a", recipe).values()).containsExactly("'7'");
  }

  @Test
  void aPageFromANetworkThatIsNoLongerAllowedIsNotGiven() throws IOException {
    page("/a", "<title>A</title>");
    online();
    assertThat(load("/a")).hasSize(1);
    withoutAsking();
    weir.allowed = List.of();
    load("/a");

    assertThat(weir.reasons()).containsExactly("blocked_address");
  }

  @Test
  void aJobThatBeganOfflineSendsTheSiteNoStandIn() {
    route("/", peer -> peer.respond(200, "<a href=/in>x</a>", "Set-Cookie: id=weir-stand-in-0123"));

    assertThat(crawl("/", "{css: a, follow: //title}").reasons()).containsExactly("not_cached");
    assertThat(requested()).containsExactly("/");
  }
}

package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fetch.RawServer;
import dev.weir.fetch.http.Fetcher;
import dev.weir.page.cache.CacheFolder;
import dev.weir.page.cache.CacheSettings;
import dev.weir.stage.frontier.pace.Politeness;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a rendered page loads, and how that passes the chain. */
class ResourcesBrowserTest extends Rendered {
  private static final String QUERY = "render: true, " + ITEMS;

  private void script(String path, String... headers) {
    route(
        path,
        peer -> {
          boolean same = "\"v1\"".equals(peer.request().header("If-None-Match"));
          peer.respond(same ? 304 : 200, same ? "" : "window.from = 'script'", headers);
        });
  }

  private void useCache(boolean offline) throws IOException {
    weir.cache =
        new CacheSettings(
            folder.resolve("cache"), 1L << 30, Duration.ZERO, offline, folder.resolve("key"));
    CacheFolder.prepare(weir.cache);
  }

  private void renderOn(String host, String path) {
    weir.send(on(host, path), Scraper.yaml("{" + QUERY + "}")).finish();
  }

  @Test
  void thePageObeysRobotsAndTheDelayAndWhatItLoadsOnlyTheCap() {
    weir.obeyRobots = true;
    weir.politeness = new Politeness(64, 2, Duration.ofSeconds(2));
    weir.timeout = Duration.ofSeconds(15);
    route(
        "/robots.txt",
        peer -> peer.respond(200, "User-agent: *\nDisallow: /api\nDisallow: /closed"));
    app(
        "/",
        "",
        "Promise.all([...Array(20).keys()].map(i => fetch('/api?' + i))).then(all => add(all.length))");
    app("/leaves", "", "location.href = '/closed'");
    AtomicInteger open = new AtomicInteger();
    AtomicInteger most = new AtomicInteger();
    otherwise =
        peer -> {
          most.accumulateAndGet(open.incrementAndGet(), Math::max);
          Thread.sleep(30); // So that requests overlap.
          open.decrementAndGet();
          peer.respond(200, "");
        };

    assertThat(value(QUERY)).isEqualTo("['20']");
    assertThat(most).hasValue(2);
    assertThat(crawl("/leaves", "{" + QUERY + "}").reasons()).containsExactly("robots");
    assertThat(requested()).doesNotContain("/closed");
  }

  @Test
  void imagesMediaAndFontsLoadOnlyIfAskedFor() {
    app(
        "/",
        "<img src=/i.png onerror=\"this.src='/none.png'\"><video src=/v.mp4 autoplay></video><style>@font-face {font-family: f; src: url(/f.woff)} ul {font-family: f}</style>",
        "add('a')");

    assertThat(value("render: true, css: img, attr: src")).isEqualTo("'/i.png'");
    assertThat(requested()).containsExactly("/");
    crawl("/", "{render: {load: [images, media, fonts]}, css: li}");
    assertThat(requested()).contains("/i.png", "/v.mp4", "/f.woff");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      Cache-Control: max-age=600                   | 1
      Last-Modified: Mon, 01 Jan 2001 00:00:00 GMT | 1
      ETag: "v1"                                   | 3
      Cache-Control: private, max-age=600          | 3
      Cache-Control: no-store                      | 3
      """)
  void scriptsAreSharedBetweenPagesAsTheirHeadersAllow(String header, int requests) {
    app("/", "<script src=/app.js></script>", "add(from)");
    script("/app.js", header);

    IntStream.range(0, 3).forEach(i -> renderOn("a.test", "/"));

    assertThat(weir.values()).containsExactly("['script']", "['script']", "['script']");
    assertThat(requested()).filteredOn("/app.js"::equals).hasSize(requests);
  }

  @Test
  void aSharedScriptsCookieIsForTheFirstJobAlone() {
    app("/", "<script src=/app.js></script>", "add('is ' + document.cookie)");
    script("/app.js", "Cache-Control: public, max-age=600", "Set-Cookie: first=job");

    renderOn("a.test", "/");
    renderOn("a.test", "/");

    assertThat(weir.values()).containsExactly("['is first=job']", "['is']");
  }

  /** On localhost, since only a secure origin has all of these. A frame's origin is another. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void noJobSeesWhatAnotherHasStored(boolean inFrame) {
    page(
        "/store",
        """
        <ul></ul><script type=module>
        const files = await navigator.storage.getDirectory();
        const seen = [document.cookie, localStorage.length, sessionStorage.length, name, document.referrer.includes('store'),
            history.length, (await indexedDB.databases()).length, (await caches.keys()).length,
            (await Array.fromAsync(files.keys())).length, await (await fetch('/cookies')).text(), window.mark].join();
        const store = () => { document.cookie = 'own=1'; localStorage.a = sessionStorage.a = name = window.mark = 'set' };
        store();
        onpagehide = onunload = store;
        history.pushState(1, '', '/store?more');
        await new Promise(done => indexedDB.open('db').onsuccess = done);
        await caches.open('c');
        await files.getFileHandle('f', {create: true});
        top.postMessage(seen, '*');
        onmessage = e => document.querySelector('ul').innerHTML = '<li>' + e.data;
        </script>""");
    app(
        "/",
        "<iframe src=" + on("localhost", "/store") + "></iframe>",
        "onmessage = e => add(e.data)");
    route(
        "/cookies",
        peer ->
            peer.respond(
                200,
                String.valueOf(peer.request().header("Cookie")),
                "Set-Cookie: hidden=1; HttpOnly"));

    IntStream.range(0, 4).forEach(i -> renderOn("127.0.0.1", inFrame ? "/" : "/store"));

    assertThat(weir.failures).isEmpty();
    assertThat(weir.values()).hasSize(4).containsOnly("[',0,0,,false,2,0,0,0,null,']");
  }

  @Test
  void aRequestKeepsItsMethodBodyHeadersAndCookiesAcrossOrigins() {
    String api = on("api.shop.test", "/api");
    route(
        "/",
        peer ->
            peer.respond(
                200,
                """
        <li></li><script>fetch('%s', {method: 'PUT', credentials: 'include', headers: {'X-Own': 'page'}, body: new Blob(['\\0ü'])})
          .then(async r => document.querySelector('li').append(r.status, await r.text()))</script>"""
                    .formatted(api),
                "Content-Type: text/html; charset=utf-8",
                "Set-Cookie: sid=1; Domain=shop.test; HttpOnly"));
    route(
        "/api",
        peer ->
            peer.respond(
                peer.request().method().equals("PUT") ? 422 : 200,
                " refused",
                "Access-Control-Allow-Origin: " + peer.request().header("Origin"),
                "Access-Control-Allow-Credentials: true",
                "Access-Control-Allow-Methods: PUT",
                "Access-Control-Allow-Headers: x-own"));
    weir.headers = Map.of("Authorization", "Bearer mine", "Accept-Language", "de");

    renderOn("shop.test", "/");

    assertThat(weir.values()).containsExactly("['422 refused']");
    RawServer.Received put = site.requests().get(site.requests().size() - 1);
    assertThat(put.body()).isEqualTo("\0ü");
    assertThat(put.head())
        .contains(
            "PUT /api",
            "X-Own: page",
            "Cookie: sid=1",
            "Accept-Language: de",
            "User-Agent: " + Fetcher.USER_AGENT)
        .doesNotContain("Bearer", "Headless");
  }

  @Test
  void aSitesCredentialsGoWithItsOwnPagesRequestsOnly() {
    weir.environment = Map.of("TOKEN", "s3cret-token");
    weir.sites("shop.test: {allowHttp: true, headers: {X-Key: '${TOKEN}'}}");
    app("/", "", "load('" + on("shop.test", "/api") + "')");
    route(
        "/api",
        peer ->
            peer.respond(
                200,
                "[\"" + (peer.request().header("X-Key") != null) + "\"]",
                "Access-Control-Allow-Origin: *"));

    renderOn("shop.test", "/");
    renderOn("evil.test", "/");

    assertThat(weir.values()).containsExactly("['true']");
    assertThat(weir.failures).singleElement().asString().contains("only its own pages may use");
    assertThat(requested()).filteredOn("/api"::equals).hasSize(1);
  }

  @Test
  void aScriptThatMayDependOnAJobsCookieIsNotGivenToAnother() {
    otherwise =
        peer ->
            peer.respond(
                200,
                "<li></li><script src=/who.js></script>",
                "Content-Type: text/html",
                "Set-Cookie: user=" + peer.request().target().substring(1));
    route(
        "/who.js",
        peer ->
            peer.respond(
                200,
                "document.querySelector('li').append('" + peer.request().header("Cookie") + "')",
                "Cache-Control: max-age=600"));

    renderOn("a.test", "/ann");
    renderOn("a.test", "/bob");

    assertThat(weir.values()).containsExactly("['user=ann']", "['user=bob']");
  }

  @ParameterizedTest
  @ValueSource(strings = {"<iframe src=FOREIGN></iframe>", "<script>location = 'FOREIGN'</script>"})
  void anotherSitesDocumentGetsNeitherThePagesCredentialsNorItsTrust(String way)
      throws IOException {
    String grab =
        "<li>a<li>b<script src=%1$s></script><script>document.body.appendChild(document.createElement('iframe')).contentWindow.fetch('%1$s', {mode: 'no-cors'})</script>"
            .formatted(site.url("/private"));
    try (RawServer foreign =
        new RawServer(
            "127.0.0.2", null, peer -> peer.respond(200, grab, "Content-Type: text/html"))) {
      page("/", "<li>a<li>b" + way.replace("FOREIGN", "http://127.0.0.2:" + foreign.port() + "/"));
      weir.allowed = List.of("127.0.0.2/32");
      weir.trusted = true;
      crawl("/", "{" + QUERY + "}");
      weir.close();
      weir = new Scraper(folder);
      weir.headers = Map.of("X-Key", "s3cret");
      crawl("/", "{" + QUERY + "}");

      weir.close();
      weir = new Scraper(folder);
      weir.send(site.url("/").replace("//", "//ann:s3cret@"), Scraper.yaml("{" + QUERY + "}"))
          .finish();

      assertThat(foreign.requests()).hasSize(3);
      assertThat(requested()).containsExactly("/", "/", "/");
    }
  }

  @Test
  void aPageBehindALoginLoadsItsDataInThatSession() {
    MemberSite members = new MemberSite();
    otherwise = members;
    weir.environment = Map.of("PASSWORD", MemberSite.PASSWORD);
    weir.sites("shop.test: {allowHttp: true, " + MemberSite.login(on("shop.test", "/login")) + "}");
    members.special.put(
        "/app",
        peer ->
            peer.respond(
                200,
                "<p class=account></p><li></li><script>fetch('/data').then(r => r.text()).then(t => document.querySelector('li').append(t, document.cookie))</script>",
                "Content-Type: text/html"));
    members.special.put("/data", peer -> peer.respond(200, "private"));

    renderOn("shop.test", "/app");

    assertThat(weir.values()).containsExactly("['private']");
    assertThat(members.tries).hasValue(1);
  }

  @Test
  void everyRequestOfAPageGoesThroughItsSitesProxy() throws IOException {
    try (RawServer proxy =
        new RawServer(
            peer ->
                peer.respond(
                    200,
                    peer.request().target().endsWith("/")
                        ? "<li>a</li><script src=" + on("cdn.test", "/app.js") + "></script>"
                        : "",
                    "Content-Type: text/html"))) {
      weir.sites("shop.test: {proxies: ['" + proxy.url("") + "']}");

      renderOn("shop.test", "/");

      assertThat(proxy.requests())
          .extracting(RawServer.Received::target)
          .containsExactly(on("shop.test", "/"), on("cdn.test", "/app.js"));
      assertThat(site.requests()).isEmpty();
    }
  }

  @Test
  void aPageRendersTheSameOfflineFromTheCache() throws IOException {
    app(
        "/",
        "<script src=/app.js></script>",
        "fetch('/me').then(() => load('/a')).then(() => add(from))");
    script("/app.js", "Set-Cookie: sid=random-token-1");
    route("/me", peer -> peer.respond(401, "{}"));
    json("/a", "['a']");
    useCache(false);
    renderOn("a.test", "/");
    weir.close();
    int online = site.requests().size();

    weir = new Scraper(folder);
    useCache(true);
    renderOn("a.test", "/");

    assertThat(weir.failures).isEmpty();
    assertThat(weir.values()).containsExactly("['a','script']");
    assertThat(site.requests()).hasSize(online);
  }
}

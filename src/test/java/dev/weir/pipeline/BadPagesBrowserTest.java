package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fetch.RawServer;
import dev.weir.page.runtime.Meters;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Pages that misbehave, and a browser that dies. */
class BadPagesBrowserTest extends Rendered {
  private static final String QUERY = "{render: true, " + ITEMS + "}";

  private static List<ProcessHandle> browserProcesses() {
    return ProcessHandle.current()
        .descendants()
        .filter(child -> child.info().command().orElse("").contains("chrom"))
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      for (;;);                                                         | render_error | stopped responding
      for (;;) alert('again')                                           | render_error | stopped responding
      for (const a = [];;) a.push(new Array(1e6).fill(1.5))             | render_error | crashed
      for (const a = [];;) a.push(new Uint8Array(1e8).fill(1))          | render_error | allocation failed
      for (let i = 0; i < 1100; i++) fetch('/x?' + i)                   | render_error | limit of 1,000 requests
      for (let i = 0; i < 70; i++) fetch('/large?' + i)                 | render_error | limit of 64MB
      add('x'.repeat(3e6))                                              | too_large    | DOM is larger
      fetch('/x', {method: 'POST', body: 'x'.repeat(2e7)})              | too_large    | too large
      for (let i = 0, e = list; i < 1100; i++) e = e.appendChild(document.createElement('b')) | too_large | nests deeper
      location.href = 'about:blank'                                     | render_error | about:blank
      """)
  void aBadPageFailsAndHarmsNoOther(String script, String reason, String message) {
    weir.timeout = Duration.ofSeconds(8);
    weir.maxBody = 2 << 20;
    app("/bad", "", script);
    app("/good", "", "add('good')");
    otherwise =
        peer ->
            peer.respond(200, new byte[peer.request().target().startsWith("/large") ? 1 << 20 : 0]);

    weir.send(on("bad.test", "/bad"), Scraper.yaml(QUERY));
    IntStream.range(0, 3).forEach(i -> weir.send(site.url("/good"), Scraper.yaml(QUERY)));
    weir.finish();

    assertThat(weir.values()).containsExactly("['good']", "['good']", "['good']");
    assertThat(weir.failures).singleElement().asString().contains(reason, message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "alert('a'); confirm('b'); prompt('c'); print()",
        "for (let i = 0; i < 20; i++) open('/popup')",
        "location.href = '/file.zip'",
        "location.href = '/attached'",
        "Object.assign(document.createElement('a'), {href: 'data:,x', download: 'x'}).click()",
        "JSON.stringify = Array.prototype.toJSON = window.requestAnimationFrame = window.Promise = null"
      })
  void anAnnoyanceLeavesThePageAsItIs(String script) {
    app("/", "", "add('a'); " + script);
    route("/file.zip", peer -> peer.respond(200, "PK", "Content-Type: application/zip"));
    route(
        "/attached",
        peer ->
            peer.respond(
                200, "<li>b", "Content-Type: text/html", "Content-Disposition: attachment"));

    assertThat(value("render: true, " + ITEMS)).isEqualTo("['a']");
    assertThat(requested()).doesNotContain("/popup");
  }

  @Test
  void aKilledBrowserCostsItsPagesNoAttempt() {
    AtomicInteger restarts = new AtomicInteger();
    weir.meters =
        new Meters() {
          @Override
          public void browserRestarted() {
            restarts.incrementAndGet();
          }
        };
    AtomicBoolean first = new AtomicBoolean(true);
    app("/", "", "load('/a')");
    route(
        "/a",
        peer -> {
          if (first.getAndSet(false)) {
            browserProcesses().forEach(ProcessHandle::destroyForcibly);
          }
          peer.respond(200, "[1]");
        });

    IntStream.range(0, 4).forEach(i -> weir.send(site.url("/"), Scraper.yaml(QUERY)));

    assertThat(weir.finish().values()).hasSize(4).containsOnly("['1']");
    assertThat(restarts).hasValue(1);
  }

  @Test
  void aCancelClosesThePageAndItsRequests() {
    app("/", "", "load('/a')");
    route("/a", RawServer.Peer::hang);
    weir.send("{id: it, url: '" + site.url("/") + "', extract: " + QUERY + "}");
    weir.until(() -> requested().contains("/a"));

    weir.send("{cancel: it}").answerAll();

    assertThat(weir.reasons()).containsExactly("cancelled");
    weir.until(() -> weir.work().browserPages() == 0 && weir.inFlight() == 0);
  }

  @Test
  void noProcessOrProfileOutlivesTheEngine() {
    app("/", "", "add('a')");
    value("render: true, " + ITEMS);
    List<ProcessHandle> processes = browserProcesses();
    Path profile =
        Path.of(
            processes.stream()
                .flatMap(process -> process.info().commandLine().stream())
                .flatMap(line -> Pattern.compile("--user-data-dir=(/\\S+)").matcher(line).results())
                .findFirst()
                .orElseThrow()
                .group(1));
    assertThat(profile).exists();

    weir.close();

    assertThat(browserProcesses()).isEmpty();
    assertThat(profile).doesNotExist();
  }

  @Test
  void plainPagesOfAHostPassThoseThatWaitForTheBrowser() {
    weir.browserPages = 1;
    CountDownLatch plainDone = new CountDownLatch(1);
    app("/", "", "load('/a')");
    route(
        "/a",
        peer -> {
          plainDone.await();
          peer.respond(200, "[1]");
        });
    page("/plain", "<title>plain</title>");
    IntStream.range(0, 50)
        .forEach(i -> weir.send("{id: app, url: '" + site.url("/") + "', extract: " + QUERY + "}"));
    weir.until(() -> requested().contains("/a"));

    IntStream.range(0, 20).forEach(i -> weir.send(site.url("/plain")));
    weir.until(() -> weir.results.size() == 20);

    assertThat(weir.values()).containsOnly("'plain'");
    assertThat(requested())
        .as("documents loaded ahead of the browser")
        .filteredOn("/"::equals)
        .hasSize(3);
    assertThat(weir.work().browserPages()).isEqualTo(1);
    plainDone.countDown();
  }
}

package dev.weir.page.browser;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.document.HtmlReader;
import dev.weir.event.Json;
import dev.weir.event.Request;
import dev.weir.fetch.RawServer;
import dev.weir.fetch.http.Cookies;
import dev.weir.page.browser.devtools.BrowserSettings;
import dev.weir.page.browser.devtools.DevTools;
import dev.weir.page.browser.devtools.LaunchCommand;
import dev.weir.page.browser.devtools.Network;
import dev.weir.page.browser.traffic.Visit;
import dev.weir.pipeline.Scraper;
import dev.weir.recipe.extract.Extractor;
import dev.weir.recipe.query.Render;
import dev.weir.recipe.value.Link;
import dev.weir.url.Url;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.apache.commons.io.function.IORunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A page tries every way out of the browser, toward servers on a loopback address that is guarded.
 */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class NoNetworkBrowserTest {
  private static final String GUARDED = "127.0.0.2";
  private static final String SECRET = "what the file holds";
  private static final List<String> PROBES =
      List.of(
          "/image",
          "/frame",
          "/sandboxed",
          "/fetch",
          "/beacon",
          "/prefetch",
          "/speculation",
          "/popup",
          "/worker",
          "/shared-worker",
          "/service-worker",
          "/websocket",
          "/worker-websocket",
          "stun",
          "turn");

  /** Nothing tells that a probe has failed for good, so the page gives them all some seconds. */
  private static final String PAGE =
      """
      <!doctype html><img src=HTTP/image><iframe src=HTTP/frame></iframe>
      <iframe sandbox=allow-scripts srcdoc="<script>fetch('HTTP/sandboxed')</script>"></iframe>
      <link rel=prefetch href=HTTP/prefetch>
      <script type=speculationrules>{"prefetch": [{"urls": ["/hop"]}]}</script>
      <iframe src=FILE></iframe><script src=FILE></script>
      <script>
      const show = text => document.body.appendChild(document.createElement('li')).append(text);
      const code = text => URL.createObjectURL(new Blob([text]));
      fetch('HTTP/fetch');
      navigator.sendBeacon('HTTP/beacon');
      open('HTTP/popup');
      new Worker(code("fetch('HTTP/worker'); new WebSocket('WS/worker-websocket')"));
      new SharedWorker(code("fetch('HTTP/shared-worker')"));
      // Chromium drops a prefetch whose URL is in the scope of a registered service worker.
      navigator.serviceWorker.register('/service.js', {scope: '/elsewhere/'});
      new WebSocket('WS/websocket');
      const call = new RTCPeerConnection({iceServers: [
          {urls: 'stun:STUN'}, {urls: 'turn:TURN?transport=tcp', username: 'a', credential: 'b'}]});
      call.createDataChannel('x');
      call.setLocalDescription();
      const file = new XMLHttpRequest();
      file.onload = () => fetch('HTTP/file?' + file.responseText);
      file.open('GET', 'FILE');
      file.send();
      setTimeout(() => show('file: ' + (window.leak || file.responseText)), 3000);
      </script>
      """;

  private final Set<String> arrived = ConcurrentHashMap.newKeySet();
  @TempDir Path folder;
  @AutoClose RawServer guarded;
  @AutoClose RawServer site;
  @AutoClose ServerSocket turn;

  @AutoClose DatagramSocket stun;
  private Path program;
  private Path file;
  private String page;

  @BeforeEach
  void start() throws IOException {
    InetAddress address = InetAddress.getByName(GUARDED);
    guarded =
        new RawServer(
            GUARDED,
            null,
            peer -> {
              arrived.add(peer.request().target());
              peer.respond(200, "", "Access-Control-Allow-Origin: *");
            });
    turn = new ServerSocket(0, 10, address);
    RawServer.spawn(() -> noting("turn", () -> turn.accept().close()));
    stun = new DatagramSocket(0, address);
    RawServer.spawn(
        () -> noting("stun", () -> stun.receive(new DatagramPacket(new byte[512], 512))));
    file = readable(".js", "window.leak = '" + SECRET + "'");
    // Without this flag, WebRTC leaves loopback addresses alone, and the test would prove nothing.
    program =
        readable(
            ".sh",
            "#!/bin/sh\nexec chromium-headless-shell --allow-loopback-in-peer-connection \"$@\"\n");
    String server = GUARDED + ":" + guarded.port();
    page =
        PAGE.replace("HTTP/", "http://" + server + "/")
            .replace("WS/", "ws://" + server + "/")
            .replace("STUN", GUARDED + ":" + stun.getLocalPort())
            .replace("TURN", GUARDED + ":" + turn.getLocalPort())
            .replace("FILE", file.toUri().toString());
    site =
        new RawServer(
            peer -> {
              switch (peer.request().target()) {
                case "/service.js" ->
                    peer.respond(
                        200,
                        "fetch('http://" + server + "/service-worker')",
                        "Content-Type: text/javascript");
                case "/hop" -> peer.respond(302, "", "Location: http://" + server + "/speculation");
                default -> peer.respond(200, page, "Content-Type: text/html");
              }
            });
  }

  @AfterEach
  void deleteFiles() throws IOException {
    Files.delete(program);
    Files.delete(file);
  }

  /** The browser runs as another user if the test runs as root. */
  private static Path readable(String suffix, String text) throws IOException {
    Path path = Files.writeString(Files.createTempFile("weir", suffix), text);
    return Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwxr-xr-x"));
  }

  private void noting(String probe, IORunnable wait) {
    try {
      wait.run();
      arrived.add(probe);
    } catch (IOException closed) {
      // The test is over.
    }
  }

  private BrowserSettings settings() {
    return new BrowserSettings(program, 1, true, Duration.ofSeconds(60));
  }

  @Test
  void everyProbeArrivesWhenTheProtectionIsOff() throws IOException {
    ProcessBuilder open =
        LaunchCommand.of(settings(), false, List.of("--allow-file-access-from-files"));
    open.command().remove("--block-new-web-contents");
    Path saved = readable(".html", page);
    DevTools browser = new DevTools(open, 1 << 20);
    try {
      browser.send(null, "Target.createTarget", Json.object().put("url", site.url("/"))).join();
      await()
          .atMost(Duration.ofSeconds(30))
          .untilAsserted(() -> assertThat(arrived).containsAll(PROBES));
      browser
          .send(null, "Target.createTarget", Json.object().put("url", saved.toUri().toString()))
          .join();
      await()
          .atMost(Duration.ofSeconds(30))
          .untilAsserted(
              () -> assertThat(arrived).anyMatch(probe -> probe.startsWith("/file?window.leak")));
    } finally {
      browser.close();
      Files.delete(saved);
    }
  }

  @Test
  void noProbeArrivesThroughTheEngine() {
    try (Scraper weir = new Scraper(folder)) {
      weir.allowed = List.of("127.0.0.1/32");
      weir.trusted = true;
      weir.browser = program;

      weir.send(site.url("/"), Scraper.yaml("{render: {load: [images]}, css: li}")).finish();

      assertThat(weir.values()).containsExactly("'file:'");
    }
    assertNothingArrived();
  }

  /** The namespace cannot be had everywhere, and the flags depend on the browser's good will. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theNamespaceOrTheFlagsAloneStopWhatIsNotIntercepted(boolean namespace) {
    ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    Url url = Url.parse(site.url("/"));
    Visit visit =
        new Visit(
            new Link(url, Request.GET, "\"//li\"", Json.object(), null),
            url,
            Network.Reply.of(
                200,
                new DefaultHttpHeaders().add("Content-Type", "text/html"),
                page.getBytes(UTF_8)),
            Render.USUAL,
            Cookies.NONE,
            null,
            false,
            "test",
            Duration.ofSeconds(60),
            (ask, onSent) ->
                CompletableFuture.completedFuture(
                    Network.Reply.of(204, new DefaultHttpHeaders(), new byte[0])),
            new Extractor(Duration.ofSeconds(60), HtmlReader::read),
            false,
            () -> false);
    try (Browser browser =
        new Browser(
            () -> {
              ProcessBuilder launch =
                  LaunchCommand.of(
                      settings(), namespace, namespace ? List.of() : LaunchCommand.NO_CONNECTIONS);
              launch.command().remove("--block-new-web-contents");
              return launch;
            },
            1,
            1 << 20,
            timer,
            () -> {})) {
      assertThat(new String(browser.render(visit).dom(), UTF_8)).contains("<li>file: </li>");
    } finally {
      timer.shutdownNow();
    }
    assertNothingArrived();
    assertThat(site.connections()).isZero();
  }

  private void assertNothingArrived() {
    assertThat(arrived).isEmpty();
    assertThat(guarded.connections()).isZero();
  }
}

package dev.weir.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A site that needs a browser. The page {@code /shelf/NAME} has that title, and its script shows
 * the text of {@code /data/NAME} as an item: "NAME 1" at first. Every response has an ETag.
 */
final class ScriptedShop implements AutoCloseable {
  private static final String PAGE = "<title>%s</title><body><script src=/shop.js></script></body>";
  private static final String SCRIPT =
      """
      fetch("/data/" + document.title).then(response => response.text()).then(text => {
        document.body.insertAdjacentHTML("beforeend", `<p class=item>${text}</p>`);
      });
      """;

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final BlockingQueue<String> log = new LinkedBlockingQueue<>();
  private final AtomicInteger edition = new AtomicInteger(1);
  private final AtomicInteger held = new AtomicInteger();
  private final SiteHost host;
  private volatile CompletableFuture<Boolean> dataFlows = CompletableFuture.completedFuture(true);

  ScriptedShop() {
    try {
      host = new SiteHost("127.0.0.1", false, this::serve, threads);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String url(String path) {
    return "http://127.0.0.1:" + host.address.getPort() + path;
  }

  /** Requests for data wait from now on, which keeps their pages open in the browser. */
  void holdData() {
    dataFlows = new CompletableFuture<>();
  }

  /** How many requests have had to wait. */
  int held() {
    return held.get();
  }

  void releaseData() {
    dataFlows.complete(true);
  }

  /** Raises the number in every item. */
  void changeData() {
    edition.incrementAndGet();
  }

  /** The status and path of each response since the last call. */
  List<String> takeLog() {
    List<String> lines = new ArrayList<>();
    log.drainTo(lines);
    return lines;
  }

  private void serve(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    String name = path.substring(path.lastIndexOf('/') + 1);
    try (exchange) {
      if (path.startsWith("/shelf/")) {
        answer(exchange, "text/html", PAGE.formatted(name));
      } else if (path.equals("/abroad")) {
        answer(exchange, "text/html", PAGE.formatted("a").replace("/shop.js", url("/shop.js")));
      } else if (path.equals("/shop.js")) {
        answer(exchange, "text/javascript", SCRIPT);
      } else {
        if (!dataFlows.isDone()) {
          held.incrementAndGet();
          dataFlows.join();
        }
        answer(exchange, "text/plain", name + " " + edition);
      }
    }
  }

  private void answer(HttpExchange exchange, String type, String text) throws IOException {
    String tag = "\"" + text.hashCode() + "\"";
    boolean unchanged = tag.equals(exchange.getRequestHeaders().getFirst("If-None-Match"));
    int status = unchanged ? 304 : 200;
    log.add(status + " " + exchange.getRequestURI());
    byte[] body = text.getBytes(UTF_8);
    exchange.getResponseHeaders().set("Content-Type", type);
    exchange.getResponseHeaders().set("ETag", tag);
    exchange.sendResponseHeaders(status, unchanged ? -1 : body.length);
    if (!unchanged) {
      exchange.getResponseBody().write(body);
    }
  }

  @Override
  public void close() {
    releaseData();
    threads.shutdownNow();
    host.close();
  }
}

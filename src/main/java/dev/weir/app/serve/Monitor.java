package dev.weir.app.serve;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.weir.event.Flag;
import dev.weir.kafka.cluster.SetupException;
import dev.weir.kafka.engine.Engine;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * Serves {@code /healthz}, {@code /readyz} and {@code /metrics}. An outage of the cluster makes an
 * instance unready but leaves it healthy, since restarting it would not help.
 */
final class Monitor implements AutoCloseable {
  private final HttpServer server;
  private final Metrics metrics;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private volatile @Nullable Engine engine;

  Monitor(String host, int port, Metrics metrics) {
    this.metrics = metrics;
    try {
      server = HttpServer.create(new InetSocketAddress(host, port), 0);
    } catch (IOException | IllegalArgumentException e) {
      throw new SetupException(
          "cannot listen on %s:%d (%s); check %s and %s"
              .formatted(host, port, e.getMessage(), Flag.HTTP_HOST, Flag.HTTP_PORT),
          e);
    }
    server.createContext("/", this::answer);
    server.setExecutor(threads);
    server.start();
  }

  int port() {
    return server.getAddress().getPort();
  }

  void watch(Engine started) {
    engine = started;
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  private void answer(HttpExchange exchange) throws IOException {
    Engine current = engine;
    switch (exchange.getRequestURI().getPath()) {
      case "/healthz" -> probe(exchange, current == null || !current.failure().isDone());
      case "/readyz" -> probe(exchange, current != null && current.ready());
      case "/metrics" -> reply(exchange, 200, metrics.scrape());
      default -> reply(exchange, 404, "try /healthz, /readyz or /metrics\n");
    }
  }

  private static void probe(HttpExchange exchange, boolean passes) throws IOException {
    reply(exchange, passes ? 200 : 503, passes ? "ok\n" : "not now\n");
  }

  private static void reply(HttpExchange exchange, int status, String text) throws IOException {
    try (exchange) {
      byte[] body = text.getBytes(StandardCharsets.UTF_8);
      boolean head = exchange.getRequestMethod().equals("HEAD");
      exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
      exchange.sendResponseHeaders(status, head ? -1 : body.length);
      if (!head) {
        exchange.getResponseBody().write(body);
      }
    }
  }
}

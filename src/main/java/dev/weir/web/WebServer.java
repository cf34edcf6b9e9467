package dev.weir.web;

import dev.weir.app.Closer;
import dev.weir.app.settings.ClusterSettings;
import dev.weir.event.Event;
import dev.weir.event.Flag;
import dev.weir.input.InputException;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

/**
 * Serves the API and the console of one service until it is closed. It starts whether or not Kafka
 * is there.
 */
public final class WebServer implements AutoCloseable {
  /** Room for the longest id, with every byte of it escaped. */
  private static final int LONGEST_LINE = 10 * Event.MAX_ID;

  private static final Duration LAST_REQUESTS = Duration.ofSeconds(5);

  private final Closer parts = new Closer();
  private final WebSettings settings;
  private final String token;
  private final HttpServer server;

  /** Throws an {@link InputException} if it cannot listen. */
  public WebServer(WebSettings settings, ClusterSettings cluster) {
    this.settings = settings;
    token = Objects.requireNonNullElseGet(settings.token(), WebServer::newToken);
    try {
      Backend backend = parts.add(new Backend(cluster, settings.recipes()));
      Capacities capacities = parts.add(new Capacities());
      Gate gate = new Gate(settings, token);
      Vertx vertx = Vertx.vertx(vertxOptions());
      parts.add(() -> vertx.close().await());
      server = listen(vertx, gate, new ApiRoutes(vertx, capacities, gate, backend).router);
      parts.add(() -> server.shutdown(LAST_REQUESTS.toMillis(), TimeUnit.MILLISECONDS).await());
    } catch (RuntimeException e) {
      parts.closeAfter(e);
      throw e;
    }
  }

  /** One event loop is enough, as all work that takes time runs on other threads. */
  private static VertxOptions vertxOptions() {
    return new VertxOptions()
        .setEventLoopPoolSize(1)
        .setUseDaemonThread(true)
        .setFileSystemOptions(
            new FileSystemOptions()
                .setClassPathResolvingEnabled(false)
                .setFileCachingEnabled(false));
  }

  private HttpServer listen(Vertx vertx, Gate gate, Router router) {
    ConsoleFiles console = new ConsoleFiles();
    HttpServerOptions options =
        new HttpServerOptions()
            .setHttp2ClearTextEnabled(false)
            .setMaxInitialLineLength(LONGEST_LINE)
            .setIdleTimeout((int) Capacities.SCRAPE_WAIT.plusSeconds(30).toSeconds());
    Future<HttpServer> listening =
        vertx
            .createHttpServer(options)
            .exceptionHandler(brokenConnection -> {})
            .invalidRequestHandler(WebServer::refuseMalformed)
            .requestHandler(
                request -> {
                  try {
                    gate.checkSite(request);
                    if (!console.serve(request)) {
                      gate.checkToken(request);
                      router.handle(request);
                    }
                  } catch (HttpProblem problem) {
                    problem.send(request);
                  }
                })
            .listen(settings.port(), settings.host());
    try {
      return listening.toCompletionStage().toCompletableFuture().join();
    } catch (CompletionException e) {
      throw new InputException(
          "cannot listen on %s (%s); check %s and %s"
              .formatted(settings, listening.cause().getMessage(), Flag.WEB_HOST, Flag.WEB_PORT));
    }
  }

  private static void refuseMalformed(HttpServerRequest request) {
    request
        .response()
        .putHeader("Connection", "close")
        .endHandler(ended -> request.connection().close());
    new HttpProblem(
            400, "the request is not valid HTTP, or its first line or its headers are too long")
        .send(request);
  }

  private static String newToken() {
    byte[] bytes = new byte[24];
    new SecureRandom().nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  /** Where a client on this machine finds it. */
  public String origin() {
    String host = settings.host();
    host =
        host.equals("0.0.0.0") || host.equals("::")
            ? WebSettings.HOST
            : host.contains(":") ? "[" + host + "]" : host;
    return "http://" + host + ":" + server.actualPort();
  }

  /**
   * Its address, with the token if that was made here. A browser sends no fragment to any server.
   */
  public String link() {
    return origin() + (settings.token() == null ? "/#token=" + token : "/");
  }

  @Override
  public void close() {
    parts.close();
  }
}

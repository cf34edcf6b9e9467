package dev.weir.cluster;

import dev.weir.fetch.Authority;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.net.PemKeyCertOptions;
import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import okhttp3.tls.HeldCertificate;

/** A reverse proxy that offers a plain server's pages over TLS, with HTTP/2. */
final class Http2Front implements AutoCloseable {
  private static final Vertx VERTX = Vertx.vertx();

  /** The requests that all fronts have had over HTTP/2. */
  static final AtomicLong STREAMS = new AtomicLong();

  private final HttpClient client = VERTX.createHttpClient(new PoolOptions().setHttp1MaxSize(64));
  private final InetSocketAddress behind;
  private final HttpServer server;

  Http2Front(InetSocketAddress at, InetSocketAddress behind) {
    this.behind = behind;
    HeldCertificate held = Authority.certificate(at.getHostString()).build();
    PemKeyCertOptions keys =
        new PemKeyCertOptions()
            .setCertValue(Buffer.buffer(held.certificatePem()))
            .setKeyValue(Buffer.buffer(held.privateKeyPkcs8Pem()));
    server =
        VERTX
            .createHttpServer(
                new HttpServerOptions().setSsl(true).setUseAlpn(true).setKeyCertOptions(keys))
            .requestHandler(this::forward)
            .listen(at.getPort(), at.getHostString())
            .await();
  }

  int port() {
    return server.actualPort();
  }

  private void forward(HttpServerRequest request) {
    if (request.version() == HttpVersion.HTTP_2) {
      STREAMS.incrementAndGet();
    }
    client
        .request(request.method(), behind.getPort(), behind.getHostString(), request.uri())
        .compose(HttpClientRequest::send)
        .compose(
            answer -> {
              request.response().setStatusCode(answer.statusCode()).setChunked(true);
              request.response().putHeader("Content-Type", typeOf(answer));
              request.response().closeHandler(gone -> answer.request().reset());
              return answer.pipe().endOnFailure(false).to(request.response());
            })
        .onFailure(broken -> request.response().reset());
  }

  private static String typeOf(HttpClientResponse answer) {
    return Objects.requireNonNullElse(answer.getHeader("Content-Type"), "text/html");
  }

  /** Cuts the connections that are open. */
  @Override
  public void close() {
    server.close().await();
    client.close().await();
  }
}

package dev.weir.fetch.http;

import dev.weir.event.Reason;
import dev.weir.fetch.ExhaustedResource;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.FetchFailures;
import dev.weir.fetch.http.RouteFinder.Route;
import dev.weir.fetch.net.HostLookup;
import dev.weir.fetch.net.Proxy;
import dev.weir.fetch.net.Sockets;
import dev.weir.fetch.net.Tls;
import dev.weir.fetch.wire.Connection;
import dev.weir.fetch.wire.ConnectionPool;
import dev.weir.fetch.wire.Http1Connection;
import dev.weir.fetch.wire.Http2Connection;
import dev.weir.fetch.wire.Opening;
import dev.weir.url.Url;
import io.netty.channel.Channel;
import io.netty.handler.proxy.ProxyHandler;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.NetUtil;
import io.netty.util.concurrent.Future;
import java.net.Inet4Address;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Opens one connection: it tries each route that the {@link RouteFinder} gives, and sets up the
 * proxy's tunnel and TLS. Owned by its event loop.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Each step reports to its listener.
final class Dialer {
  private static final long NEXT_ADDRESS_MILLIS = 3000;

  private final FetchLoop fetchLoop;
  private final Url url;
  private final ConnectionPool.Key key;
  private final Exchange exchange;
  private final @Nullable Proxy proxy;
  private final RouteFinder finder;
  private final Deque<Route> routes = new ArrayDeque<>();
  private @Nullable SslContext tls;
  private @Nullable SslContext proxyTls;
  private @Nullable Channel attempt;

  /** The connection to the proxy that the dialer is waiting for now. */
  private @Nullable Future<?> reachingProxy;

  /** The last failure beyond the proxy. It shows that one of the proxy's addresses works. */
  private @Nullable FetchFailure refusal;

  private String awaited = "TLS was not set up";
  private boolean abandoned;

  /** Set once a handshake has failed, and is tried again with more suites. */
  private boolean wide;

  Dialer(FetchLoop fetchLoop, Url url, ConnectionPool.Key key, Exchange exchange) {
    this.fetchLoop = fetchLoop;
    this.url = url;
    this.key = key;
    this.exchange = exchange;
    this.proxy = key.proxy();
    finder = new RouteFinder(fetchLoop, url, key, this::step, this::connect, exchange::fail);
  }

  void start() {
    if (!key.tls() && (proxy == null || proxy.kind() != Proxy.Kind.HTTPS)) {
      finder.find();
    } else {
      withTls(finder::find);
    }
  }

  private void withTls(Runnable next) {
    Tls.Offer plain = wide ? Tls.Offer.MORE_SUITES : Tls.Offer.HTTP1;
    Tls source = fetchLoop.context.tls();
    CompletableFuture<SslContext> server =
        source.context(key.http2() && !wide ? Tls.Offer.HTTP2 : plain);
    CompletableFuture<SslContext> toProxy =
        proxy != null && proxy.kind() == Proxy.Kind.HTTPS ? source.context(plain) : server;
    CompletableFuture.allOf(server, toProxy)
        .whenCompleteAsync(
            (both, error) -> step(() -> loaded(server, toProxy, error, next)), fetchLoop.loop);
  }

  private void loaded(
      CompletableFuture<SslContext> server,
      CompletableFuture<SslContext> toProxy,
      @Nullable Throwable error,
      Runnable next) {
    if (error == null) {
      tls = server.join();
      proxyTls = toProxy.join();
      next.run();
    } else {
      ExhaustedResource shortage = ExhaustedResource.of(error);
      exchange.fail(shortage == null ? Tls.failure(server(), error) : shortage.failure());
    }
  }

  /** What had not happened yet, for the message of a timeout. */
  String awaited() {
    return finder.lookup() != null ? finder.awaited() : awaited;
  }

  /**
   * Gives up at the request's deadline. If the dialer was waiting for the name server or the proxy,
   * it first finds out whether that is down, since the deadline may just have been too short.
   */
  CompletableFuture<FetchFailure> overdue(FetchFailure timeout) {
    abandoned = true;
    HostLookup lookup = finder.lookup();
    if (lookup != null) {
      return lookup.overdue(timeout);
    }
    Future<?> connecting = reachingProxy;
    if (proxy == null || connecting == null || connecting.isDone()) {
      return CompletableFuture.completedFuture(timeout);
    }
    FetchFailure silence = refusal != null ? timeout : proxy.unreachable("it does not answer");
    CompletableFuture<FetchFailure> failure = new CompletableFuture<>();
    // An address before the last is given little time, so its failure shows nothing.
    boolean last = routes.isEmpty();
    connecting.addListener(done -> failure.complete(done.isSuccess() || !last ? timeout : silence));
    fetchLoop.loop.schedule(
        () -> failure.complete(silence), Proxy.PROBE_MILLIS, TimeUnit.MILLISECONDS);
    return failure;
  }

  void abandon() {
    abandoned = true;
    if (attempt != null) {
      attempt.close();
    }
  }

  private void connect(List<Route> found) {
    routes.addAll(found);
    connect();
  }

  private void connect() {
    Route route = routes.remove();
    String peer = proxy == null ? server() : proxy.toString();
    awaited = "no connection to " + peer + " was made";
    Channel channel = Sockets.socket();

    channel.pipeline().addLast(Opening.NAME, new Opening());
    // The last address gets all the time that is left.
    long connectMillis =
        routes.isEmpty() ? 0 : Math.min(NEXT_ADDRESS_MILLIS, exchange.timeout.toMillis() / 3 + 1);
    channel.config().setConnectTimeoutMillis((int) connectMillis);
    fetchLoop.loop.register(channel);
    attempt = channel;
    Future<?> handshake =
        proxy != null && proxy.kind() == Proxy.Kind.HTTPS
            ? startTls(proxyTls, channel, proxy.host(), proxy.port())
            : channel.newSucceededFuture();
    ProxyHandler tunnel = proxy == null || forwards() ? null : proxy.tunnel(route.socket());
    if (tunnel != null) {
      Opening.stack(channel, tunnel);
    }
    Future<?> connecting = channel.connect(tunnel == null ? route.socket() : route.server());
    reachingProxy = proxy == null ? null : connecting;
    after(
        connecting,
        () ->
            after(
                handshake,
                () -> tunnel(channel, route, tunnel),
                error -> exchange.fail(Tls.failure(peer, error).ofProxy())),
        error -> connectFailed(channel, route, error));
  }

  private void connectFailed(Channel channel, Route route, Throwable error) {
    ExhaustedResource shortage = ExhaustedResource.of(error);
    // A machine without an IPv6 address answers in the same words as one without ports.
    boolean noIpv6 =
        shortage == ExhaustedResource.PORTS
            && !(route.socket().getAddress() instanceof Inet4Address);
    if (shortage != null && !noIpv6) {
      exchange.fail(shortage.failure());
    } else if (proxy != null) {
      next(channel, refusal != null ? refusal : proxy.unreachable(reason(error)));
    } else {
      String message = "cannot connect to " + server() + ": " + reason(error);
      next(channel, FetchFailures.temporary(Reason.CONNECT, message));
    }
  }

  private void tunnel(Channel channel, Route route, @Nullable ProxyHandler tunnel) {
    if (tunnel == null) {
      secure(channel, route);
      return;
    }
    awaited = proxy + " did not reach " + server();
    after(
        tunnel.connectFuture(),
        () -> secure(channel, route),
        error -> tunnelFailed(channel, Objects.requireNonNull(proxy).refused(server(), error)));
  }

  /**
   * A proxy whose rules forbid a tunnel to an address, as Squid's do for port 80, gets the name.
   * Asking it for the address with the name in Host is no way out, since it rewrites that header. A
   * server that merely cannot be reached is a passing failure, so no site can bring this about.
   */
  private void tunnelFailed(Channel channel, FetchFailure failure) {
    if (!finder.canFallBackToName() || failure.retry()) {
      next(channel, failure);
      return;
    }
    channel.close();
    routes.clear();
    finder.fallBackToName();
  }

  private void secure(Channel channel, Route route) {
    if (!key.tls()) {
      done(channel);
      return;
    }
    awaited = "the TLS handshake with " + server() + " did not end";
    after(
        startTls(tls, channel, url.host(), key.port()),
        () -> done(channel),
        error -> {
          if (wide || !Tls.mayLackSuite(error)) {
            next(channel, Tls.failure(server(), error));
            return;
          }
          wide = true;
          channel.close();
          routes.addFirst(route);
          withTls(this::connect);
        });
  }

  private static Future<?> startTls(
      @Nullable SslContext context, Channel channel, String host, int port) {
    SslHandler handler = Tls.handler(Objects.requireNonNull(context), channel, host, port);
    Opening.stack(channel, handler);
    return handler.handshakeFuture();
  }

  private boolean forwards() {
    return proxy != null && finder.isByName() && proxy.forwards(url.http());
  }

  private void done(Channel channel) {
    boolean http2 = key.http2() && Opening.hasChosenHttp2(channel);
    Connection connection =
        http2
            ? new Http2Connection(fetchLoop.pool, key, channel)
            : new Http1Connection(fetchLoop.pool, key, channel, forwards());
    Opening.end(channel);
    attempt = null;
    exchange.send(connection);
  }

  private void next(Channel failed, FetchFailure failure) {
    failed.close();
    if (failure.blame() != FetchFailure.Blame.WEIR) {
      refusal = failure;
    }
    if (routes.isEmpty() || !failure.retry()) {
      exchange.fail(failure);
    } else {
      connect();
    }
  }

  /** The system's words, without the address that Netty appends. */
  private static String reason(Throwable error) {
    return FetchFailures.rootMessage(error).replaceFirst(": \\S*/\\S*$", "");
  }

  private String server() {
    return NetUtil.toSocketAddressString(key.host(), key.port());
  }

  private void after(Future<?> future, Runnable success, Consumer<Throwable> failure) {
    future.addListener(
        done -> step(done.isSuccess() ? success : () -> failure.accept(done.cause())));
  }

  private void step(Runnable step) {
    if (!abandoned) {
      exchange.guarded(step);
    }
  }
}

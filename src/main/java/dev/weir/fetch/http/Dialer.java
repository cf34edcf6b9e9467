package dev.weir.fetch.http;

import dev.weir.event.Reason;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.FetchFailures;
import dev.weir.fetch.Shortage;
import dev.weir.fetch.net.AddressGuard;
import dev.weir.fetch.net.HostLookup;
import dev.weir.fetch.net.Proxy;
import dev.weir.fetch.net.Sockets;
import dev.weir.fetch.net.Tls;
import dev.weir.url.Url;
import io.netty.channel.Channel;
import io.netty.handler.proxy.ProxyHandler;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.NetUtil;
import io.netty.util.concurrent.Future;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Opens one connection: it looks up the name, asks the {@link AddressGuard}, tries each address,
 * and sets up the proxy's tunnel and TLS. The socket goes to the very address that the guard saw,
 * so a name cannot change in between. Owned by its event loop.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Each step reports to its listener.
final class Dialer {
  private static final int MAX_ROUTES = 8;
  private static final long NEXT_ADDRESS_MILLIS = 3000;

  /** Where the socket goes, and the server behind it: the same without a proxy. */
  private record Route(InetSocketAddress socket, InetSocketAddress server) {}

  private final CheckedSettings checked;
  private final FetchLoop fetchLoop;
  private final Url url;
  private final ConnectionPool.Key key;
  private final Exchange exchange;
  private final @Nullable Proxy proxy;
  private final Deque<Route> routes = new ArrayDeque<>();
  private @Nullable SslContext tls;
  private @Nullable Connection attempt;

  /** The look-up, or the connection to the proxy, that the dialer is waiting for now. */
  private @Nullable HostLookup lookup;

  private @Nullable Future<?> reachingProxy;

  /** The last failure beyond the proxy. It shows that one of the proxy's addresses works. */
  private @Nullable FetchFailure refusal;

  private String awaited = "TLS was not set up";
  private boolean abandoned;

  /** Set once a handshake has failed, and is tried again with more suites. */
  private boolean wide;

  private @Nullable Route latest;

  /** Whether the proxy is given the server's name, rather than an address that the guard saw. */
  private boolean byName;

  private List<InetAddress> addresses = List.of();

  Dialer(
      CheckedSettings checked,
      FetchLoop fetchLoop,
      Url url,
      ConnectionPool.Key key,
      Exchange exchange) {
    this.checked = checked;
    this.fetchLoop = fetchLoop;
    this.url = url;
    this.key = key;
    this.exchange = exchange;
    this.proxy = key.proxy();
    byName = proxyTakesNames() && isSafeByName();
  }

  private boolean proxyTakesNames() {
    return proxy != null && proxy.kind().resolves();
  }

  /**
   * A proxy may find another address for a name than the guard saw. Under HTTPS that does no harm,
   * since the server there must show the name's certificate before it gets the request.
   */
  private boolean isSafeByName() {
    return key.tls()
        || key.trusted()
        || checked.settings().trustProxy()
        || url.hasFixedAddress()
        || url.host().endsWith(".localhost");
  }

  void start() {
    if (!key.tls() && (proxy == null || proxy.kind() != Proxy.Kind.HTTPS)) {
      findServer();
      return;
    }
    withTls(this::findServer);
  }

  private void withTls(Runnable next) {
    checked
        .tls()
        .context(wide)
        .whenCompleteAsync(
            (context, error) ->
                step(
                    () -> {
                      tls = context;
                      if (error == null) {
                        next.run();
                      } else {
                        Shortage shortage = Shortage.of(error);
                        exchange.fail(
                            shortage == null ? Tls.failure(server(), error) : shortage.failure());
                      }
                    }),
            fetchLoop.loop());
  }

  /** What had not happened yet, for the message of a timeout. */
  String awaited() {
    return awaited;
  }

  /**
   * Gives up at the request's deadline. If the dialer was waiting for the name server or the proxy,
   * it first finds out whether that is down, since the deadline may just have been too short.
   */
  CompletableFuture<FetchFailure> overdue(FetchFailure timeout) {
    abandoned = true;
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
    fetchLoop
        .loop()
        .schedule(() -> failure.complete(silence), Proxy.PROBE_MILLIS, TimeUnit.MILLISECONDS);
    return failure;
  }

  void abandon() {
    abandoned = true;
    if (attempt != null) {
      attempt.close();
    }
  }

  private void findServer() {
    if (byName && key.trusted()) {
      findProxy(unresolved());
      return;
    }
    awaited = "the name " + key.host() + " was not resolved";
    if (!proxyTakesNames()) {
      lookUp(key.host(), HostLookup::insist, this::guard, exchange::fail);
      return;
    }
    boolean trustProxy = checked.settings().trustProxy();
    lookUp(
        key.host(),
        trustProxy ? HostLookup::glance : HostLookup::behindProxy,
        this::guard,
        failure -> {
          if (failure.blame() == FetchFailure.Blame.WEIR) {
            exchange.fail(failure);
          } else if (trustProxy && !AddressGuard.isLocalName(url.host())) {
            findProxy(unresolved());
          } else {
            exchange.fail(AddressGuard.unchecked(url.host(), failure));
          }
        });
  }

  private void guard(List<InetAddress> all) {
    addresses = all;
    List<InetAddress> blocked =
        all.stream()
            .filter(address -> !key.trusted() && !AddressGuard.allows(address, checked.allowed()))
            .toList();
    List<InetAddress> open =
        all.stream()
            .filter(
                address -> !blocked.contains(address) && (proxy == null || proxy.takes(address)))
            .toList();
    // A proxy may pick any of the addresses, so there one bad address is enough.
    if (!blocked.isEmpty() && (byName || open.isEmpty())) {
      exchange.fail(AddressGuard.refusal(key.host(), blocked.get(0)));
    } else if (byName) {
      findProxy(unresolved());
    } else if (open.isEmpty()) {
      String message = key.host() + " has no IPv4 address, and SOCKS4 takes no other; use socks5";
      exchange.fail(FetchFailures.lasting(Reason.CONNECT, message));
    } else {
      findProxy(sockets(open, key.port()));
    }
  }

  private List<InetSocketAddress> unresolved() {
    return List.of(InetSocketAddress.createUnresolved(key.host(), key.port()));
  }

  private void lookUp(
      String host,
      Function<HostLookup, CompletableFuture<HostLookup.Result>> how,
      Consumer<List<InetAddress>> found,
      Consumer<FetchFailure> failed) {
    lookup = new HostLookup(fetchLoop.names(), host);
    how.apply(lookup)
        .whenComplete(
            (result, error) ->
                step(
                    () -> {
                      lookup = null;
                      if (error != null) {
                        exchange.fail(FetchFailures.unmade(error));
                      } else if (result.failure() != null) {
                        failed.accept(result.failure());
                      } else {
                        found.accept(result.addresses());
                      }
                    }));
  }

  private void findProxy(List<InetSocketAddress> servers) {
    Proxy via = proxy;
    if (via == null) {
      servers.forEach(server -> routes.add(new Route(server, server)));
      connect();
      return;
    }
    awaited = "the name of " + via + " was not resolved";
    lookUp(
        via.host(),
        HostLookup::insist,
        found -> {
          for (InetSocketAddress socket : sockets(found, via.port())) {
            servers.forEach(server -> routes.add(new Route(socket, server)));
          }
          connect();
        },
        failure ->
            exchange.fail(
                failure.blame() == FetchFailure.Blame.WEIR
                    ? failure
                    : via.unreachable(failure.message())));
  }

  /** IPv4 and IPv6 take turns, so that a family that is down costs one attempt. */
  private static List<InetSocketAddress> sockets(List<InetAddress> addresses, int port) {
    Map<Boolean, List<InetAddress>> families =
        addresses.stream()
            .distinct()
            .collect(Collectors.partitioningBy(Inet4Address.class::isInstance));
    List<InetSocketAddress> sockets = new ArrayList<>();
    for (int i = 0; i < addresses.size() && sockets.size() < MAX_ROUTES; i++) {
      for (boolean four : new boolean[] {true, false}) {
        List<InetAddress> family = families.getOrDefault(four, List.of());
        if (i < family.size()) {
          sockets.add(new InetSocketAddress(family.get(i), port));
        }
      }
    }
    return sockets;
  }

  private void connect() {
    Route route = routes.remove();
    latest = route;
    String peer = proxy == null ? server() : proxy.toString();
    awaited = "no connection to " + peer + " was made";
    Channel channel = Sockets.socket();
    boolean forwards = proxy != null && byName && proxy.forwards(url.http());
    Connection connection = new Connection(fetchLoop.pool(), key, channel, forwards);
    // The last address gets all the time that is left.
    long connectMillis =
        routes.isEmpty() ? 0 : Math.min(NEXT_ADDRESS_MILLIS, exchange.timeout().toMillis() / 3 + 1);
    channel.config().setConnectTimeoutMillis((int) connectMillis);
    fetchLoop.loop().register(channel);
    attempt = connection;
    if (proxy != null && proxy.kind() == Proxy.Kind.HTTPS) {
      connection.stack(
          Tls.handler(Objects.requireNonNull(tls), channel, proxy.host(), proxy.port()));
    }
    Future<?> handshake =
        proxy != null && proxy.kind() == Proxy.Kind.HTTPS
            ? channel.pipeline().get(SslHandler.class).handshakeFuture()
            : channel.newSucceededFuture();
    ProxyHandler tunnel = proxy == null || forwards ? null : proxy.tunnel(route.socket());
    if (tunnel != null) {
      connection.stack(tunnel);
    }
    Future<?> connecting = channel.connect(tunnel == null ? route.socket() : route.server());
    reachingProxy = proxy == null ? null : connecting;
    after(
        connecting,
        () ->
            after(
                handshake,
                () -> tunnel(connection, tunnel),
                error -> exchange.fail(Tls.failure(peer, error).ofProxy())),
        error -> unconnected(connection, route, error));
  }

  private void unconnected(Connection connection, Route route, Throwable error) {
    Shortage shortage = Shortage.of(error);
    // A machine without an IPv6 address answers in the same words as one without ports.
    boolean noIpv6 =
        shortage == Shortage.PORTS && !(route.socket().getAddress() instanceof Inet4Address);
    if (shortage != null && !noIpv6) {
      exchange.fail(shortage.failure());
    } else if (proxy != null) {
      next(connection, refusal != null ? refusal : proxy.unreachable(reason(error)));
    } else {
      String message = "cannot connect to " + server() + ": " + reason(error);
      next(connection, FetchFailures.passing(Reason.CONNECT, message));
    }
  }

  private void tunnel(Connection connection, @Nullable ProxyHandler tunnel) {
    if (tunnel == null) {
      secure(connection);
      return;
    }
    awaited = proxy + " did not reach " + server();
    after(
        tunnel.connectFuture(),
        () -> secure(connection),
        error -> untunnelled(connection, Objects.requireNonNull(proxy).refused(server(), error)));
  }

  /**
   * A proxy whose rules forbid a tunnel to an address, as Squid's do for port 80, gets the name.
   * Asking it for the address with the name in Host is no way out, since it rewrites that header. A
   * server that merely cannot be reached is a passing failure, so no site can bring this about.
   */
  private void untunnelled(Connection connection, FetchFailure failure) {
    if (byName || !proxyTakesNames() || failure.retry()) {
      next(connection, failure);
      return;
    }
    connection.close();
    routes.clear();
    byName = true;
    guard(addresses);
  }

  private void secure(Connection connection) {
    if (!key.tls()) {
      done(connection);
      return;
    }
    awaited = "the TLS handshake with " + server() + " did not end";
    SslHandler handler =
        Tls.handler(Objects.requireNonNull(tls), connection.channel(), url.host(), key.port());
    connection.stack(handler);
    after(
        handler.handshakeFuture(),
        () -> done(connection),
        error -> {
          if (wide || !Tls.mayLackSuite(error)) {
            next(connection, Tls.failure(server(), error));
            return;
          }
          wide = true;
          connection.close();
          routes.addFirst(Objects.requireNonNull(latest));
          withTls(this::connect);
        });
  }

  private void done(Connection connection) {
    attempt = null;
    exchange.send(connection);
  }

  private void next(Connection failed, FetchFailure failure) {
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
    return FetchFailures.words(error).replaceFirst(": \\S*/\\S*$", "");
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

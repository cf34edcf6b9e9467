package dev.weir.fetch.http;

import dev.weir.event.Reason;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.FetchFailure.Blame;
import dev.weir.fetch.FetchFailures;
import dev.weir.fetch.net.AddressGuard;
import dev.weir.fetch.net.HostLookup;
import dev.weir.fetch.net.Proxy;
import dev.weir.fetch.wire.ConnectionPool;
import dev.weir.url.Url;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the addresses that one connection may be made to: it looks up the server's name, asks the
 * {@link AddressGuard}, and looks up the proxy. The socket goes to the very address that the guard
 * saw, so a name cannot change in between. Owned by its event loop.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Each look-up reports to its listener.
final class RouteFinder {
  private static final int MAX_ROUTES = 8;

  /** Where the socket goes, and the server behind it: the same without a proxy. */
  record Route(InetSocketAddress socket, InetSocketAddress server) {}

  private final FetchLoop fetchLoop;
  private final Url url;
  private final ConnectionPool.Key key;
  private final @Nullable Proxy proxy;
  private final Executor steps;
  private final Consumer<List<Route>> onRoutes;
  private final Consumer<FetchFailure> onFailure;
  private @Nullable HostLookup lookup;
  private String awaited = "";
  private List<InetAddress> addresses = List.of();

  /** Whether the proxy is given the server's name, rather than an address that the guard saw. */
  private boolean byName;

  /** {@code steps} runs what follows each look-up, unless the request has ended meanwhile. */
  RouteFinder(
      FetchLoop fetchLoop,
      Url url,
      ConnectionPool.Key key,
      Executor steps,
      Consumer<List<Route>> onRoutes,
      Consumer<FetchFailure> onFailure) {
    this.fetchLoop = fetchLoop;
    this.url = url;
    this.key = key;
    this.steps = steps;
    this.onRoutes = onRoutes;
    this.onFailure = onFailure;
    proxy = key.proxy();
    byName = proxyTakesNames() && isSafeByName();
  }

  boolean isByName() {
    return byName;
  }

  /** The look-up that it is waiting for now, if any. */
  @Nullable HostLookup lookup() {
    return lookup;
  }

  /** Names that look-up, for the message of a timeout. */
  String awaited() {
    return awaited;
  }

  /** Whether the proxy has been given addresses, and would take the server's name instead. */
  boolean canFallBackToName() {
    return !byName && proxyTakesNames();
  }

  /** Finds the routes again, for a proxy that gets the name. The guard judges them anew. */
  void fallBackToName() {
    byName = true;
    guard(addresses);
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
        || fetchLoop.context.settings().trustProxy()
        || url.hasFixedAddress()
        || url.host().endsWith(".localhost");
  }

  void find() {
    if (byName && key.trusted()) {
      findProxy(unresolved());
      return;
    }
    awaited = "the name " + key.host() + " was not resolved";
    if (!proxyTakesNames()) {
      lookUp(key.host(), HostLookup::resolve, this::guard, onFailure);
      return;
    }
    boolean trustProxy = fetchLoop.context.settings().trustProxy();
    lookUp(
        key.host(),
        trustProxy ? HostLookup::resolveOptional : HostLookup::resolveBehindProxy,
        this::guard,
        failure -> {
          if (trustProxy && !AddressGuard.isLocalName(url.host())) {
            findProxy(unresolved());
          } else {
            onFailure.accept(AddressGuard.unchecked(url.host(), failure));
          }
        });
  }

  private void guard(List<InetAddress> all) {
    addresses = all;
    List<InetAddress> blocked =
        all.stream()
            .filter(
                address ->
                    !key.trusted() && !AddressGuard.allows(address, fetchLoop.context.allowed()))
            .toList();
    List<InetAddress> open =
        all.stream()
            .filter(
                address -> !blocked.contains(address) && (proxy == null || proxy.takes(address)))
            .toList();
    // A proxy may pick any of the addresses, so there one bad address is enough.
    if (!blocked.isEmpty() && (byName || open.isEmpty())) {
      onFailure.accept(AddressGuard.refusal(key.host(), blocked.get(0)));
    } else if (byName) {
      findProxy(unresolved());
    } else if (open.isEmpty()) {
      String message = key.host() + " has no IPv4 address, and SOCKS4 takes no other; use socks5";
      onFailure.accept(FetchFailures.permanent(Reason.CONNECT, message));
    } else {
      findProxy(sockets(open, key.port()));
    }
  }

  private List<InetSocketAddress> unresolved() {
    return List.of(InetSocketAddress.createUnresolved(key.host(), key.port()));
  }

  /** {@code failed} gets only the failures of the name. Those of this machine end the request. */
  private void lookUp(
      String host,
      Function<HostLookup, CompletableFuture<HostLookup.Result>> how,
      Consumer<List<InetAddress>> found,
      Consumer<FetchFailure> failed) {
    lookup = new HostLookup(fetchLoop.names, host);
    how.apply(lookup)
        .whenComplete(
            (result, error) ->
                steps.execute(
                    () -> {
                      lookup = null;
                      if (error != null) {
                        onFailure.accept(FetchFailures.unexpected(error));
                      } else if (result.failure() == null) {
                        found.accept(result.addresses());
                      } else {
                        (result.failure().blame() == Blame.WEIR ? onFailure : failed)
                            .accept(result.failure());
                      }
                    }));
  }

  private void findProxy(List<InetSocketAddress> servers) {
    Proxy via = proxy;
    if (via == null) {
      onRoutes.accept(servers.stream().map(server -> new Route(server, server)).toList());
      return;
    }
    awaited = "the name of " + via + " was not resolved";
    lookUp(
        via.host(),
        HostLookup::resolve,
        found -> {
          List<Route> routes = new ArrayList<>();
          for (InetSocketAddress socket : sockets(found, via.port())) {
            servers.forEach(server -> routes.add(new Route(socket, server)));
          }
          onRoutes.accept(routes);
        },
        failure -> onFailure.accept(via.unreachable(failure.message())));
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
}

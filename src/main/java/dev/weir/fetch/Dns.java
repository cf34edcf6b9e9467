package dev.weir.fetch;

import dev.weir.event.Reason;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.dns.DnsResponseCode;
import io.netty.resolver.dns.DnsErrorCauseException;
import io.netty.resolver.dns.DnsNameResolver;
import io.netty.resolver.dns.DnsNameResolverBuilder;
import io.netty.resolver.dns.NoopAuthoritativeDnsServerCache;
import io.netty.resolver.dns.NoopDnsCache;
import io.netty.resolver.dns.NoopDnsCnameCache;
import io.netty.util.concurrent.Future;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Asks the hosts file, then the system's name servers, without blocking. Owned by one loop. */
final class Dns implements Function<String, Future<List<InetAddress>>> {
  private final EventLoop loop;
  private final UnaryOperator<DnsNameResolverBuilder> servers;
  private @Nullable DnsNameResolver resolver;

  /** {@code servers} may name other servers than the system's. */
  Dns(EventLoop loop, UnaryOperator<DnsNameResolverBuilder> servers) {
    this.loop = loop;
    this.servers = servers;
  }

  @Override
  public Future<List<InetAddress>> apply(String host) {
    if (resolver == null) {
      // Netty's own caches have no bound; Names keeps the answers instead.
      resolver =
          servers
              .apply(new DnsNameResolverBuilder(loop))
              .datagramChannelFactory(Transport::datagram)
              .socketChannelFactory(Transport::socket)
              .resolveCache(NoopDnsCache.INSTANCE)
              .cnameCache(NoopDnsCnameCache.INSTANCE)
              .authoritativeDnsServerCache(NoopAuthoritativeDnsServerCache.INSTANCE)
              .build();
    }
    return resolver.resolveAll(host);
  }

  /** A name that does not exist stays so; a name server that is silent or failing may recover. */
  static Outcome.Failed failure(String host, Throwable error) {
    boolean outage =
        !(error instanceof UnknownHostException)
            || DnsNameResolver.isTransportOrTimeoutError(error)
            || (error.getCause() instanceof DnsErrorCauseException answer
                && !answer.getCode().equals(DnsResponseCode.NXDOMAIN));
    return outage
        ? Failures.passing(Reason.DNS, "the name server gave no answer for " + host)
        : Failures.lasting(Reason.DNS, "the host name " + host + " is not known");
  }
}

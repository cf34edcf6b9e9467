package dev.weir.fetch.net;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.weir.fetch.net.DnsAnswer.Kind;
import io.netty.channel.EventLoop;
import io.netty.resolver.DefaultHostsFileEntriesResolver;
import io.netty.resolver.ResolvedAddressTypes;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Asks the hosts file, then the name servers, without blocking. Owned by one event loop. */
public final class DnsResolver implements Resolver {
  private record Parts(
      ResolvConf conf,
      DefaultHostsFileEntriesResolver hosts,
      DnsClient client,
      NameServerCheck check) {}

  private final EventLoop loop;
  private final Supplier<ResolvConf> settings;

  /** Made at the first look-up, since many runs name only addresses or files. */
  private @Nullable Parts parts;

  DnsResolver(EventLoop loop, Supplier<ResolvConf> settings) {
    this.loop = loop;
    this.settings = settings;
  }

  /** Uses the system's settings. */
  public static Resolver system(EventLoop loop) {
    return new DnsResolver(loop, ResolvConf::system);
  }

  private Parts parts() {
    if (parts == null) {
      ResolvConf conf = settings.get();
      DefaultHostsFileEntriesResolver hosts = new DefaultHostsFileEntriesResolver();
      DnsClient client = new DnsClient(loop, conf);
      parts = new Parts(conf, hosts, client, new NameServerCheck(loop, client, conf));
    }
    return parts;
  }

  @Override
  public CompletableFuture<DnsAnswer> resolve(String host) {
    String name = host.replaceFirst("\\.$", "");
    ResolvedAddressTypes families = parts().client().families();
    List<InetAddress> listed = parts().hosts().addresses(name, families);
    if (listed != null && !listed.isEmpty()) {
      return completedFuture(DnsAnswer.of(listed));
    }
    // RFC 6761 settles these two domains, so no server is asked.
    if (("." + name).endsWith(".localhost")) {
      boolean six = families == ResolvedAddressTypes.IPV6_ONLY;
      return completedFuture(DnsAnswer.of(List.of(six ? NetUtil.LOCALHOST6 : NetUtil.LOCALHOST4)));
    } else if (("." + name).endsWith(".invalid") || !ResolvConf.fits(name)) {
      return completedFuture(DnsAnswer.of(Kind.UNKNOWN));
    }
    return search(name, parts().conf().candidates(host), DnsAnswer.of(Kind.UNKNOWN));
  }

  /** The name is unknown only if the server says so of every candidate. */
  private CompletableFuture<DnsAnswer> search(
      String name, List<String> candidates, DnsAnswer soFar) {
    if (candidates.isEmpty()) {
      return completedFuture(soFar);
    }
    return parts()
        .client()
        .addresses(candidates.get(0))
        .thenCompose(
            answer -> {
              if (answer.found()) {
                parts().check().resolved(candidates.get(0));
                return completedFuture(answer);
              }
              // Each silence costs a whole timeout, so after one only the name itself is left.
              List<String> rest =
                  candidates.stream()
                      .skip(1)
                      .filter(next -> answer.kind() != Kind.SILENT || next.equals(name))
                      .toList();
              return search(name, rest, answer.isDefinite() ? soFar : answer);
            });
  }

  @Override
  public CompletableFuture<NameServerCheck.Finding> check(String host) {
    return parts().check().next().thenApply(finding -> forHost(finding, host));
  }

  @Override
  public boolean knowsOutside() {
    return parts != null && parts.check().knowsOutside();
  }

  @Override
  public boolean wasDown(String host) {
    return forHost(parts().check().recentOutage(), host).isDown();
  }

  private NameServerCheck.Finding forHost(NameServerCheck.Finding finding, String host) {
    return finding == NameServerCheck.Finding.CUT_OFF && parts().conf().isInside(host)
        ? NameServerCheck.Finding.WORKING
        : finding;
  }
}

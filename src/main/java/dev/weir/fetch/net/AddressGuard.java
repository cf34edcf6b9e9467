package dev.weir.fetch.net;

import dev.weir.event.Flag;
import dev.weir.event.Reason;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.FetchFailures;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Decides which addresses a request from an untrusted source may reach. Pure. */
public final class AddressGuard {
  /**
   * IANA's special-purpose ranges, multicast, and the one public address that Azure keeps local.
   */
  private static final List<AddressRange> NOT_PUBLIC =
      ranges(
          "0.0.0.0/8",
          "10.0.0.0/8",
          "100.64.0.0/10",
          "127.0.0.0/8",
          "168.63.129.16",
          "169.254.0.0/16",
          "172.16.0.0/12",
          "192.0.0.0/24",
          "192.0.2.0/24",
          "192.88.99.0/24",
          "192.168.0.0/16",
          "198.18.0.0/15",
          "198.51.100.0/24",
          "203.0.113.0/24",
          "224.0.0.0/3",
          "::/3",
          "2001::/23",
          "2001:db8::/32",
          "3fff::/20",
          "4000::/2",
          "8000::/1");

  /** IPv4-mapped, NAT64 and 6to4 addresses reach the IPv4 address that follows their prefix. */
  private static final List<AddressRange> CARRY_IPV4 =
      ranges("::ffff:0:0/96", "64:ff9b::/96", "2002::/16");

  private static final Pattern LOCAL_NAME =
      Pattern.compile("[^.]*|.*\\.(localhost|localdomain|local|internal|lan|home\\.arpa|svc)");

  private AddressGuard() {}

  private static List<AddressRange> ranges(String... ranges) {
    return Stream.of(ranges).map(AddressRange::parse).toList();
  }

  public static boolean allows(InetAddress address, List<AddressRange> allowed) {
    return allows(address.getAddress(), allowed);
  }

  private static boolean allows(byte[] address, List<AddressRange> allowed) {
    if (allowed.stream().anyMatch(range -> range.contains(address))) {
      return true;
    }
    for (AddressRange carrier : CARRY_IPV4) {
      if (carrier.contains(address)) {
        int start = carrier.bits() / 8;
        return allows(Arrays.copyOfRange(address, start, start + 4), allowed);
      }
    }
    return NOT_PUBLIC.stream().noneMatch(range -> range.contains(address));
  }

  /** Whether a name is surely on a private network. For names that only a proxy can resolve. */
  public static boolean isLocalName(String host) {
    return LOCAL_NAME.matcher(host).matches();
  }

  /** Refuses a name that only a proxy could resolve. It may be tried again if the look-up may. */
  public static FetchFailure unchecked(String host, FetchFailure lookup) {
    String message =
        isLocalName(host)
            ? "%s is a name on a private network, and its address cannot be checked against %s"
                .formatted(host, Flag.ALLOW_NETWORK)
            : "%s, so Weir cannot check that its address is public; pass %s to leave that to the proxy"
                .formatted(lookup.message(), Flag.TRUST_PROXY);
    return lookup.retry()
        ? FetchFailures.temporary(Reason.BLOCKED_ADDRESS, message)
        : FetchFailures.permanent(Reason.BLOCKED_ADDRESS, message);
  }

  public static FetchFailure refusal(String host, InetAddress address) {
    String number = NetUtil.toAddressString(address);
    return FetchFailures.permanent(
        Reason.BLOCKED_ADDRESS,
        "%s is not a public address; pass %s %s to allow it"
            .formatted(
                host.equals(number) ? host : host + " is at " + number + ", which",
                Flag.ALLOW_NETWORK,
                number));
  }
}

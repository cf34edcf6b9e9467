package dev.weir.fetch.net;

import java.net.InetAddress;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What came of asking for a name.
 *
 * @param alias the name that a CNAME record points to, if the server gave no address for it
 */
record DnsAnswer(Kind kind, List<InetAddress> addresses, @Nullable String alias) {
  /** From the answer that says most to the one that says least. */
  enum Kind {
    FOUND,
    /** NXDOMAIN. */
    UNKNOWN,
    /** No reply in time, or the query could not be sent. */
    SILENT,
    /** SERVFAIL, or another error. */
    FAILING,
    REFUSED,
    /** The name has no address of the type asked for, which says nothing of the other type. */
    NO_DATA
  }

  static DnsAnswer of(Kind kind) {
    return new DnsAnswer(kind, List.of(), null);
  }

  /** An empty list is an unknown name. */
  static DnsAnswer of(List<InetAddress> addresses) {
    return new DnsAnswer(addresses.isEmpty() ? Kind.UNKNOWN : Kind.FOUND, addresses, null);
  }

  boolean found() {
    return kind == Kind.FOUND;
  }

  /** Whether the server knew the answer, even if that is that there is no address. */
  boolean isDefinite() {
    return found() || kind == Kind.UNKNOWN || kind == Kind.NO_DATA;
  }

  /** Joins the answers for a name's IPv4 and IPv6 addresses. */
  DnsAnswer and(DnsAnswer other) {
    if (found() && other.found()) {
      return of(Stream.concat(addresses.stream(), other.addresses.stream()).toList());
    }
    return kind.compareTo(other.kind) <= 0 ? this : other;
  }
}

package dev.weir.fetch.net;

import java.util.concurrent.CompletableFuture;

/** Where addresses come from: DNS, or a stand-in. Futures complete on the event loop. */
public interface Resolver {
  CompletableFuture<DnsAnswer> resolve(String host);

  /** Finds out whether the name server is able to look up a name like this one. */
  default CompletableFuture<NameServerCheck.Finding> check(String host) {
    return CompletableFuture.completedFuture(NameServerCheck.Finding.WORKING);
  }

  /** Whether a name outside this network has ever resolved. Behind a proxy, often none does. */
  default boolean knowsOutside() {
    return false;
  }

  /** Whether the name server was down so recently that a pending query may have been lost. */
  default boolean wasDown(String host) {
    return false;
  }
}

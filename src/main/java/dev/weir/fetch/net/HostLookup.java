package dev.weir.fetch.net;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.weir.event.Flag;
import dev.weir.event.Reason;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.FetchFailures;
import dev.weir.fetch.net.NameServerCheck.Finding;
import java.net.InetAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Finds one host's addresses, or else whose fault it is that there are none. */
public record HostLookup(DnsCache names, String host) {
  /** Either some addresses or a failure. */
  public record Result(List<InetAddress> addresses, @Nullable FetchFailure failure) {}

  /**
   * A domain is blamed only if its name fails both before and after a control query that worked. An
   * outage that ends in between therefore costs the page nothing.
   */
  public CompletableFuture<Result> resolve() {
    return names
        .resolve(host, true)
        .thenCompose(
            first ->
                first.isDefinite()
                    ? completedFuture(result(first, Finding.WORKING))
                    : names.resolver().check(host).thenCompose(this::again));
  }

  /** Takes even a recent failure as the answer, for a request that can do without addresses. */
  public CompletableFuture<Result> resolveOptional() {
    return names.resolve(host, false).thenApply(answer -> result(answer, null));
  }

  /**
   * For a network with a proxy, which may have no name server at all. A silent one is therefore an
   * outage only if it has worked before.
   */
  public CompletableFuture<Result> resolveBehindProxy() {
    return names.resolver().knowsOutside() ? resolve() : resolveOptional();
  }

  /** The failure of a request whose time ran out during the look-up. */
  public CompletableFuture<FetchFailure> overdue(FetchFailure timeout) {
    return names
        .resolver()
        .check(host)
        .thenApply(
            finding -> {
              if (finding.isDown()) {
                return outage(finding);
              }
              return names.resolver().wasDown(host) ? outage(Finding.SILENT) : timeout;
            });
  }

  private CompletableFuture<Result> again(Finding finding) {
    return finding.isDown()
        ? completedFuture(new Result(List.of(), outage(finding)))
        : names.resolve(host, true).thenApply(second -> result(second, finding));
  }

  private Result result(DnsAnswer answer, @Nullable Finding finding) {
    if (answer.found()) {
      return new Result(answer.addresses(), null);
    } else if (answer.isDefinite()) {
      return new Result(
          List.of(),
          FetchFailures.permanent(Reason.DNS, "the host name " + host + " is not known"));
    }
    String what =
        switch (answer.kind()) {
          case REFUSED -> "refused to look up " + host;
          case FAILING -> "gave no answer for " + host + " (SERVFAIL)";
          default -> "gave no answer for " + host;
        };
    String why =
        finding == Finding.RESTRICTED
            ? "; it serves only its own names, so use another one, or an http:// %s with %s"
                .formatted(Flag.PROXY, Flag.TRUST_PROXY)
            : finding == Finding.WORKING ? ", though it answers for other names" : "";
    return new Result(
        List.of(), FetchFailures.temporary(Reason.DNS, "the name server " + what + why));
  }

  /** Names no host, so that the warnings of one outage all read the same. */
  private static FetchFailure outage(Finding finding) {
    String what =
        switch (finding) {
          case CUT_OFF -> "fails for every name outside its own domain";
          case FAILING -> "fails for every name";
          case REFUSING -> "refuses every name";
          default -> "does not answer";
        };
    return FetchFailures.local(
        Reason.DNS,
        "this machine's name server " + what + "; check the network and /etc/resolv.conf");
  }
}

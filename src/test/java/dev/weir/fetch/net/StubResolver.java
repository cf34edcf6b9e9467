package dev.weir.fetch.net;

import java.net.InetAddress;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Answers from a function, to which an empty list means an unknown name. */
public record StubResolver(Function<String, List<InetAddress>> names) implements Resolver {
  @Override
  public CompletableFuture<DnsAnswer> resolve(String host) {
    return CompletableFuture.completedFuture(
        DnsAnswer.of(Objects.requireNonNullElse(names.apply(host), List.of())));
  }
}

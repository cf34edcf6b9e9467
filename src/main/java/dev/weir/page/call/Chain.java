package dev.weir.page.call;

import static java.util.concurrent.CompletableFuture.failedFuture;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The interceptors that a request has still to pass, and the network behind them. */
@FunctionalInterface
public interface Chain {
  /**
   * The result fails with a {@code FetchException} or a {@link PermanentFailure} if there is no
   * response.
   */
  CompletableFuture<Fetched> proceed(Call call);

  /**
   * A chain whose calls pass these interceptors, in this order, and then go on down {@code rest}.
   */
  static Chain of(List<Interceptor> interceptors, Chain rest) {
    if (interceptors.isEmpty()) {
      return rest;
    }
    Interceptor first = interceptors.get(0);
    Chain next = of(interceptors.subList(1, interceptors.size()), rest);
    return call -> {
      try {
        return first.intercept(call, next);
      } catch (Throwable e) {
        return failedFuture(e);
      }
    };
  }
}

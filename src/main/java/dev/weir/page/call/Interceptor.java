package dev.weir.page.call;

import java.util.concurrent.CompletableFuture;

/**
 * One policy in a {@link Chain}. It may change the request, hold it back, send others first, or
 * answer by itself. One object serves all pages. It runs on event loops and on the stream thread,
 * so it must never block, and it must close any response that it does not pass up.
 */
@FunctionalInterface
public interface Interceptor {
  CompletableFuture<Fetched> intercept(Call call, Chain next);
}

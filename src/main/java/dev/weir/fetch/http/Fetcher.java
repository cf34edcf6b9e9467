package dev.weir.fetch.http;

import dev.weir.fetch.FetchException;
import dev.weir.fetch.FetchFailures;
import dev.weir.fetch.net.Resolver;
import dev.weir.fetch.net.Sockets;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.util.concurrent.EventExecutor;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * Makes single HTTP requests on a few event loops. It follows no redirect and sets no pace: the
 * caller decides what may start. Thread-safe.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Results go to the consumer; nothing here waits.
public final class Fetcher implements AutoCloseable {
  public static final String USER_AGENT = "Weir/0.1 (web scraper)";

  private final FetchContext context;
  private final CompletableFuture<Throwable> failure = new CompletableFuture<>();

  /** Netty takes some tenths of a second to load, which overlaps with the rest of the start. */
  private final CompletableFuture<List<FetchLoop>> fetchLoops;

  /**
   * Throws an {@link IllegalArgumentException} for a setting that the user must change.
   *
   * @param resolvers makes the resolver of each event loop
   */
  public Fetcher(FetchSettings settings, Function<EventLoop, Resolver> resolvers) {
    context = FetchContext.of(settings);
    fetchLoops = CompletableFuture.supplyAsync(() -> openLoops(resolvers));
  }

  private List<FetchLoop> openLoops(Function<EventLoop, Resolver> resolvers) {
    List<FetchLoop> opened = new ArrayList<>();
    EventLoopGroup loops = null;
    try {
      loops = Sockets.loops(FileHandleLimits.loops());
      for (EventExecutor executor : loops) {
        EventLoop loop = (EventLoop) executor;
        opened.add(new FetchLoop(loop, context, resolvers.apply(loop), failure));
      }
      return opened;
    } catch (RuntimeException | Error e) {
      failure.complete(e);
      if (loops != null) {
        loops.shutdownGracefully(0, 0, TimeUnit.SECONDS);
      }
      throw e;
    }
  }

  /**
   * Completes if the event loops cannot start, or if one ends without {@link #close}. The fetcher
   * does not recover: the requests that needed the loop, open or later, fail with {@link
   * FetchFailure.Blame#WEIR}.
   */
  public CompletableFuture<Throwable> failure() {
    return failure;
  }

  /** Throws what the constructor would, and starts nothing. */
  public static void check(FetchSettings settings) {
    FetchContext.of(settings);
  }

  /**
   * Starts a request, and neither blocks nor throws. The result completes on an event loop, with a
   * response or a {@link FetchException}. So what follows it must not block, and must leave reading
   * the body to another thread. Completing it exceptionally from outside stops the request.
   *
   * @param onSent runs whenever the request goes to a socket
   */
  public void start(FetchRequest fetch, Runnable onSent, CompletableFuture<Response> result) {
    fetchLoops.whenComplete(
        (ready, error) -> {
          try {
            if (error != null) {
              result.completeExceptionally(new FetchException(FetchFailures.noLoop()));
              return;
            }
            FetchLoop fetchLoop =
                ready.get(Math.floorMod(fetch.url().host().hashCode(), ready.size()));
            Exchange exchange = new Exchange(fetchLoop, fetch, onSent, result);
            result.whenComplete(
                (response, thrown) -> {
                  if (thrown != null && !(thrown instanceof FetchException)) {
                    exchange.cancel();
                  }
                });
            fetchLoop.start(exchange);
          } catch (RuntimeException | Error e) {
            result.completeExceptionally(new FetchException(FetchFailures.unexpected(e)));
          }
        });
  }

  /** The ranges of {@code --allow-network}. */
  public List<String> allowedNetworks() {
    return context.settings().allowNetworks();
  }

  /** The bytes of memory that bodies hold now. */
  public long bodyBytes() {
    return context.budget().used();
  }

  /** Ends every open request as {@code cancelled} and closes every socket, without waiting. */
  @Override
  public void close() {
    fetchLoops.thenAccept(ready -> ready.forEach(FetchLoop::close));
  }
}

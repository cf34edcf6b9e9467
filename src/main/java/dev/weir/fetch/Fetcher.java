package dev.weir.fetch;

import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.util.concurrent.EventExecutor;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Makes single HTTP/1.1 requests on a few event loops. It follows no redirect and sets no pace: the
 * caller decides what may start. Thread-safe.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Results go to the consumer; nothing here waits.
public final class Fetcher implements AutoCloseable {
  public static final String USER_AGENT = "Weir/0.1 (web scraper)";

  private final Setup setup;
  private final SpoolRoom room;
  private final CompletableFuture<Throwable> failure = new CompletableFuture<>();

  /** Netty takes some tenths of a second to load, which overlaps with the rest of the start. */
  private final CompletableFuture<List<Lane>> lanes;

  /** Throws an {@link IllegalArgumentException} for a setting that the user must change. */
  public Fetcher(FetchSettings settings) {
    this(settings, heapShare(), loop -> new Names(new Dns(loop, ResolvConf::system)));
  }

  /** Resolves names with a quick function instead of DNS. An empty list is an unknown name. */
  public Fetcher(FetchSettings settings, Function<String, List<InetAddress>> stubResolver) {
    this(settings, heapShare(), loop -> Names.stub(stubResolver));
  }

  Fetcher(FetchSettings settings, long bodyBudget, Function<EventLoop, Names> names) {
    setup = Setup.of(settings);
    room = new SpoolRoom(bodyBudget, settings.limits().bodyFiles(), settings.scratch());
    lanes = CompletableFuture.supplyAsync(() -> openLanes(settings.limits().idle(), names));
  }

  private List<Lane> openLanes(int idle, Function<EventLoop, Names> names) {
    List<Lane> opened = new ArrayList<>();
    EventLoopGroup loops = null;
    try {
      loops = Transport.loops(FetchLimits.loops());
      for (EventExecutor executor : loops) {
        EventLoop loop = (EventLoop) executor;
        opened.add(new Lane(loop, names.apply(loop), new Pool(loop, idle), failure));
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
   * does not recover: the calls that needed the loop, open or later, fail with {@link
   * Outcome.Blame#WEIR}.
   */
  public CompletableFuture<Throwable> failure() {
    return failure;
  }

  private static long heapShare() {
    return Runtime.getRuntime().maxMemory() / 8;
  }

  /** Throws what the constructor would, and starts nothing. */
  public static void check(FetchSettings settings) {
    Setup.of(settings);
  }

  /**
   * Starts a request, and neither blocks nor throws. Unless the call is cancelled, the consumer is
   * called exactly once, never from within this method. It runs on an event loop, so it must not
   * block, and it leaves the reading of the body to another thread.
   */
  public Call start(Fetch fetch, Consumer<Outcome> consumer) {
    return start(fetch, () -> {}, consumer);
  }

  /** Also runs {@code onSent}, on the event loop, whenever the request goes to a socket. */
  public Call start(Fetch fetch, Runnable onSent, Consumer<Outcome> consumer) {
    if (lanes.isDone() && !lanes.isCompletedExceptionally()) {
      return launch(lanes.join(), fetch, onSent, consumer);
    }
    AtomicBoolean cancelled = new AtomicBoolean();
    Consumer<Outcome> unlessCancelled =
        outcome -> {
          if (!cancelled.get()) {
            consumer.accept(outcome);
          }
        };
    CompletableFuture<Call> call =
        lanes.handleAsync(
            (ready, error) -> {
              if (error == null) {
                return launch(ready, fetch, onSent, unlessCancelled);
              }
              unlessCancelled.accept(Failures.noLoop());
              return () -> {};
            });
    return () -> {
      cancelled.set(true);
      call.thenAccept(Call::cancel);
    };
  }

  private Call launch(List<Lane> ready, Fetch fetch, Runnable onSent, Consumer<Outcome> consumer) {
    try {
      Lane lane = ready.get(Math.floorMod(fetch.url().host().hashCode(), ready.size()));
      Exchange exchange = new Exchange(setup, lane, room, fetch, onSent, consumer);
      lane.start(exchange);
      return exchange;
    } catch (RuntimeException | Error e) {
      CompletableFuture.runAsync(() -> consumer.accept(Failures.unmade(e)));
      return () -> {};
    }
  }

  /**
   * Tries whether the proxy, if there is one, takes a connection, and blocks meanwhile. Requests
   * wait for a proxy that is down, so a caller can use this to report a mistyped one at once.
   *
   * @throws IllegalArgumentException if it does not
   */
  public static void checkProxy(FetchSettings settings) {
    Proxy proxy = Proxy.parse(settings.proxy());
    if (proxy != null) {
      proxy.probe();
    }
  }

  /** The bytes of memory that bodies hold now. */
  public long bodyBytes() {
    return room.used();
  }

  /** Ends every open call as {@code cancelled} and closes every socket, without waiting. */
  @Override
  public void close() {
    lanes.thenAccept(ready -> ready.forEach(Lane::close));
  }
}

package dev.weir.fetch.net;

import dev.weir.fetch.net.DnsAnswer.Kind;
import io.netty.channel.EventLoop;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells a name server that is down from one domain that is broken, by asking for other names. These
 * control queries go out in rounds, one at a time, and all look-ups that have failed share a round.
 * Most ask for a made-up name, which no cache can answer: "there is no such name" is as good a sign
 * of life as an address. Owned by one event loop.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Each round ends in its own future.
final class NameServerCheck {
  private static final String OUTSIDE = "example.com";
  private static final long PAUSE = TimeUnit.MILLISECONDS.toNanos(250);
  private static final long LONGEST_ROUND = TimeUnit.SECONDS.toNanos(5);
  private static final long RECENT = TimeUnit.SECONDS.toNanos(30);

  /** What a round showed of the name server. */
  enum Finding {
    WORKING,
    /** It refuses outside names and answers its own. That is a policy, so waiting is of no use. */
    RESTRICTED,
    /** It answers for its own domain and fails for others, as when its forwarders are down. */
    CUT_OFF,
    FAILING,
    REFUSING,
    SILENT;

    boolean isDown() {
      return this != WORKING && this != RESTRICTED;
    }
  }

  private final EventLoop loop;
  private final DnsClient client;
  private final ResolvConf conf;

  /** The latest name that had an address, and the latest such name outside Weir's own network. */
  private @Nullable String known;

  private @Nullable String knownOutside;
  private @Nullable CompletableFuture<Finding> waiting;
  private boolean running;
  private long endedAt = System.nanoTime() - PAUSE;
  private Finding outage = Finding.WORKING;
  private long downAt;

  NameServerCheck(EventLoop loop, DnsClient client, ResolvConf conf) {
    this.loop = loop;
    this.client = client;
    this.conf = conf;
  }

  void resolved(String name) {
    known = name;
    if (!conf.isInside(name)) {
      knownOutside = name;
    }
  }

  boolean knowsOutside() {
    return knownOutside != null;
  }

  /** The finding of the last round that found the server down, unless that is long ago. */
  Finding recentOutage() {
    return System.nanoTime() - downAt < RECENT ? outage : Finding.WORKING;
  }

  /**
   * The finding of the next round. Only a round that starts after this call can report a working
   * server, since an older one may have missed the start of an outage. The round that is under way
   * can report that the server is down.
   */
  CompletableFuture<Finding> next() {
    CompletableFuture<Finding> next = waiting;
    if (next == null) {
      next = new CompletableFuture<>();
      waiting = next;
      if (!running) {
        schedule();
      }
    }
    return next;
  }

  private void schedule() {
    loop.schedule(this::start, endedAt + PAUSE - System.nanoTime(), TimeUnit.NANOSECONDS);
  }

  private void start() {
    CompletableFuture<Finding> round = waiting;
    if (round == null) {
      return;
    }
    waiting = null;
    running = true;
    CompletableFuture<Finding> asked = new CompletableFuture<>();
    asked.whenComplete(
        (finding, error) -> {
          ended(finding);
          if (error == null) {
            round.complete(finding);
          } else {
            round.completeExceptionally(error);
          }
        });
    try {
      ask(asked);
    } catch (RuntimeException | Error e) {
      asked.completeExceptionally(e);
    }
  }

  private void ended(@Nullable Finding finding) {
    running = false;
    endedAt = System.nanoTime();
    CompletableFuture<Finding> joined = waiting;
    if (finding != null && finding.isDown()) {
      outage = finding;
      downAt = endedAt;
      waiting = null;
      if (joined != null) {
        joined.complete(finding);
      }
    } else if (joined != null) {
      schedule();
    }
  }

  private void ask(CompletableFuture<Finding> round) {
    List<CompletableFuture<DnsAnswer>> outside =
        askAll(Stream.of(OUTSIDE, knownOutside).map(NameServerCheck::madeUp));
    List<CompletableFuture<DnsAnswer>> ownDomain =
        askAll(conf.search().stream().limit(1).map(NameServerCheck::madeUp));
    List<CompletableFuture<DnsAnswer>> cached = askAll(Stream.of("localhost", known));
    List<CompletableFuture<DnsAnswer>> all = new ArrayList<>(outside);
    all.addAll(ownDomain);
    all.addAll(cached);
    Runnable judge = () -> round.complete(judge(outside, ownDomain, cached));
    for (CompletableFuture<DnsAnswer> query : all) {
      query.whenComplete(
          (answer, error) -> {
            if (any(outside, DnsAnswer::isDefinite)
                || all.stream().allMatch(CompletableFuture::isDone)) {
              judge.run();
            }
          });
    }
    loop.schedule(judge, LONGEST_ROUND, TimeUnit.NANOSECONDS);
  }

  private static Finding judge(
      List<CompletableFuture<DnsAnswer>> outside,
      List<CompletableFuture<DnsAnswer>> ownDomain,
      List<CompletableFuture<DnsAnswer>> cached) {
    if (any(outside, DnsAnswer::isDefinite)) {
      return Finding.WORKING;
    }
    boolean servesOwn = any(ownDomain, DnsAnswer::isDefinite);
    if (any(outside, answer -> answer.kind() == Kind.REFUSED)
        && !any(outside, answer -> answer.kind() == Kind.FAILING)) {
      return servesOwn || any(cached, DnsAnswer::isDefinite)
          ? Finding.RESTRICTED
          : Finding.REFUSING;
    } else if (servesOwn) {
      return Finding.CUT_OFF;
    }
    return any(outside, answer -> answer.kind() != Kind.SILENT) ? Finding.FAILING : Finding.SILENT;
  }

  private List<CompletableFuture<DnsAnswer>> askAll(Stream<@Nullable String> names) {
    return names
        .filter(name -> name != null && ResolvConf.fits(name))
        .flatMap(name -> client.askAll(name).stream())
        .toList();
  }

  private static @Nullable String madeUp(@Nullable String domain) {
    return domain == null
        ? null
        : "weir-check-" + Integer.toHexString(ThreadLocalRandom.current().nextInt()) + "." + domain;
  }

  private static boolean any(
      List<CompletableFuture<DnsAnswer>> queries, Predicate<DnsAnswer> wanted) {
    return queries.stream()
        .filter(query -> query.isDone() && !query.isCompletedExceptionally())
        .map(CompletableFuture::join)
        .anyMatch(wanted);
  }
}

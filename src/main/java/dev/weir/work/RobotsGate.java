package dev.weir.work;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.event.Fault;
import dev.weir.event.Reason;
import dev.weir.event.Request;
import dev.weir.fetch.Body;
import dev.weir.fetch.BodyException;
import dev.weir.fetch.Call;
import dev.weir.fetch.Cookies;
import dev.weir.fetch.Fetch;
import dev.weir.fetch.Fetcher;
import dev.weir.fetch.Outcome;
import dev.weir.fetch.Robots;
import dev.weir.frontier.Frontier;
import dev.weir.job.Visit;
import dev.weir.url.Url;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.Executor;

/**
 * Holds each request to its origin's robots.txt, by RFC 9309. The first ticket that needs the file
 * spends its turn on loading it, while the rest of the host waits. Never blocks.
 */
final class RobotsGate {
  private static final int MAX_REDIRECTS = 5;
  private static final long CACHE_BYTES = Runtime.getRuntime().maxMemory() / 40;
  private static final int ENTRY_BYTES = 300;

  private final WorkSettings settings;
  private final Fetcher fetcher;
  private final Dispatcher dispatcher;
  private final Retries retries;
  private final Executor parser;
  private final Cache<String, Robots> rules =
      Caffeine.newBuilder()
          .maximumWeight(CACHE_BYTES)
          .weigher((String origin, Robots robots) -> ENTRY_BYTES + robots.weight())
          .expireAfterWrite(Duration.ofDays(1))
          .executor(Runnable::run)
          .build();
  private final Cache<String, RobotsOutage> outages =
      Caffeine.newBuilder()
          .maximumSize(5000)
          .expireAfterWrite(Duration.ofMinutes(10))
          .executor(Runnable::run)
          .build();

  RobotsGate(
      WorkSettings settings,
      Fetcher fetcher,
      Dispatcher dispatcher,
      Retries retries,
      Executor parser) {
    this.settings = settings;
    this.fetcher = fetcher;
    this.dispatcher = dispatcher;
    this.retries = retries;
    this.parser = parser;
  }

  /** Whether the ticket may send its request now. If not, this gate has taken it over. */
  boolean passes(Ticket ticket) {
    Url url = ticket.visit().url();
    Robots robots = ticket.robots != null ? ticket.robots : rules.getIfPresent(url.origin());
    ticket.robots = null;
    if (robots == null) {
      RobotsOutage outage = outages.getIfPresent(url.origin());
      if (outage != null && outage.givenUp(System.nanoTime()) && !retries.inOutage(ticket)) {
        Outcome.Failed failed = outage.failure();
        retries.giveUp(ticket, failed.reason(), failed.message(), failed.status());
      } else {
        dispatcher.adjust(ticket, Frontier::hold);
        whileHeld(ticket, () -> load(ticket, Robots.locate(url), Cookies.NONE, 0));
      }
      return false;
    }
    dispatcher.adjust(ticket, (frontier, lane) -> frontier.crawlDelay(lane, robots.crawlDelay()));
    try {
      if (robots.allows(url)) {
        return true;
      }
    } catch (Fault tooCostly) {
      // The turn is not refunded, so the host's delay spaces such work.
      retries.giveUp(ticket, tooCostly.reason(), tooCostly.getMessage(), 0);
      return false;
    }
    dispatcher.adjust(ticket, Frontier::refund);
    String message =
        Robots.locate(url).shown() + " disallows this page; --ignore-robots overrides it";
    retries.giveUp(ticket, Reason.ROBOTS, message, 0);
    return false;
  }

  private void load(Ticket ticket, Url url, Cookies cookies, int redirects) {
    Visit visit = ticket.visit();
    Duration timeout = visit.job().lineage().request().timeout();
    Request request = new Request("GET", Request.GET.headers(), null, null, null, timeout);
    boolean trusted = settings.trusted().test(visit.redirected(url, request, cookies));
    Abort abort = ticket.begin();
    Call call =
        fetcher.start(
            new Fetch(url, request, cookies, trusted, Fetch.Delivery.STREAM_IF_LARGE, false),
            outcome -> whileHeld(ticket, () -> receive(ticket, url, outcome, redirects)));
    abort.with(
        () -> {
          call.cancel();
          resume(ticket, Duration.ZERO);
        });
    if (ticket.dropped()) {
      // The hold may have ended only just now, after the release that should start the next turn.
      dispatcher.release(ticket);
    }
  }

  /** Runs a step of the loading, so that no fault leaves the host held for good. */
  private void whileHeld(Ticket ticket, Runnable step) {
    try {
      step.run();
    } catch (Throwable e) {
      resume(ticket, Duration.ZERO);
      retries.crashed(ticket, Reason.ROBOTS, e);
    }
  }

  private void receive(Ticket ticket, Url url, Outcome outcome, int redirects) {
    if (outcome instanceof Outcome.Redirect redirect && redirects < MAX_REDIRECTS) {
      load(ticket, redirect.target(), redirect.cookies(), redirects + 1);
    } else if (outcome instanceof Outcome.Response response) {
      parser.execute(() -> whileHeld(ticket, () -> read(ticket, url, response.body())));
    } else if (outcome instanceof Outcome.Failed failed && !isAbsent(failed, redirects)) {
      unreachable(ticket, failed);
    } else {
      loaded(ticket, Robots.ALLOW_ALL);
    }
  }

  /** A site has no rules if it says so with a 4xx, or sends Weir where it must not follow. */
  private static boolean isAbsent(Outcome.Failed failed, int redirects) {
    int status = failed.status();
    return (status >= 300 && status < 500 && !failed.retry())
        || (redirects > 0 && failed.reason() == Reason.BLOCKED_ADDRESS);
  }

  private void read(Ticket ticket, Url url, Body body) {
    try (body) {
      loaded(ticket, Robots.read(url, body, settings.userAgent()));
    } catch (BodyException e) {
      // A cancel closes the body, which says nothing about the site.
      if (!ticket.dropped()) {
        unreachable(ticket, e.failure());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void loaded(Ticket ticket, Robots robots) {
    String origin = ticket.visit().url().origin();
    rules.put(origin, robots);
    outages.invalidate(origin);
    ticket.robots = robots;
    ticket.begin();
    dispatcher.adjust(
        ticket,
        (frontier, lane) -> {
          frontier.recover(lane);
          frontier.crawlDelay(lane, robots.crawlDelay());
          frontier.resume(lane, Duration.ZERO);
        });
    dispatcher.again(ticket, Duration.ZERO);
  }

  /** The ticket loses an attempt. A fault of the host as a whole keeps its own reason. */
  private void unreachable(Ticket ticket, Outcome.Failed cause) {
    Url url = ticket.visit().url();
    Outcome.Failed failed =
        switch (cause.reason()) {
          case BLOCKED_ADDRESS, DNS, CONNECT, TLS, TIMEOUT -> cause;
          default ->
              new Outcome.Failed(
                  Reason.ROBOTS,
                  Robots.locate(url).shown()
                      + " cannot be read, so the site counts as closed ("
                      + cause.message()
                      + "); --ignore-robots overrides that",
                  cause.status(),
                  cause.blame(),
                  cause.repeatable(),
                  cause.retryAfter());
        };
    Duration pause = Duration.ZERO;
    if (failed.blame() == Outcome.Blame.SERVER && !retries.inOutage(ticket)) {
      RobotsOutage outage =
          RobotsOutage.after(outages.getIfPresent(url.origin()), failed, System.nanoTime());
      outages.put(url.origin(), outage);
      pause = outage.pause();
    }
    ticket.begin();
    resume(ticket, pause);
    dispatcher.learn(ticket, cause);
    retries.failed(ticket, failed);
  }

  private void resume(Ticket ticket, Duration pause) {
    dispatcher.adjust(ticket, (frontier, lane) -> frontier.resume(lane, pause));
  }
}

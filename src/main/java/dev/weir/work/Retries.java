package dev.weir.work;

import dev.weir.crawl.PageOutput;
import dev.weir.crawl.TaskOutput;
import dev.weir.event.Reason;
import dev.weir.extract.Query;
import dev.weir.fetch.Outcome;
import dev.weir.frontier.Availability;
import dev.weir.job.DamagedTask;
import dev.weir.job.Limits;
import dev.weir.job.Visit;
import dev.weir.url.Url;
import java.time.Duration;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides what follows a failed attempt: another after a jittered back-off, a wait for the end of
 * an outage, or a failure. Never blocks.
 */
final class Retries {
  private static final Logger LOG = LoggerFactory.getLogger(Retries.class);
  private static final long FIRST_MILLIS = 500;
  private static final long LONGEST_MILLIS = 30_000;
  private static final long BETWEEN_WARNINGS = Duration.ofMinutes(1).toNanos();
  private static final int LONGEST_GOOD_PAGE = 500;

  private final int retries;
  private final Duration outageWait;
  private final Dispatcher dispatcher;
  private final Limits limits;
  private final Meters meters;
  private final LongSupplier clock;
  private final Random jitter;
  private final AtomicLong warnAt = new AtomicLong(Long.MIN_VALUE);
  private final CompletableFuture<String> stuck = new CompletableFuture<>();

  Retries(
      WorkSettings settings,
      Dispatcher dispatcher,
      Limits limits,
      Meters meters,
      LongSupplier clock,
      Random jitter) {
    retries = settings.retries();
    outageWait = settings.outageWait();
    this.dispatcher = dispatcher;
    this.limits = limits;
    this.meters = meters;
    this.clock = clock;
    this.jitter = jitter;
  }

  /** Completes with the cause once trouble on Weir's own side has lasted for the outage wait. */
  CompletableFuture<String> stuck() {
    return stuck;
  }

  /** The host has dealt with the ticket's page, which ends any outage. */
  void answered(Ticket ticket, boolean loaded) {
    Visit visit = ticket.visit();
    String origin = visit.url().origin();
    boolean outage =
        dispatcher.availability(
            ticket,
            host -> {
              boolean was = host.inOutage();
              host.answered(origin, () -> loaded ? goodPage(visit) : null, ticket.startedAt());
              return was;
            });
    if (outage) {
      ticket.outbox.nudge(ticket);
    }
  }

  private static @Nullable String goodPage(Visit visit) {
    String url = visit.url().shown();
    boolean harmless = visit.request().method().equals("GET") && !visit.request().hasBody();
    return harmless && url.length() <= LONGEST_GOOD_PAGE ? url : null;
  }

  void failed(Ticket ticket, Outcome.Failed failed) {
    if (ticket.dropped()) {
      dispatcher.release(ticket);
    } else if (failed.blame() == Outcome.Blame.WEIR
        && failed.repeatable()
        && !outageWait.isZero()) {
      awaitOwnTrouble(ticket, failed);
    } else if (isOutage(ticket, failed) && failed.repeatable()) {
      defer(ticket);
    } else if (++ticket.failedAttempts <= retries && failed.retry()) {
      long millis =
          Math.min(LONGEST_MILLIS, FIRST_MILLIS << Math.min(ticket.failedAttempts - 1, 10));
      again(ticket, Duration.ofMillis(millis / 2 + jitter.nextLong(millis)));
    } else if (mayBeOutage(ticket, failed)) {
      ticket.lastFailure = failed;
      dispatcher.last(ticket);
    } else {
      giveUp(ticket, failed);
    }
  }

  /**
   * Prepares a ticket's turn. Returns a page that has loaded before if the turn is to be spent on
   * that: to learn whether the host is up before the ticket fails for good, or as a probe when all
   * that is left in an outage are pages that may be broken anyway.
   */
  @Nullable Url probeInstead(Ticket ticket) {
    Long first = ticket.firstFailure;
    if (first == null && !ticket.visit().deferred()) {
      return null;
    }
    String page =
        dispatcher.availability(
            ticket,
            host -> {
              if (first != null && host.wasOutage(first)) {
                ticket.forgetFailures();
              }
              boolean wanted =
                  ticket.lastFailure != null
                      ? !isCleared(ticket, host)
                      : host.inOutage() && ticket.visit().deferred();
              return wanted
                  ? Objects.requireNonNullElse(host.goodPage(ticket.visit().url().origin()), "")
                  : "";
            });
    return page.isEmpty() ? null : Url.parse(page);
  }

  /** Takes the outcome of {@link #probeInstead}, and gives the ticket another turn. */
  void probed(Ticket ticket, Outcome outcome) {
    Outcome.Failed failed =
        outcome instanceof Outcome.Failed f && f.blame() != Outcome.Blame.PAGE ? f : null;
    if (failed == null) {
      answered(ticket, false);
    } else if (failed.blame() == Outcome.Blame.WEIR) {
      awaitOwnTrouble(ticket, failed);
      return;
    } else {
      long now = clock.getAsLong();
      String origin = ticket.visit().url().origin();
      boolean waits =
          dispatcher.availability(
              ticket,
              host -> {
                host.beginOutage(now);
                return host.failed(origin, false, now, outageWait);
              });
      if (waits) {
        defer(ticket);
        return;
      }
    }
    ticket.outbox.nudge(ticket);
    dispatcher.again(ticket, Duration.ZERO);
  }

  /** Whether the pages of the ticket's host are waiting for the end of an outage. */
  boolean inOutage(Ticket ticket) {
    return dispatcher.availability(ticket, Availability::inOutage);
  }

  private boolean isOutage(Ticket ticket, Outcome.Failed failed) {
    long now = clock.getAsLong();
    Visit visit = ticket.visit();
    boolean newPage = ticket.failedAttempts == 0 && !visit.deferred();
    return dispatcher.availability(
        ticket,
        host -> {
          if (failed.blame() != Outcome.Blame.SERVER) {
            host.noOwnTrouble();
            return false;
          }
          if (ticket.firstFailure == null) {
            ticket.firstFailure = now;
          }
          return host.failed(visit.url().origin(), newPage, now, outageWait);
        });
  }

  /** A host that says "too many requests", or when to come back, is known to be up. */
  private boolean mayBeOutage(Ticket ticket, Outcome.Failed failed) {
    return failed.retry()
        && !outageWait.isZero()
        && failed.status() != 429
        && failed.retryAfter() == null
        && dispatcher.availability(
            ticket,
            host ->
                !isCleared(ticket, host) && host.goodPage(ticket.visit().url().origin()) != null);
  }

  /**
   * Whether the host has answered since the ticket began to fail, so that the fault is the page's.
   */
  private static boolean isCleared(Ticket ticket, Availability host) {
    return ticket.firstFailure != null && host.answeredSince(ticket.firstFailure);
  }

  /** Sends the page to the end of its queue, so that the next probe is another page. */
  private void defer(Ticket ticket) {
    Visit visit = ticket.visit();
    meters.retried();
    dispatcher.release(ticket);
    ticket.outbox.post(
        ticket, new TaskOutput(visit, visit.cookies(), limits).handOn(visit.tried(0, true)));
  }

  private void awaitOwnTrouble(Ticket ticket, Outcome.Failed failed) {
    long now = clock.getAsLong();
    long due = warnAt.get();
    if (now >= due && warnAt.compareAndSet(due, now + BETWEEN_WARNINGS)) {
      LOG.warn("Pages are waiting, because {}", failed.message());
    }
    if (dispatcher.availability(ticket, host -> host.ownTrouble(now)).compareTo(outageWait) >= 0) {
      stuck.complete(failed.message());
    }
    again(ticket, Duration.ZERO);
  }

  private void again(Ticket ticket, Duration wait) {
    meters.retried();
    dispatcher.again(ticket, wait);
    ticket.outbox.nudge(ticket);
  }

  /** Ends the ticket with the failure of its last attempt. */
  void giveUp(Ticket ticket, Outcome.Failed failed) {
    giveUp(ticket, failed.reason(), failed.message() + advice(ticket, failed), failed.status());
  }

  /** A file that is too large to load whole may only need another query. */
  private static String advice(Ticket ticket, Outcome.Failed failed) {
    String rewrite =
        failed.reason() == Reason.TOO_LARGE
            ? Query.of(ticket.visit().link().query()).whyNotStreamed()
            : null;
    return rewrite == null
        ? ""
        : ". If it is XML, it can stream at any size once the query allows: " + rewrite;
  }

  /** Ends the ticket with a failure. */
  void giveUp(Ticket ticket, Reason reason, String message, int status) {
    PageOutput output = new PageOutput(ticket.visit(), limits);
    output.fail(reason, message, status, ticket.failedAttempts);
    dispatcher.release(ticket);
    ticket.outbox.post(ticket, output.end());
  }

  /** Ends the ticket after a fault in Weir itself, as a task that hangs would hold lag for good. */
  void crashed(Ticket ticket, Reason reason, Throwable fault) {
    if (ticket.dropped()) {
      return;
    }
    LOG.error("A page of host {} met a fault in Weir", ticket.stored.queue(), fault);
    ticket.failedAttempts++;
    try {
      giveUp(ticket, reason, "Weir failed on this page: " + fault, 0);
    } catch (Throwable again) {
      dispatcher.release(ticket);
      ticket.outbox.post(ticket, TaskOutput.damaged(DamagedTask.of(ticket.stored, again), limits));
    }
  }
}

package dev.weir.work;

import dev.weir.crawl.PageOutput;
import dev.weir.event.Reason;
import dev.weir.extract.Query;
import dev.weir.fetch.Outcome;
import dev.weir.job.Limits;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides what follows a failed attempt: another after a jittered back-off, or a failure. */
final class Retries {
  private static final Logger LOG = LoggerFactory.getLogger(Retries.class);
  private static final long FIRST_MILLIS = 500;
  private static final long LONGEST_MILLIS = 30_000;

  private final int retries;
  private final Dispatcher dispatcher;
  private final Limits limits;
  private final Meters meters;

  Retries(int retries, Dispatcher dispatcher, Limits limits, Meters meters) {
    this.retries = retries;
    this.dispatcher = dispatcher;
    this.limits = limits;
    this.meters = meters;
  }

  /** Never blocks. */
  void failed(Ticket ticket, Outcome.Failed failed) {
    int attempts = ++ticket.failedAttempts;
    if (failed.retry() && attempts <= retries) {
      long millis = Math.min(LONGEST_MILLIS, FIRST_MILLIS << Math.min(attempts - 1, 10));
      meters.retried();
      ticket.outbox.nudge(ticket);
      dispatcher.again(
          ticket, Duration.ofMillis(millis / 2 + ThreadLocalRandom.current().nextLong(millis)));
    } else {
      giveUp(ticket, failed.reason(), failed.message() + advice(ticket, failed), failed.status());
    }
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

  /** Ends the ticket with a failure. Never blocks. */
  void giveUp(Ticket ticket, Reason reason, String message, int status) {
    PageOutput output = new PageOutput(ticket.visit(), limits);
    output.fail(reason, message, status, ticket.failedAttempts);
    dispatcher.release(ticket);
    ticket.outbox.post(ticket, output.end());
  }

  /** Ends the ticket after a fault in Weir itself, as a task that hangs would hold lag for good. */
  void crashed(Ticket ticket, Reason reason, Throwable fault) {
    if (!ticket.dropped()) {
      LOG.error("A page of host {} met a fault in Weir", ticket.stored.queue(), fault);
      ticket.failedAttempts++;
      giveUp(ticket, reason, "Weir failed on this page: " + fault, 0);
    }
  }
}

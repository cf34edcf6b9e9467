package dev.weir.work;

import dev.weir.crawl.Batch;
import dev.weir.crawl.PageOutput;
import dev.weir.crawl.TaskOutput;
import dev.weir.event.Reason;
import dev.weir.event.Request;
import dev.weir.extract.Paging;
import dev.weir.extract.Query;
import dev.weir.fetch.Call;
import dev.weir.fetch.Fetch;
import dev.weir.fetch.Fetcher;
import dev.weir.fetch.Outcome;
import dev.weir.job.Job;
import dev.weir.job.Limits;
import dev.weir.job.Visit;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes a visit from its turn to a response: robots.txt, the request, and redirects, each of which
 * waits its turn again. It runs on event loops and the stream thread, so it never blocks.
 */
final class Loader implements Consumer<Ticket> {
  private static final int MAX_REDIRECTS = 20;

  private final WorkSettings settings;
  private final Fetcher fetcher;
  private final Dispatcher dispatcher;
  private final Retries retries;
  private final Extraction extraction;
  private final Limits limits;
  private final Meters meters;
  private final @Nullable RobotsGate robots;

  Loader(
      WorkSettings settings,
      Fetcher fetcher,
      Dispatcher dispatcher,
      Retries retries,
      Extraction extraction,
      Limits limits,
      Meters meters) {
    this.settings = settings;
    this.fetcher = fetcher;
    this.dispatcher = dispatcher;
    this.retries = retries;
    this.extraction = extraction;
    this.limits = limits;
    this.meters = meters;
    robots =
        settings.obeyRobots()
            ? new RobotsGate(settings, fetcher, dispatcher, retries, extraction::execute)
            : null;
  }

  @Override
  public void accept(Ticket ticket) {
    try {
      if (ticket.dropped()) {
        dispatcher.release(ticket);
      } else if (robots == null || ticket.visit().url().isFile() || robots.passes(ticket)) {
        request(ticket);
      }
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
      retries.crashed(ticket, Reason.BAD_RESPONSE, e);
    }
  }

  private void request(Ticket ticket) {
    Visit visit = ticket.visit();
    boolean streams = visit.job().shape() != Job.Shape.SINGLE && query(visit).streams();
    Fetch fetch =
        new Fetch(
            visit.url(),
            withHeaders(visit),
            visit.cookies(),
            settings.trusted().test(visit),
            streams ? Fetch.Delivery.STREAM_IF_LARGE : Fetch.Delivery.WHOLE,
            visit.pagedBy(Paging.Kind.LINK));
    long start = System.nanoTime();
    Abort abort = ticket.begin();
    Call call =
        fetcher.start(
            fetch,
            dispatcher.connecting(ticket),
            outcome -> {
              meters.fetched(System.nanoTime() - start);
              try {
                receive(ticket, outcome);
              } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
                retries.crashed(ticket, Reason.BAD_RESPONSE, e);
              }
            });
    abort.with(call::cancel);
  }

  /** Headers go to one origin only, whether they come from the command line, event or recipe. */
  private Request withHeaders(Visit visit) {
    Job.Lineage lineage = visit.job().lineage();
    Request own = visit.request();
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    if (visit.url().origin().equals(lineage.origin())) {
      headers.putAll(lineage.ownOrigin() ? settings.headers() : Map.of());
      headers.putAll(lineage.request().headers());
      headers.putAll(own.headers());
      if (!own.hasBody()) {
        headers.remove("Content-Type");
      }
    }
    Duration timeout = own.timeout() != null ? own.timeout() : lineage.request().timeout();
    return new Request(own.method(), headers, own.body(), own.json(), own.form(), timeout);
  }

  private void receive(Ticket ticket, Outcome outcome) {
    dispatcher.learn(ticket, outcome);
    if (outcome instanceof Outcome.Response response) {
      extraction.submit(ticket, response);
    } else if (outcome instanceof Outcome.Redirect redirect) {
      redirect(ticket, redirect);
    } else if (outcome instanceof Outcome.Failed failed) {
      retries.failed(ticket, failed);
    } else {
      end(ticket, new PageOutput(ticket.visit(), limits).end());
    }
  }

  private void redirect(Ticket ticket, Outcome.Redirect redirect) {
    Visit visit = ticket.visit();
    if (visit.redirects() >= MAX_REDIRECTS) {
      ticket.failedAttempts++;
      String message = "the page was redirected more than the limit of " + MAX_REDIRECTS + " times";
      retries.giveUp(ticket, Reason.TOO_MANY_REDIRECTS, message, redirect.status());
      return;
    }
    Request asked = redirect.request();
    // What was sent holds --header, which must not be stored.
    Request request = asked.withHeaders(visit.request().headers());
    Visit next = visit.redirected(redirect.target(), request, redirect.cookies());
    Paging paging = visit.link().paging();
    boolean byLink = visit.pagedBy(Paging.Kind.LINK);
    if (byLink && paging != null && !paging.host().equals(next.queue())) {
      end(ticket, new PageOutput(visit, limits).end());
    } else if (byLink || (visit.slot() == null && query(visit).pagesByLink())) {
      end(ticket, new TaskOutput(visit, visit.cookies(), limits).moved(next));
    } else if (!next.queue().equals(visit.queue())) {
      end(ticket, new TaskOutput(visit, visit.cookies(), limits).handOn(next));
    } else {
      ticket.goOnAs(next);
      dispatcher.again(ticket, Duration.ZERO);
    }
  }

  private void end(Ticket ticket, Batch batch) {
    dispatcher.release(ticket);
    ticket.outbox.post(ticket, batch);
  }

  private static Query query(Visit visit) {
    return Query.of(visit.link().query());
  }
}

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
import dev.weir.frontier.Frontier;
import dev.weir.job.Job;
import dev.weir.job.Limits;
import dev.weir.job.Visit;
import dev.weir.url.Url;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes a visit from its turn to a response: robots.txt, the request, and redirects, each of which
 * waits its turn again. It runs on event loops and the stream thread, so it never blocks.
 */
final class Loader implements Consumer<Ticket> {
  private static final int MAX_REDIRECTS = 20;

  private final WorkSettings settings;
  private final Transport transport;
  private final Dispatcher dispatcher;
  private final Retries retries;
  private final BiConsumer<Ticket, Outcome.Response> extraction;
  private final Limits limits;
  private final Meters meters;
  private final @Nullable RobotsGate robots;

  /** Makes one request, as {@link Fetcher#start(Fetch, Runnable, Consumer)} does. */
  interface Transport {
    Call start(Fetch fetch, Runnable onSent, Consumer<Outcome> consumer);
  }

  /** With no {@code robots}, robots.txt is ignored. */
  Loader(
      WorkSettings settings,
      Transport transport,
      Dispatcher dispatcher,
      Retries retries,
      @Nullable RobotsGate robots,
      BiConsumer<Ticket, Outcome.Response> extraction,
      Limits limits,
      Meters meters) {
    this.settings = settings;
    this.transport = transport;
    this.dispatcher = dispatcher;
    this.retries = retries;
    this.robots = robots;
    this.extraction = extraction;
    this.limits = limits;
    this.meters = meters;
  }

  @Override
  public void accept(Ticket ticket) {
    try {
      Url goodPage = retries.probeInstead(ticket);
      if (ticket.dropped()) {
        dispatcher.release(ticket);
      } else if (goodPage != null) {
        probe(ticket, goodPage);
      } else if (ticket.lastFailure != null) {
        dispatcher.adjust(ticket, Frontier::refund);
        retries.giveUp(ticket, ticket.lastFailure);
      } else if (robots == null || ticket.visit().url().isFile() || robots.passes(ticket)) {
        request(ticket);
      }
    } catch (Throwable e) {
      retries.crashed(ticket, Reason.BAD_RESPONSE, e);
    }
  }

  /**
   * Asks for a page of the same origin that has loaded before, only to see whether it still does.
   */
  private void probe(Ticket ticket, Url goodPage) {
    Visit own = ticket.visit();
    Request get = new Request("GET", own.request().headers(), null, null, null, null);
    Visit visit = own.redirected(goodPage, get, own.cookies());
    send(
        ticket,
        visit,
        Fetch.Delivery.STREAM_IF_LARGE,
        true,
        outcome -> {
          if (outcome instanceof Outcome.Response response) {
            response.body().close();
          }
          retries.probed(ticket, outcome);
        });
  }

  private void request(Ticket ticket) {
    Visit visit = ticket.visit();
    boolean streams = visit.job().shape() != Job.Shape.SINGLE && query(visit).streams();
    Fetch.Delivery delivery = streams ? Fetch.Delivery.STREAM_IF_LARGE : Fetch.Delivery.WHOLE;
    send(
        ticket,
        visit,
        delivery,
        visit.pagedBy(Paging.Kind.LINK),
        outcome -> receive(ticket, outcome));
  }

  private void send(
      Ticket ticket,
      Visit visit,
      Fetch.Delivery delivery,
      boolean documentsOnly,
      Consumer<Outcome> receiver) {
    Fetch fetch =
        new Fetch(
            visit.url(),
            withHeaders(visit),
            visit.cookies(),
            settings.trusted().test(visit),
            delivery,
            documentsOnly);
    long start = System.nanoTime();
    Abort abort = ticket.begin();
    Call call =
        transport.start(
            fetch,
            dispatcher.connecting(ticket),
            outcome -> {
              try {
                meters.fetched(System.nanoTime() - start);
                dispatcher.learn(ticket, outcome);
                receiver.accept(outcome);
              } catch (Throwable e) {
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
    if (isAnswer(ticket.visit(), outcome)) {
      retries.answered(ticket, outcome instanceof Outcome.Response);
    }
    if (outcome instanceof Outcome.Response response) {
      extraction.accept(ticket, response);
    } else if (outcome instanceof Outcome.Redirect redirect) {
      redirect(ticket, redirect);
    } else if (outcome instanceof Outcome.Failed failed) {
      retries.failed(ticket, failed);
    } else {
      end(ticket, new PageOutput(ticket.visit(), limits).end());
    }
  }

  /**
   * A front server may go on redirecting to its own host while all the pages behind it are down.
   */
  private static boolean isAnswer(Visit visit, Outcome outcome) {
    if (outcome instanceof Outcome.Redirect redirect) {
      return !redirect.target().host().equals(visit.queue());
    }
    return !visit.url().isFile()
        && (!(outcome instanceof Outcome.Failed failed)
            || (failed.blame() == Outcome.Blame.PAGE && failed.status() != 0));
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

package dev.weir.work;

import dev.weir.crawl.PageOutput;
import dev.weir.event.Fault;
import dev.weir.event.Reason;
import dev.weir.event.Result;
import dev.weir.event.Units;
import dev.weir.extract.Extractor;
import dev.weir.extract.Page;
import dev.weir.extract.Paging;
import dev.weir.fetch.Body;
import dev.weir.fetch.BodyException;
import dev.weir.fetch.Outcome;
import dev.weir.job.Job;
import dev.weir.job.Limits;
import dev.weir.job.Visit;
import java.io.IOException;
import java.time.Instant;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The extraction processor: one bounded pool that runs each response's query, so that one busy host
 * can use every core and no page can stall a transaction. Bodies that are still arriving get a pool
 * of their own, as they wait for the network.
 */
final class Extraction implements AutoCloseable {
  private static final int STREAMS = 16;
  private static final long HEAP = Runtime.getRuntime().maxMemory();

  /** All that one whole page gives is held in memory and sent in one transaction. */
  private static final long PAGE_OUTPUT = Math.min(HEAP / 6, 256L * 1024 * 1024);

  private final Extractor extractor;
  private final Dispatcher dispatcher;
  private final Retries retries;
  private final Suspects suspects;
  private final Limits limits;
  private final Meters meters;
  private final ExecutorService pages;
  private final ExecutorService streams;
  private final ExecutorService shortJobs;
  private final Semaphore largePages = new Semaphore(2);
  private final AtomicInteger queued = new AtomicInteger();
  private final int mostQueued;

  Extraction(
      WorkSettings settings,
      Dispatcher dispatcher,
      Retries retries,
      Suspects suspects,
      Limits limits,
      Meters meters,
      Threads threads) {
    this.extractor = new Extractor(settings.extractTimeout());
    this.dispatcher = dispatcher;
    this.retries = retries;
    this.suspects = suspects;
    this.limits = limits;
    this.meters = meters;
    long fit = HEAP / 8 / settings.maxBody();
    int cores = Runtime.getRuntime().availableProcessors();
    streams = threads.pool("stream", STREAMS);
    shortJobs = threads.pool("robots", 4);
    pages = threads.pool("extract", (int) Math.max(2, Math.min(Math.min(cores, fit), 128)));
    mostQueued = Math.max(8 * cores, settings.politeness().concurrency() / 4);
  }

  /** False while so many pages wait here that no more should be requested. */
  boolean hasRoom() {
    return queued.get() < mostQueued;
  }

  /** Runs a short job that may wait for a body, such as reading a robots.txt, behind no stream. */
  void execute(Runnable job) {
    shortJobs.execute(job);
  }

  /** Takes over a ticket and its response. A body that is still arriving keeps its slot. */
  void submit(Ticket ticket, Outcome.Response response) {
    String fetchedAt = Result.time(Instant.now());
    ticket.begin().with(response.body()::close);
    if (!response.body().complete()) {
      streams.execute(() -> process(ticket, response, fetchedAt));
      return;
    }
    queued.incrementAndGet();
    // Before the worker has the ticket, as it may give it another turn.
    dispatcher.release(ticket);
    pages.execute(
        () -> {
          if (queued.getAndDecrement() >= mostQueued) {
            dispatcher.pump();
          }
          process(ticket, response, fetchedAt);
        });
  }

  @Override
  public void close() {
    pages.shutdownNow();
    streams.shutdownNow();
    shortJobs.shutdownNow();
  }

  private void process(Ticket ticket, Outcome.Response response, String fetchedAt) {
    Visit visit = ticket.visit();
    Page page = new Page(visit.link(), visit.url(), response.contentType());
    boolean arriving = !response.body().complete();
    try (Body body = response.body()) {
      PageOutput output =
          new PageOutput(visit, limits, response.cookies(), response.status(), fetchedAt);
      boolean single = visit.job().shape() == Job.Shape.SINGLE;
      if (ticket.dropped()) {
        return;
      } else if (!single && extractor.canStream(page, body.head())) {
        new StreamedFile(ticket, response, output, suspects).read(extractor, page);
      } else if (visit.cursor() != null) {
        throw StreamedFile.changed();
      } else if (!visit.pagedBy(Paging.Kind.LINK) || Extractor.isDocument(page, body.head())) {
        whole(ticket, page, body, output, arriving);
      }
      if (arriving) {
        dispatcher.release(ticket);
      }
      ticket.outbox.put(ticket, output.end(), null);
    } catch (BodyException e) {
      if (arriving) {
        dispatcher.learn(ticket, e.failure());
      }
      retries.failed(ticket, e.failure());
    } catch (Fault fault) {
      ticket.failedAttempts++;
      retries.giveUp(ticket, fault.reason(), fault.getMessage(), response.status());
    } catch (CancellationException e) {
      dispatcher.release(ticket);
    } catch (Throwable e) {
      retries.crashed(ticket, Reason.EXTRACT_ERROR, e);
    }
  }

  private void whole(Ticket ticket, Page page, Body body, PageOutput output, boolean arriving)
      throws IOException {
    if (arriving) {
      largePages.acquireUninterruptibly();
    }
    try (Suspects.Watch watch = suspects.watch(ticket.stored, Suspects.PAGE_TRIES)) {
      // Loading a body can exhaust the heap too, but one that is still arriving mostly waits.
      if (!arriving) {
        watch.running();
      }
      byte[] bytes = body.bytes();
      watch.running();
      long start = System.nanoTime();
      extractor.run(
          page,
          bytes,
          found -> {
            output.accept(found);
            if (output.bytes() > PAGE_OUTPUT) {
              throw tooMuchOutput();
            }
          });
      meters.extracted(page, bytes, System.nanoTime() - start);
    } finally {
      if (arriving) {
        largePages.release();
      }
    }
  }

  private static Fault tooMuchOutput() {
    return new Fault(
        Reason.TOO_LARGE,
        "the results of this one page take more than "
            + Units.showSize(PAGE_OUTPUT)
            + "; select or keep less, or give Java a larger heap");
  }
}

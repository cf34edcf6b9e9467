package dev.weir.page.read;

import dev.weir.document.HtmlReader;
import dev.weir.document.text.PageFormat;
import dev.weir.document.zip.Archive;
import dev.weir.event.Fault;
import dev.weir.event.Reason;
import dev.weir.event.answer.Result;
import dev.weir.fetch.FetchException;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.FetchFailures;
import dev.weir.fetch.body.PageBytes;
import dev.weir.fetch.body.ResponseBody;
import dev.weir.fetch.http.Response;
import dev.weir.limit.HeavyTurn;
import dev.weir.page.browser.Rendering;
import dev.weir.page.cache.DiskStore;
import dev.weir.page.call.Redactor;
import dev.weir.page.call.Redirects;
import dev.weir.page.runtime.CrashGuard;
import dev.weir.page.runtime.WorkContext;
import dev.weir.page.runtime.WorkSettings;
import dev.weir.page.site.Site;
import dev.weir.recipe.extract.Extractor;
import dev.weir.recipe.extract.Found;
import dev.weir.recipe.link.LinkFilter;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.value.Page;
import dev.weir.recipe.value.Paging;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.PageTask;
import dev.weir.stage.job.outgoing.TaskRecords;
import dev.weir.url.Url;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Runs each response's query on one bounded pool, so that one busy host can use every core and no
 * page can stall a transaction. Bodies that are still arriving get a pool of their own, as they
 * mostly wait for the network.
 */
public final class Extraction implements PageReader, AutoCloseable {
  private static final int STREAMS = 16;
  private static final int LARGEST_REFUSAL = 64 * 1024;

  private final Extractor usual;
  private final CrashGuard crashGuard;
  private final WorkContext work;
  private final ExecutorService pages;
  private final ExecutorService streams;
  private final WholePages wholePages;
  private final Path scratch;
  private final AtomicInteger queued = new AtomicInteger();
  private final int mostQueued;
  private final @Nullable FileFolder files;

  public Extraction(WorkContext work, CrashGuard crashGuard) {
    this.work = work;
    WorkSettings settings = work.settings();
    this.usual = new Extractor(settings.extractTimeout(), HtmlReader::read);
    this.crashGuard = crashGuard;
    this.files =
        settings.files() == null ? null : new FileFolder(settings.files(), settings.maxFile());
    scratch = settings.folder().resolve("unpacking");
    ScratchCopies.clear(scratch);
    wholePages = new WholePages(work, crashGuard, STREAMS);
    int cores = Runtime.getRuntime().availableProcessors();
    pages = work.threads().pool("extract", Math.max(2, Math.min(cores, HeavyTurn.threads())));
    streams = work.threads().pool("large-file", STREAMS);
    mostQueued = Math.max(8 * cores, settings.politeness().concurrency() / 4);
  }

  /** False while so many pages wait here that no more should be requested. */
  public boolean hasRoom() {
    return queued.get() < mostQueued;
  }

  @Override
  public CompletableFuture<TaskRecords> read(LoadedPage page) {
    return read(page, null);
  }

  /** The same for a page that may have been through the browser, and then has a closed response. */
  public CompletableFuture<TaskRecords> read(LoadedPage page, @Nullable Rendering rendering) {
    Instant cached = page.fetched().cached().unaskedSince();
    String fetchedAt = Result.time(cached != null ? cached : Instant.now());
    if (rendering == null && !page.response().body().complete()) {
      return CompletableFuture.supplyAsync(() -> extract(page, fetchedAt), streams);
    }
    queued.incrementAndGet();
    return CompletableFuture.supplyAsync(
        () -> {
          if (queued.getAndDecrement() >= mostQueued) {
            work.dispatcher().startReady();
          }
          return HeavyTurn.onPage(
              () ->
                  rendering == null
                      ? extract(page, fetchedAt)
                      : extract(page, rendering, fetchedAt));
        },
        pages);
  }

  @Override
  public void close() {
    pages.shutdownNow();
    streams.shutdownNow();
  }

  private TaskRecords extract(LoadedPage load, String fetchedAt) {
    PageTask task = load.task();
    Response response = load.response();
    if (PageRedirects.isExcepted(task)) {
      response.close();
      return PageRedirects.excepted(task, load.secrets().redactor(), work.limits());
    }
    Url baseUrl = work.settings().baseUrl();
    Url url = task.url().isFile() && baseUrl != null ? baseUrl : task.url();
    Site site = load.site();
    Extractor extractor = extractor(site);
    Page page =
        load.secrets()
            .whole(
                new Page(
                    task.link(),
                    url,
                    site.typeOf(response.contentType()),
                    response.status(),
                    load.fetched().cached().replayed()
                        ? name -> DiskStore.header(response, name)
                        : response.headers()::getAll,
                    null,
                    null));
    PageOutput output =
        new PageOutput(task, work.limits(), task.cookies(), response.status(), fetchedAt);
    FieldsForCache fields = new FieldsForCache(load, extractor, page, output);
    Url refresh = null;
    boolean skipped = false;
    try (ResponseBody body = response.body()) {
      FetchFailure error = response.failure();
      load.fetched().copyBody();
      if (load.isCancelled()) {
        throw new CancellationException();
      } else if (error != null) {
        checkRefusal(extractor, page, body);
        throw new FetchException(error);
      } else if (files != null && load.query().savesPage()) {
        try (FileFolder.Download download = files.download(response)) {
          refresh =
              wholePages.read(
                  load,
                  extractor,
                  page.savedAs(download::keep),
                  !body.complete(),
                  () -> toQuery(page, download),
                  output);
        }
      } else if (load.query().entry() != null) {
        readEntry(load, extractor, page, output);
      } else if (task.pagedBy(Paging.Kind.LINK) && !Extractor.isDocument(page, body.head())) {
        skipped = true;
      } else {
        refresh = read(load, extractor, page, body, output);
      }
      if (refresh != null) {
        Redirects.checkLimit(task.redirects(), response);
      }
    } catch (Fault fault) {
      return failed(load, fault);
    } catch (IOException e) {
      throw new CompletionException(e);
    }
    if (!output.hasFailed()) {
      fields.tellCache();
      load.accept(refresh != null);
    }
    if (skipped) {
      return output.skip("is no document");
    }
    load.awaitRoom();
    return refresh == null
        ? output.end()
        : PageRedirects.leave(
            task, load.secrets().redacted(task.refreshed(refresh, task.cookies())), work.limits());
  }

  private TaskRecords extract(LoadedPage load, Rendering rendering, String fetchedAt) {
    PageTask task = load.task();
    Page page = load.secrets().whole(rendering.page());
    Redactor redactor = load.secrets().redactor();
    PageTask moved =
        load.secrets().redacted(task.refreshed(page.finalUrl(), redactor.of(rendering.cookies())));
    if (PageRedirects.isByScript(task, moved, load.render())
        || (load.render().actions().isEmpty()
            && !moved.url().equals(task.url())
            && LinkFilter.excepts(task.link(), moved.url()))) {
      Redirects.checkLimit(task.redirects(), load.response());
      load.accept(false);
      return PageRedirects.leave(task, moved, work.limits());
    }
    boolean stayed = task.url().isFile() || moved.url().equals(task.url().withoutCredentials());
    PageOutput output =
        new PageOutput(
            stayed ? task : moved, work.limits(), moved.cookies(), page.status(), fetchedAt);
    if (rendering.doubt() != null) {
      output.accept(new Found.Doubt(Reason.RENDER_ERROR, redactor.of(rendering.doubt())));
    }
    rendering.skipped().forEach(work.meters()::actionSkipped);
    Extractor extractor = extractor(load.site());
    FieldsForCache fields = new FieldsForCache(load, extractor, page, output);
    try {
      wholePages.read(load, extractor, page, false, rendering::dom, output);
    } catch (Fault fault) {
      return failed(load, fault);
    } catch (IOException e) {
      throw new CompletionException(e);
    }
    if (!output.hasFailed()) {
      fields.tellCache();
      load.accept(false);
    }
    load.awaitRoom();
    return output.end();
  }

  public Extractor extractor(Site site) {
    return usual.blockedIf(site.blockedIf());
  }

  private TaskRecords failed(LoadedPage load, Fault fault) {
    Response response = load.response();
    if (fault.reason() == Reason.CHALLENGE) {
      throw new CompletionException(new FetchException(response.challenge(fault.getMessage())));
    }
    String message = load.secrets().redactor().of(fault.getMessage());
    return new PageOutput(load.task(), work.limits())
        .endWith(fault.reason(), message, response.status(), load.task().attempts() + 1);
  }

  /** Throws a {@code challenge} {@link Fault} if an error page is one. */
  private static void checkRefusal(Extractor extractor, Page page, ResponseBody body) {
    try {
      extractor.checkRefusal(page, body.bytes());
    } catch (IOException tooLongToKeep) {
      // Its status alone then says what went wrong.
    }
  }

  /** Returns where the page sends a browser on to, if it is only a redirect. */
  private @Nullable Url read(
      LoadedPage load, Extractor extractor, Page page, PageBytes body, PageOutput output)
      throws IOException {
    PageTask task = load.task();
    PageFormat format =
        task.job().shape() == Job.Shape.SINGLE ? null : Extractor.streamedAs(page, body.head());
    if (format != null) {
      try (ScratchCopies copies = new ScratchCopies(scratch)) {
        new StreamedFile(load, body, output, crashGuard).read(extractor, page, format, copies);
      }
      return null;
    } else if (task.checkpoint() != null) {
      throw StreamedFile.changed();
    }
    return wholePages.read(load, extractor, page, !body.complete(), body::bytes, output);
  }

  private void readEntry(LoadedPage load, Extractor extractor, Page page, PageOutput output)
      throws IOException {
    ResponseBody body = load.response().body();
    byte[] head = body.head();
    if (!PageFormat.isZip(head)) {
      checkRefusal(extractor, page, body);
      throw new Fault(
          Reason.BAD_DOCUMENT, "the page is not a ZIP file; it is " + PageFormat.describe(head));
    }
    try (ScratchCopies copies = new ScratchCopies(scratch);
        ArchiveEntry entry =
            new ArchiveEntry(
                Archive.of(copies.copy(body.stream())),
                Objects.requireNonNull(load.query().entry()),
                work.settings().maxBody())) {
      read(load, extractor, page.typed(load.site().typeOf(null)), entry, output);
    }
  }

  /**
   * What the query gets of a saved file: all of it if it may be a refusal or a redirect, or if the
   * query reads it; else only its start.
   */
  private byte[] toQuery(Page page, FileFolder.Download download) throws IOException {
    long maxBody = work.settings().maxBody();
    byte[] head = download.start(PageFormat.HEAD);
    boolean read = Query.of(page.link().query()).readsBody() && Extractor.isDocument(page, head);
    if (read && download.size() > maxBody) {
      throw new FetchException(FetchFailures.tooLarge(maxBody));
    }
    boolean mayBeNoFile =
        download.size() <= LARGEST_REFUSAL
            || (download.size() <= maxBody && PageFormat.isSurelyHtml(page.contentType(), head));
    if (!read && !mayBeNoFile) {
      return head;
    }
    HeavyTurn.before(download.size());
    return download.start((int) download.size());
  }
}

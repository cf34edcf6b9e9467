package dev.weir.page.render;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.weir.event.Fault;
import dev.weir.event.Flag;
import dev.weir.event.Reason;
import dev.weir.fetch.FetchException;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.http.Cookies;
import dev.weir.fetch.http.Response;
import dev.weir.page.browser.Browser;
import dev.weir.page.browser.Rendering;
import dev.weir.page.browser.devtools.BrowserHtml;
import dev.weir.page.browser.devtools.Network.Reply;
import dev.weir.page.browser.devtools.RenderException;
import dev.weir.page.browser.traffic.Visit;
import dev.weir.page.call.PermanentFailure;
import dev.weir.page.call.Session;
import dev.weir.page.call.SessionLapse;
import dev.weir.page.call.Turns;
import dev.weir.page.chain.OriginHeaders;
import dev.weir.page.read.Extraction;
import dev.weir.page.read.LoadedPage;
import dev.weir.page.read.PageReader;
import dev.weir.page.runtime.WorkContext;
import dev.weir.page.site.Login;
import dev.weir.page.site.Site;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.query.Render;
import dev.weir.stage.job.PageTask;
import dev.weir.stage.job.outgoing.TaskRecords;
import dev.weir.url.Url;
import io.netty.handler.codec.http.HttpHeaders;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes the pages that need a browser through it, between their response and their query. A page's
 * document loads as that of any other page does, so the browser sees only those that have arrived.
 */
public final class Renderer implements PageReader, AutoCloseable {
  /** For each page in the browser, this many may be loading, waiting or in it. */
  private static final int AHEAD = 3;

  /** How often the browser may die under a page before that counts against the page. */
  private static final int MOST_BROWSERS = 3;

  /** The browser cannot read files, so a saved page is shown as if it were from there. */
  static final Url SAVED = Objects.requireNonNull(Url.parse("http://file.invalid/"));

  private final WorkContext work;
  private final Extraction extraction;
  private final Browser usual;
  private final Browser withImages;
  private final RenderLine line;
  private final ExecutorService tabs;
  private final ExecutorService bodies;

  /** The other pages go straight to {@code extraction}. */
  public Renderer(WorkContext work, Extraction extraction, ScheduledExecutorService timer) {
    this.work = work;
    this.extraction = extraction;
    int pages = work.settings().browser().pages();
    usual =
        new Browser(
            work.settings().browser(),
            false,
            work.settings().maxBody(),
            timer,
            work.meters()::browserRestarted);
    withImages =
        new Browser(
            work.settings().browser(),
            true,
            work.settings().maxBody(),
            timer,
            work.meters()::browserRestarted);
    tabs = work.threads().pool("render", pages);
    bodies = work.threads().pool("render-body", AHEAD * pages + 1);
    line = new RenderLine(AHEAD * pages, bodies);
  }

  public int pagesOpen() {
    return usual.pagesOpen() + withImages.pagesOpen();
  }

  @Override
  public CompletableFuture<TaskRecords> inTurn(
      PageTask task, Turns turns, Function<PageReader, CompletableFuture<TaskRecords>> attempt) {
    if (!Query.of(task.link().query()).render(work.settings().site(task.queue()).render()).on()) {
      return attempt.apply(this);
    }
    work.dispatcher().scheduler().rendering(turns.host(), 1);
    CompletableFuture<Void> turn = turns.idle();
    RenderLine.Place place = line.join(task.queue(), task.job().options().priority(), turn);
    return turn.thenCompose(now -> attempt.apply(page -> read(page, place::leave)))
        .whenComplete(
            (records, thrown) -> {
              work.dispatcher().scheduler().rendering(turns.host(), -1);
              place.leave();
            });
  }

  @Override
  public CompletableFuture<TaskRecords> read(LoadedPage page) {
    return read(page, () -> {});
  }

  private CompletableFuture<TaskRecords> read(LoadedPage page, Runnable leaveLine) {
    if (!page.render().on() || page.response().failure() != null) {
      return extraction.read(page);
    }
    return completedFuture(page)
        .thenComposeAsync(
            arrived -> {
              Reply document = document(arrived);
              if (document == null) {
                leaveLine.run();
                return extraction.read(page);
              }
              return CompletableFuture.supplyAsync(() -> renderInSession(page, document), tabs)
                  .thenCompose(rendering -> extraction.read(page, rendering));
            },
            bodies);
  }

  @Override
  public CompletableFuture<Rendering> renderLogin(LoadedPage step) {
    return CompletableFuture.supplyAsync(
        () -> {
          try (Response response = step.response()) {
            Reply document = document(step);
            if (document == null) {
              throw failure(RenderException.permanent("the page is not HTML"), response);
            }
            return render(step, document, new SessionWatch(step));
          }
        },
        tabs);
  }

  /** Reads and closes a response that is HTML. Any other gives null, and stays as it was. */
  private static @Nullable Reply document(LoadedPage page) {
    Response response = page.response();
    String type = page.query().typeOf(page.site().typeOf(response.contentType()));
    try {
      byte[] head = response.body().head();
      if (!BrowserHtml.isHtml(type, head)) {
        return null;
      }
      try (response) {
        page.fetched().copyBody();
        HttpHeaders headers = response.headers().copy().remove("Content-Disposition");
        return BrowserHtml.of(Reply.of(response.status(), headers, response.body().bytes()), type);
      }
    } catch (IOException e) {
      throw new CompletionException(e);
    }
  }

  private Rendering renderInSession(LoadedPage page, Reply document) {
    Login login = page.site().login();
    SessionWatch watch = new SessionWatch(page);
    if (login != null && login.renders() && work.settings().offline()) {
      throw new PermanentFailure(
          Reason.NOT_CACHED,
          "the page needs what its login stores in the browser, which no cache holds; load it without "
              + Flag.OFFLINE);
    } else if (watch.isTooLate()) {
      throw new SessionLapse();
    }
    Rendering rendering;
    try {
      rendering = render(page, document, watch);
    } catch (CompletionException failure) {
      watch.afterFailure();
      throw failure;
    }
    watch.check(rendering, extraction.extractor(page.site()));
    // The cookies of a session do not travel with the job, even those that scripts may read.
    return login != null && login.renders() ? rendering.with(page.task().cookies()) : rendering;
  }

  private Rendering render(LoadedPage page, Reply document, SessionWatch watch) {
    Response response = page.response();
    for (int browsers = 1; ; browsers++) {
      if (page.isCancelled()) {
        throw new CancellationException();
      }
      long start = System.nanoTime();
      try {
        return (page.render().load().contains(Render.Extra.IMAGES) ? withImages : usual)
            .render(visit(page, document, watch));
      } catch (Fault fault) {
        throw failure(
            new RenderException(fault.reason(), 0, RenderException.Remedy.NONE, fault.getMessage()),
            response);
      } catch (RenderException e) {
        if (e.remedy() != RenderException.Remedy.NEW_BROWSER
            || browsers == MOST_BROWSERS
            || !response.request().request().isRepeatable()) {
          throw failure(e, response);
        }
      } finally {
        work.meters().rendered(System.nanoTime() - start);
      }
    }
  }

  private Visit visit(LoadedPage page, Reply document, SessionWatch watch) {
    Response response = page.response();
    PageTask task = page.task();
    Site site = page.site();
    Url url =
        response.url().isFile()
            ? Objects.requireNonNullElse(work.settings().baseUrl(), SAVED)
            : response.url();
    Map<String, String> headers =
        OriginHeaders.ofUser(work.settings(), site, task.job().lineage(), task.request());
    Duration timeout =
        Stream.of(
                task.request().timeout(), task.job().lineage().request().timeout(), site.timeout())
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(work.settings().browser().timeout());
    Session session = site.withholdsFrom(url) ? null : Session.at(site, page.fetched().session());
    List<Cookies.Item> cookies = new ArrayList<>(task.cookies().items());
    cookies.addAll(session == null ? List.of() : session.cookiesForScripts());
    return new Visit(
        task.link(),
        url,
        document,
        page.render(),
        Cookies.of(cookies),
        session == null ? null : session.tokens().app().storage(),
        session != null && !session.isOpen(),
        headers.getOrDefault("User-Agent", site.userAgent()),
        timeout,
        new Resources(page, url, watch, work.settings(), bodies),
        extraction.extractor(site),
        site.hasCredentials() || OriginHeaders.hasSecrets(headers),
        page::isCancelled);
  }

  private static CompletionException failure(RenderException cause, Response document) {
    return new CompletionException(
        new FetchException(
            new FetchFailure(
                cause.reason(),
                cause.getMessage(),
                cause.status() != 0 ? cause.status() : document.status(),
                cause.remedy() == RenderException.Remedy.NONE
                    ? FetchFailure.Blame.PAGE
                    : FetchFailure.Blame.BROWSER,
                document.request().request().isRepeatable(),
                null)));
  }

  @Override
  public void close() {
    usual.close();
    withImages.close();
    tabs.shutdownNow();
    bodies.shutdownNow();
  }
}

package dev.weir.recipe.extract;

import dev.weir.document.DomReader;
import dev.weir.document.HtmlParser;
import dev.weir.document.HtmlReader;
import dev.weir.document.Match;
import dev.weir.document.PageBody;
import dev.weir.document.text.PageFormat;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.event.Request;
import dev.weir.limit.Deadline;
import dev.weir.limit.HeapShare;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.select.PageContext;
import dev.weir.recipe.select.Selection;
import dev.weir.recipe.value.Link;
import dev.weir.recipe.value.LinkResolver;
import dev.weir.recipe.value.Page;
import dev.weir.url.Refresh;
import dev.weir.url.Url;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/**
 * Runs queries on pages, on the caller's thread. Thread-safe. A page that gives no answer is a
 * {@link Fault}: {@code bad_document}, {@code challenge}, {@code extract_error} or {@code
 * too_large}. Bytes must come unpacked.
 */
public final class Extractor {
  private final Duration deadline;
  private final HtmlParser parser;
  private final @Nullable Query blockedIf;

  /** The deadline is per page, or per item of a stream. Time spent waiting does not count. */
  public Extractor(Duration deadline, HtmlParser parser) {
    this(deadline, parser, null);
  }

  private Extractor(Duration deadline, HtmlParser parser, @Nullable Query blockedIf) {
    this.deadline = deadline;
    this.parser = parser;
    this.blockedIf = blockedIf;
  }

  /** An extractor that also holds each page to a site's test, beside the query's own. */
  public Extractor blockedIf(@Nullable Query test) {
    return test == null ? this : new Extractor(deadline, parser, test);
  }

  /** Loads the parsers and Saxon. Worth calling on a background thread at start. */
  public static void warmUp() {
    Url url = Objects.requireNonNull(Url.parse("http://example.invalid/"));
    Link link =
        new Link(
            url, Request.GET, "[\"//title[@lang='en']\",{\"css\":\"p\"}]", Json.object(), null);
    byte[] page = "<title>&amp;</title><p>a".getBytes(StandardCharsets.UTF_8);
    new Extractor(Duration.ofMinutes(1), HtmlReader::read)
        .run(new Page(link, url, "text/html; charset=utf-8"), page, found -> {});
  }

  /**
   * Runs the page's query on a whole document. A big page may wait for its turn at the heap, and
   * holds that turn while {@code out} runs. What {@code out} throws passes through. After a {@link
   * Fault}, whatever {@code out} has got is void.
   */
  public void run(Page page, byte[] bytes, Consumer<Found> out) {
    Query query = queryOf(page);
    guarded(
        page,
        out,
        (context, sink) -> {
          PageBody body = open(query, bytes, needs(query, context), context);
          Url target = refresh(query, body, context);
          if (target != null) {
            sink.accept(new Found.Redirect(target));
          } else {
            Doubts doubts = new Doubts(body, sink);
            SoftErrors.run(query, body, context, doubts);
            doubts.report();
          }
        });
  }

  /** An observer may look anywhere, as hints do for the cause of a miss, so it gets all nodes. */
  private PageBody observe(byte[] bytes, QueryObserver observer, PageContext context) {
    Query query = queryOf(context.page());
    PageBody body = open(query, bytes, needs(query, context).whole(), context);
    if (refresh(query, body, context) == null) {
      new Evaluation(query.root(), context, observer).run(new Match.Whole(body), found -> {});
    }
    return body;
  }

  /** Runs the page's query only to see how much of its answer is there. */
  public AnswerSoFar answerSoFar(Page page, byte[] body) {
    AnswerSoFar.Recorder recorder = new AnswerSoFar.Recorder();
    try {
      inspect(page, context -> observe(body, recorder, context));
      return recorder.at(queryOf(page).root());
    } catch (Fault fault) {
      return AnswerSoFar.of(fault);
    }
  }

  /**
   * The elements that hold a selector's first matches, each by its place among the page's start
   * tags. An XPath that only tests, as {@code (count(//li) > 5)} does, gives the root if it holds.
   */
  public List<Integer> locate(Selection selector, Page page, byte[] bytes) {
    return inspect(
        page,
        context -> {
          PageBody.Needs all = PageBody.Needs.all(true, parserOf(page));
          return ElementPlaces.of(selector, context.read(bytes, page.contentType(), all), context);
        });
  }

  /** The same for the items of the query's own lists. */
  public List<Integer> locateItems(Page page, byte[] bytes) {
    Set<Element> items = new HashSet<>();
    QueryObserver observer =
        new QueryObserver() {
          @Override
          public void listed(Match item) {
            Optional.ofNullable(item.holder()).ifPresent(items::add);
          }
        };
    return inspect(page, context -> ElementPlaces.of(items, observe(bytes, observer, context)));
  }

  /** Parses the whole page, for a caller that will try many queries on it. */
  public OpenPage parse(Page page, byte[] bytes) {
    return inspect(
        page,
        context ->
            new OpenPage(
                context,
                context.read(
                    bytes, queryOf(page).typeOf(page), PageBody.Needs.all(true, parserOf(page)))));
  }

  private HtmlParser parserOf(Page page) {
    return page.loaded() == null ? parser : new DomReader();
  }

  /** Only looks for a refusal: what {@code blockedIf} matches, or a well-known challenge. */
  public void checkRefusal(Page page, byte[] bytes) {
    Query query = queryOf(page);
    guarded(
        page,
        found -> {},
        (context, sink) ->
            SoftErrors.checkChallenge(
                page, open(query, bytes, needs(query, context), context), false));
  }

  /** Whether a {@link Query#test} matches the page. */
  public boolean matches(Query test, Page page, byte[] bytes) {
    return inspect(
        page,
        context -> {
          PageBody.Needs needs = test.parsePlan().needs(context, parser);
          PageBody body = context.read(bytes, queryOf(page).typeOf(page), needs);
          return test.root().alternatives().stream()
              .anyMatch(one -> BlockedIf.matches(one, body, context));
        });
  }

  private static Query queryOf(Page page) {
    return Query.of(page.link().query());
  }

  private PageBody.Needs needs(Query query, PageContext context) {
    HtmlParser reader = parserOf(context.page());
    PageBody.Needs own = query.parsePlan().needs(context, reader);
    return blockedIf == null ? own : own.plus(blockedIf.parsePlan().needs(context, reader));
  }

  private PageBody open(Query query, byte[] bytes, PageBody.Needs needs, PageContext context) {
    PageBody body = context.read(bytes, query.typeOf(context.page()), needs);
    BlockedIf.check(blockedIf == null ? List.of() : blockedIf.root().alternatives(), body, context);
    BlockedIf.check(query.blockedIf(), body, context);
    return body;
  }

  /** Where the page's first meta refresh redirects to. A saved page is read as it is. */
  private static @Nullable Url refresh(Query query, PageBody body, PageContext context) {
    Refresh first =
        body.refreshes().stream()
            .map(Refresh::parse)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null);
    if (first == null
        || context.page().link().url().isFile()
        || query.entry() != null
        || query.readsRefresh()) {
      return null;
    }
    return first.target(
        context.page().finalUrl(),
        link -> {
          // The query's own tree may stop short of the <base>.
          PageBody whole = body.whole();
          whole.tree();
          LinkResolver links = new LinkResolver(context.page().finalUrl());
          links.readFrom(whole);
          return links.resolve(link, new Match.Whole(whole));
        });
  }

  /**
   * The format in which {@link #stream} can read this page, by its first kilobyte; or else null.
   */
  public static @Nullable PageFormat streamedAs(Page page, byte[] head) {
    Query query = queryOf(page);
    if (!query.streams() && !query.parsePlan().takesRows()) {
      return null;
    }
    PageFormat format =
        Objects.requireNonNullElseGet(
            query.root().pageFormat(), () -> PageFormat.toRead(page.contentType(), head));
    boolean streams =
        format.isTable()
            ? query.parsePlan().takesRows()
            : format == PageFormat.XML && query.streams();
    return streams ? format : null;
  }

  /**
   * Runs the page's query item by item in flat memory, in document order. Reads {@code in} to its
   * end and does not close it. What {@code in} or {@code out} throws passes through.
   *
   * @param format what {@link #streamedAs} has said
   */
  public void stream(
      Page page, PageFormat format, InputStream in, FileCopier copier, Consumer<Found> out)
      throws IOException {
    guarded(
        page,
        out,
        (context, sink) ->
            new StreamedItems(queryOf(page), context, sink).read(format, in, copier));
  }

  /** False for an image, an archive or other binary content. */
  public static boolean isDocument(Page page, byte[] head) {
    return PageFormat.of(page.contentType(), head) != PageFormat.BINARY
        || queryOf(page).opensFile();
  }

  /** Hints for the query's author: which selectors matched nothing, or ignore their item. */
  public List<String> explain(Page page, byte[] body) {
    QueryHints hints = new QueryHints();
    return inspect(
        page,
        context -> hints.about(queryOf(page), page, observe(body, hints, context), context.heap()));
  }

  /** Runs work that gives a value, and no findings, under the limits of a page. */
  private <T> T inspect(Page page, Function<PageContext, T> work) {
    List<T> value = new ArrayList<>(1);
    guarded(page, found -> {}, (context, sink) -> value.add(work.apply(context)));
    return value.get(0);
  }

  private interface Work<E extends Exception> {
    void run(PageContext context, Consumer<Found> out) throws E;
  }

  private <E extends Exception> void guarded(Page page, Consumer<Found> out, Work<E> work)
      throws E {
    Sink sink = new Sink(out);
    try (Deadline clock = Deadline.after(deadline);
        HeapShare heap = new HeapShare()) {
      clock.check();
      work.run(new PageContext(page, heap), sink);
    } catch (StackOverflowError | OutOfMemoryError e) {
      if (sink.inCaller) {
        throw e;
      }
      String lacking =
          e instanceof StackOverflowError ? "recursed too deeply" : "ran out of memory";
      throw new Fault(
          Reason.EXTRACT_ERROR,
          "the query " + lacking + " on this page; make its selectors or its regex simpler");
    }
  }

  /** Says what has been left out of a page, before the first finding that may lack it. */
  private static final class Doubts implements Consumer<Found> {
    private final PageBody body;
    private final Consumer<Found> out;
    private boolean reported;

    Doubts(PageBody body, Consumer<Found> out) {
      this.body = body;
      this.out = out;
    }

    void report() {
      String doubt = body.doubt();
      if (doubt != null && !reported) {
        reported = true;
        out.accept(new Found.Doubt(Reason.BAD_DOCUMENT, "may be incomplete: " + doubt));
      }
    }

    @Override
    public void accept(Found found) {
      report();
      out.accept(found);
    }
  }

  /** Hands findings to the caller, whose time and errors are not the query's. */
  private static final class Sink implements Consumer<Found> {
    private final Consumer<Found> out;
    private boolean inCaller;

    Sink(Consumer<Found> out) {
      this.out = out;
    }

    @Override
    public void accept(Found found) {
      long start = System.nanoTime();
      inCaller = true;
      out.accept(found);
      inCaller = false;
      Deadline.current().excuseSince(start);
    }
  }
}

package dev.weir.recipe.extract;

import dev.weir.document.DomReader;
import dev.weir.document.HtmlParser;
import dev.weir.document.HtmlReader;
import dev.weir.document.Match;
import dev.weir.document.PageBody;
import dev.weir.document.XmlReader;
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
import dev.weir.recipe.value.Drafts;
import dev.weir.recipe.value.Link;
import dev.weir.recipe.value.LinkResolver;
import dev.weir.recipe.value.Page;
import dev.weir.recipe.value.Texts;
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
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jspecify.annotations.Nullable;

/**
 * Runs queries on pages, on the caller's thread. Thread-safe. A page that gives no answer is a
 * {@link Fault}: {@code bad_document}, {@code challenge}, {@code extract_error} or {@code
 * too_large}. Bytes must come unpacked.
 */
public final class Extractor {
  private static final int MOST_LOCATED = 1000;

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
  public void run(Page page, byte[] body, Consumer<Found> out) {
    run(page, body, Evaluation.Observer.NONE, out);
  }

  private Query run(Page page, byte[] bytes, Evaluation.Observer observer, Consumer<Found> out) {
    Query query = Query.of(page.link().query());
    guarded(
        page,
        out,
        (context, sink) -> {
          PageBody.Needs needs = needs(query, context);
          // An observer may look anywhere, as hints do for the cause of a miss.
          PageBody body =
              open(
                  query,
                  bytes,
                  observer.equals(Evaluation.Observer.NONE)
                      ? needs
                      : PageBody.Needs.all(needs.watched(), needs.parser()),
                  context);
          Url target = refresh(query, body, context);
          if (target != null) {
            sink.accept(new Found.Redirect(target));
          } else if (observer.equals(Evaluation.Observer.NONE)
              && !StandIns.areWanted(query, page)) {
            StandIns.answer(query, body, context, sink);
          } else {
            new Evaluation(query.root(), context, observer).run(new Match.Whole(body), sink);
          }
        });
    return query;
  }

  /** Runs the page's query only to see how much of its answer is there. */
  public Glance glance(Page page, byte[] body) {
    Glance.Taker taker = new Glance.Taker();
    try {
      return taker.at(run(page, body, taker, found -> {}).root());
    } catch (Fault fault) {
      return Glance.of(fault);
    }
  }

  /**
   * The elements that hold a selector's first matches, each by its place among the page's start
   * tags. An XPath that only tests, as {@code (count(//li) > 5)} does, gives the root if it holds.
   */
  public List<Integer> locate(Selection selector, Page page, byte[] bytes) {
    List<Integer> places = new ArrayList<>();
    guarded(
        page,
        found -> {},
        (context, sink) -> {
          PageBody body =
              new PageBody(
                  bytes,
                  page.contentType(),
                  PageBody.Needs.all(true, parserOf(page)),
                  context.heap());
          context.readFrom(body);
          Set<Element> holders = new HashSet<>();
          for (Match match :
              selector.run(new Match.Whole(body), true, page.link().keep(), context).toList()) {
            Node node =
                match instanceof Match.Attr attribute ? attribute.owner() : Texts.node(match);
            if (node != null) {
              holders.add(node instanceof Element element ? element : (Element) node.parentNode());
            } else if (match instanceof Match.Value value && Drafts.isTruthy(value.json())) {
              holders.add(body.tree().firstElementChild());
            }
          }
          List<Element> all =
              body.tree().stream().filter(element -> !(element instanceof Document)).toList();
          for (int i = 0; i < all.size() && places.size() < MOST_LOCATED; i++) {
            if (holders.contains(all.get(i))) {
              places.add(i);
            }
          }
        });
    return places;
  }

  private HtmlParser parserOf(Page page) {
    return page.loaded() == null ? parser : new DomReader();
  }

  /** Only looks for a refusal: what {@code blockedIf} matches, or a well-known challenge. */
  public void checkRefusal(Page page, byte[] bytes) {
    guarded(
        page,
        found -> {},
        (context, sink) -> {
          Query query = Query.of(page.link().query());
          StandIns.checkChallenge(page, open(query, bytes, needs(query, context), context), false);
        });
  }

  /** Whether a {@link Query#test} matches the page. */
  public boolean matches(Query test, Page page, byte[] bytes) {
    AtomicBoolean matched = new AtomicBoolean();
    guarded(
        page,
        found -> {},
        (context, sink) -> {
          PageBody body =
              new PageBody(
                  bytes,
                  Query.of(page.link().query()).typeOf(page),
                  test.parsePlan().needs(context, parser),
                  context.heap());
          context.readFrom(body);
          matched.set(
              test.root().alternatives().stream()
                  .anyMatch(one -> Refusals.matches(one, body, context)));
        });
    return matched.get();
  }

  private PageBody.Needs needs(Query query, PageContext context) {
    HtmlParser reader = parserOf(context.page());
    PageBody.Needs own = query.parsePlan().needs(context, reader);
    return blockedIf == null ? own : own.plus(blockedIf.parsePlan().needs(context, reader));
  }

  private PageBody open(Query query, byte[] bytes, PageBody.Needs needs, PageContext context) {
    PageBody body = new PageBody(bytes, query.typeOf(context.page()), needs, context.heap());
    context.readFrom(body);
    Refusals.check(blockedIf == null ? List.of() : blockedIf.root().alternatives(), body, context);
    Refusals.check(query.blockedIf(), body, context);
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
    if (first == null || context.page().link().url().isFile() || query.readsRefresh()) {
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

  /** Whether {@link #stream} suits this page, judged by its first kilobyte. */
  public boolean canStream(Page page, byte[] head) {
    return Query.of(page.link().query()).streams() && isXml(page, head);
  }

  /**
   * Runs the page's query item by item in flat memory, in document order. Reads {@code in} to its
   * end and does not close it. What {@code in} or {@code out} throws passes through.
   */
  public void stream(Page page, InputStream in, Consumer<Found> out) throws IOException {
    Query query = Query.of(page.link().query());
    if (!query.streams()) {
      throw new IllegalArgumentException("the query does not stream; ask canStream first");
    }
    guarded(
        page,
        out,
        (context, sink) -> {
          Streaming items = new Streaming(query, context, sink);
          XmlReader.stream(in, query.typeOf(page), context.heap(), items);
          items.end();
        });
  }

  /** Whether the page is read as XML, judged by its first kilobyte. */
  public static boolean isXml(Page page, byte[] head) {
    PageFormat chosen = Query.of(page.link().query()).root().alternatives().get(0).pageFormat();
    return (chosen != null ? chosen : PageFormat.of(page.contentType(), head)) == PageFormat.XML;
  }

  /** False for an image, an archive or other binary content. */
  public static boolean isDocument(Page page, byte[] head) {
    return PageFormat.of(page.contentType(), head) != PageFormat.BINARY;
  }

  /** Hints for the query's author: which selectors matched nothing, or ignore their item. */
  public List<String> explain(Page page, byte[] body) {
    QueryHints hints = new QueryHints();
    Query query = run(page, body, hints, found -> {});
    List<String> lines = hints.about(query.root());
    if (hints.missed()
        && page.loaded() == null
        && PageFormat.isSurelyHtml(page.contentType(), body)) {
      guarded(
          page,
          found -> {},
          (context, sink) -> {
            PageBody.Needs whole = PageBody.Needs.all(false, parser);
            lines.addAll(
                QueryHints.aboutShell(
                    new PageBody(body, query.typeOf(page), whole, context.heap()).tree()));
          });
    } else if (hints.missed() && page.loaded() != null) {
      lines.addAll(QueryHints.aboutRequests(page.loaded()));
    }
    return lines;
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

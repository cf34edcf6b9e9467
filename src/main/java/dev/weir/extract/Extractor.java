package dev.weir.extract;

import dev.weir.event.Fault;
import dev.weir.event.Reason;
import dev.weir.extract.limit.Deadline;
import dev.weir.extract.limit.Heap;
import dev.weir.extract.tree.Body;
import dev.weir.extract.tree.Format;
import dev.weir.extract.tree.Match;
import dev.weir.extract.tree.XmlReader;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/**
 * Runs queries on pages, on the caller's thread. Thread-safe. A page that gives no answer is a
 * {@link Fault}: {@code bad_document}, {@code extract_error} or {@code too_large}. Bytes must come
 * unpacked.
 */
public final class Extractor {
  private final Duration deadline;
  private final boolean shortcuts;

  /** The deadline is per page, or per item of a stream. Time spent waiting does not count. */
  public Extractor(Duration deadline) {
    this(deadline, true);
  }

  Extractor(Duration deadline, boolean shortcuts) {
    this.deadline = deadline;
    this.shortcuts = shortcuts;
  }

  /**
   * Runs the page's query on a whole document. A big page may wait for its turn at the heap, and
   * holds that turn while {@code out} runs. What {@code out} throws passes through.
   */
  public void run(Page page, byte[] body, Consumer<Found> out) {
    run(page, body, (part, matched) -> {}, out);
  }

  private Query run(Page page, byte[] bytes, Evaluation.Observer observer, Consumer<Found> out) {
    Query query = Query.of(page.link().query());
    guarded(
        page,
        out,
        (visit, sink) -> {
          Body body =
              new Body(
                  bytes,
                  page.contentType(),
                  query.shortcut().needs(visit, shortcuts),
                  visit.heap());
          visit.links().readFrom(body);
          new Evaluation(query.root(), visit, observer).run(new Match.Whole(body), sink);
        });
    return query;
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
        (visit, sink) ->
            XmlReader.stream(
                in, page.contentType(), visit.heap(), new Streaming(query.root(), visit, sink)));
  }

  /** Whether the page is read as XML, judged by its first kilobyte. */
  public static boolean isXml(Page page, byte[] head) {
    return format(page, head) == Format.XML;
  }

  /** False for an image, an archive or other binary content. */
  public static boolean isDocument(Page page, byte[] head) {
    return Format.of(page.contentType(), head) != Format.BINARY;
  }

  private static Format format(Page page, byte[] head) {
    Format chosen = Query.of(page.link().query()).root().alternatives().get(0).parse();
    return chosen != null ? chosen : Format.of(page.contentType(), head);
  }

  /**
   * Hints for someone who is writing the query: what matched nothing, and what ignores its item.
   */
  public List<String> explain(Page page, byte[] body) {
    Hints hints = new Hints();
    return hints.about(run(page, body, hints, found -> {}).root());
  }

  private interface Work<E extends Exception> {
    void run(Visit visit, Consumer<Found> out) throws E;
  }

  private <E extends Exception> void guarded(Page page, Consumer<Found> out, Work<E> work)
      throws E {
    Sink sink = new Sink(out);
    try (Deadline clock = Deadline.after(deadline);
        Heap heap = new Heap()) {
      clock.check();
      work.run(new Visit(page, heap), sink);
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

package dev.weir.recipe.select;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.document.PageBody;
import dev.weir.document.reading.VisualReader;
import dev.weir.document.text.PageFormat;
import dev.weir.limit.HeapShare;
import dev.weir.recipe.select.xpath.XPathSession;
import dev.weir.recipe.value.LinkResolver;
import dev.weir.recipe.value.Page;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/** What all the nodes of a query share while they run on one page. Belongs to one thread. */
public final class PageContext {
  private final Page page;
  private final HeapShare heap;
  private final XPathSession session;
  private final LinkResolver links;
  private @Nullable PageBody body;
  private @Nullable VisualReader reading;
  private Charset streamedAs = UTF_8;

  public PageContext(Page page, HeapShare heap) {
    this.page = page;
    this.heap = heap;
    session = new XPathSession(page.finalUrl().shown(), page.status());
    links = new LinkResolver(page.finalUrl());
  }

  /** Call this for a page that is loaded whole. */
  public PageBody read(byte[] bytes, @Nullable String contentType, PageBody.Needs needs) {
    // A crawl that saves every file does not look into those that its selectors are not meant for.
    PageFormat format =
        page.file() == null
            ? PageFormat.toRead(contentType, bytes)
            : PageFormat.of(contentType, bytes);
    body = new PageBody(bytes, contentType, format, needs, heap);
    links.readFrom(body);
    return body;
  }

  /** Call this for a page that is streamed. */
  public void streamAs(Charset charset) {
    streamedAs = charset;
  }

  public Charset charset() {
    return body == null ? streamedAs : body.charset();
  }

  /** Notes that something has been left out in reading the page. */
  void doubt(String why) {
    if (body != null) {
      body.doubt(why);
    }
  }

  /** Null if the page is streamed. */
  public @Nullable PageBody body() {
    return body;
  }

  public Page page() {
    return page;
  }

  public HeapShare heap() {
    return heap;
  }

  public VisualReader reading() {
    if (reading == null) {
      reading = new VisualReader(heap);
    }
    return reading;
  }

  public XPathSession session() {
    return session;
  }

  public LinkResolver links() {
    return links;
  }
}

package dev.weir.document;

import dev.weir.document.html.DirectParser;
import dev.weir.document.html.IrregularPage;
import dev.weir.document.text.BodyReader;
import dev.weir.document.text.Encoding;
import dev.weir.document.tree.WatchedElement;
import dev.weir.limit.Deadline;
import dev.weir.limit.HeapShare;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.function.Supplier;
import org.jsoup.nodes.Document;
import org.jsoup.parser.Parser;
import org.jsoup.parser.Tag;

/**
 * Parses an HTML page. The direct parser builds only as much as the query needs. A page that it
 * cannot take goes to jsoup, which builds all of it.
 */
public final class HtmlReader {
  private final byte[] bytes;
  private final Charset charset;
  private final boolean xhtml;
  private final PageBody.Needs needs;
  private final HeapShare heap;

  HtmlReader(byte[] bytes, Charset charset, boolean xhtml, PageBody.Needs needs, HeapShare heap) {
    this.bytes = bytes;
    this.charset = charset;
    this.xhtml = xhtml;
    this.needs = needs;
    this.heap = heap;
  }

  /** The {@link HtmlParser} that Weir uses. */
  public static Document read(
      byte[] bytes, Charset charset, boolean xhtml, PageBody.Needs needs, HeapShare heap) {
    return new HtmlReader(bytes, charset, xhtml, needs, heap).read();
  }

  private Document read() {
    if (xhtml || !DirectParser.reads(charset)) {
      return build(this::byJsoup);
    }
    try {
      return build(this::directly);
    } catch (IrregularPage e) {
      Deadline.current().restart();
      return build(this::byJsoup);
    }
  }

  Document build(Supplier<Document> parser) {
    return heap.build(
        bytes.length,
        () -> {
          Document document = parser.get();
          document.outputSettings().prettyPrint(false);
          return needs.mayRunAway() ? WatchedElement.rebuild(document, heap) : document;
        });
  }

  private Document directly() {
    Deadline deadline = Deadline.current();
    DirectParser parser =
        new DirectParser(
            bytes,
            Encoding.afterMark(bytes),
            charset,
            needs.projection(),
            () -> {
              deadline.check();
              heap.checkTree();
            });
    return parser.parse(needs.goals());
  }

  Document byJsoup() {
    Parser parser = Parser.htmlParser();
    if (xhtml) {
      parser.tagSet().onNewTag(tag -> tag.set(Tag.SelfClose));
    }
    return parser.parseInput(new Preprocessed(new BodyReader(bytes, charset, heap)), "");
  }

  /**
   * Turns every kind of line break into a line feed, as browsers do before they parse. It also
   * replaces the noncharacter U+FFFF, which jsoup takes for the end of the page.
   */
  private static final class Preprocessed extends FilterReader {
    private char previous;

    Preprocessed(Reader in) {
      super(in);
    }

    @Override
    public int read(char[] into, int offset, int length) throws IOException {
      int read = in.read(into, offset, length);
      int end = offset;
      for (int i = offset; i < offset + read; i++) {
        char c = into[i];
        if (c != '\n' || previous != '\r') {
          into[end++] = c == '\r' ? '\n' : c == '\uFFFF' ? '\uFFFD' : c;
        }
        previous = c;
      }
      return read <= 0 ? read : end > offset ? end - offset : read(into, offset, length);
    }
  }
}

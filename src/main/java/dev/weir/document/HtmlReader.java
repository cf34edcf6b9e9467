package dev.weir.document;

import dev.weir.document.html.DirectParser;
import dev.weir.document.html.IrregularPage;
import dev.weir.document.text.BodyReader;
import dev.weir.document.text.Encoding;
import dev.weir.document.tree.DeadlineElement;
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
  private HtmlReader() {}

  /** The {@link HtmlParser} that Weir uses. */
  public static Document read(
      byte[] bytes, Charset charset, boolean xhtml, PageBody.Needs needs, HeapShare heap) {
    if (!xhtml && DirectParser.reads(charset)) {
      try {
        int start = Encoding.afterMark(bytes);
        Supplier<Document> directly =
            () ->
                new DirectParser(bytes, start, charset, needs.projection(), heap::checkTree)
                    .parse(needs.goals());
        return build(bytes, needs, heap, directly);
      } catch (IrregularPage e) {
        Deadline.current().restart();
      }
    }
    return byJsoup(bytes, charset, xhtml, needs, heap);
  }

  static Document byJsoup(
      byte[] bytes, Charset charset, boolean xhtml, PageBody.Needs needs, HeapShare heap) {
    return build(
        bytes,
        needs,
        heap,
        () -> {
          Parser parser = Parser.htmlParser();
          if (xhtml) {
            parser.tagSet().onNewTag(tag -> tag.set(Tag.SelfClose));
          }
          return parser.parseInput(new Preprocessed(new BodyReader(bytes, charset, heap)), "");
        });
  }

  /**
   * Runs a parser within the page's share of the heap, and readies its tree for the query. The
   * parser may be run again, and must then start over.
   */
  static Document build(
      byte[] bytes, PageBody.Needs needs, HeapShare heap, Supplier<Document> parser) {
    return heap.build(
        bytes.length,
        () -> {
          Document document = parser.get();
          document.outputSettings().prettyPrint(false);
          return needs.mayRunAway() ? DeadlineElement.rebuild(document, heap) : document;
        });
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

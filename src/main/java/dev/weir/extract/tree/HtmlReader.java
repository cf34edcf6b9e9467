package dev.weir.extract.tree;

import dev.weir.extract.html.DirectParser;
import dev.weir.extract.html.Irregular;
import dev.weir.extract.limit.Deadline;
import dev.weir.extract.limit.Heap;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.Iterator;
import java.util.function.Supplier;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.parser.Parser;
import org.jsoup.parser.StreamParser;
import org.jsoup.parser.Tag;
import org.jspecify.annotations.Nullable;

/** Parses as much of an HTML page as a query needs: directly if it can, else with jsoup. */
final class HtmlReader {
  private final byte[] bytes;
  private final Charset charset;
  private final boolean xhtml;
  private final Body.Needs needs;
  private final Heap heap;

  HtmlReader(byte[] bytes, @Nullable String contentType, Body.Needs needs, Heap heap) {
    this.bytes = bytes;
    this.charset = Encoding.of(bytes, contentType, true);
    this.xhtml = Format.isXhtml(contentType);
    this.needs = needs;
    this.heap = heap;
  }

  Document read() {
    if (!needs.direct() || xhtml || !DirectParser.reads(charset)) {
      return build(this::byJsoup);
    }
    try {
      return build(this::directly);
    } catch (Irregular e) {
      Deadline.current().restart();
      return build(this::byJsoup);
    }
  }

  private Document build(Supplier<Document> parser) {
    return heap.build(
        bytes.length,
        () -> {
          Document document = parser.get();
          document.outputSettings().prettyPrint(false);
          return needs.watched() ? WatchedElement.rebuild(document, heap) : document;
        });
  }

  private Document directly() {
    Deadline deadline = Deadline.current();
    DirectParser parser =
        new DirectParser(
            bytes,
            Encoding.afterMark(bytes),
            charset,
            () -> {
              deadline.check();
              heap.checkTree();
            });
    new EarlyStop(needs, new LateTags(bytes, charset, parser::position))
        .parse(parser.document(), parser::next);
    return parser.document();
  }

  private Document byJsoup() {
    Parser parser = Parser.htmlParser();
    if (xhtml) {
      parser.tagSet().onNewTag(tag -> tag.set(Tag.SelfClose));
    }
    BodyReader reader = new BodyReader(bytes, charset, heap);
    if (needs.goals().isEmpty()) {
      return parser.parseInput(new WithoutEndMark(reader), "");
    }
    try (StreamParser stream = new StreamParser(parser).parse(new WithoutEndMark(reader), "")) {
      Iterator<Element> elements = stream.iterator();
      new EarlyStop(needs, new LateTags(bytes, charset, reader::position))
          .parse(stream.document(), () -> elements.hasNext() ? elements.next() : null);
      return stream.document();
    }
  }

  /** Replaces the non-character U+FFFF, which jsoup takes for the end of the page. */
  private static final class WithoutEndMark extends FilterReader {
    WithoutEndMark(Reader in) {
      super(in);
    }

    @Override
    public int read(char[] into, int offset, int length) throws IOException {
      int read = in.read(into, offset, length);
      for (int i = offset; i < offset + read; i++) {
        if (into[i] == '\uFFFF') {
          into[i] = '\uFFFD';
        }
      }
      return read;
    }
  }
}

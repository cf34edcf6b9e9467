package dev.weir.extract.tree;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Fault;
import dev.weir.event.Keys;
import dev.weir.event.Reason;
import dev.weir.extract.limit.Heap;
import java.nio.charset.Charset;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jsoup.nodes.Document;
import org.jspecify.annotations.Nullable;

/**
 * A page's bytes under one format. It is parsed at most once, when first asked. One thread only.
 */
public final class Body {
  private final byte[] bytes;
  private final @Nullable String contentType;
  private final Format format;
  private final Heap heap;
  private final Needs needs;
  private final Map<Format, Body> readings;
  private @Nullable Document tree;
  private @Nullable JsonNode json;

  /**
   * What a query asks of an HTML tree.
   *
   * @param goals if not empty, parsing may stop once all of these are settled
   * @param links whether links are resolved, so that a late {@code <base>} matters
   * @param watched whether a selector can run away within one element; see {@link WatchedElement}
   * @param direct whether a quicker parser than jsoup's may build it
   */
  public record Needs(List<Goal> goals, boolean links, boolean watched, boolean direct) {}

  public Body(byte[] bytes, @Nullable String contentType, Needs needs, Heap heap) {
    this(
        bytes,
        contentType,
        Format.of(contentType, bytes),
        needs,
        heap,
        new EnumMap<>(Format.class));
  }

  private Body(
      byte[] bytes,
      @Nullable String contentType,
      Format format,
      Needs needs,
      Heap heap,
      Map<Format, Body> readings) {
    this.bytes = bytes;
    this.contentType = contentType;
    this.format = format;
    this.needs = needs;
    this.heap = heap;
    this.readings = readings;
  }

  public Format format() {
    return format;
  }

  /** The same bytes under another format. */
  public Body as(Format other) {
    return other == format
        ? this
        : readings.computeIfAbsent(
            other, f -> new Body(bytes, contentType, f, needs, heap, readings));
  }

  /** The page as nodes. Plain text is a document with one text node. */
  public Document tree() {
    if (tree == null) {
      tree = parse();
    }
    return tree;
  }

  public @Nullable Document treeIfParsed() {
    return tree;
  }

  private Document parse() {
    return switch (format) {
      case HTML -> new HtmlReader(bytes, contentType, needs, heap).read();
      case XML -> heap.build(bytes.length, () -> XmlReader.whole(bytes, contentType, heap));
      case TEXT, JSON -> heap.build(bytes.length, () -> Nodes.holding(text()));
      case BINARY -> throw binary();
    };
  }

  /** The page as JSON, whatever it calls itself: many APIs answer as {@code text/html}. */
  public JsonNode json() {
    if (format == Format.BINARY) {
      throw binary();
    }
    if (json == null) {
      Charset charset = Encoding.of(bytes, contentType, false);
      json =
          heap.build(bytes.length, () -> JsonText.document(new BodyReader(bytes, charset, heap)));
    }
    return json;
  }

  private String text() {
    String text = new String(bytes, Encoding.of(bytes, contentType, false));
    return text.startsWith("\uFEFF") ? text.substring(1) : text;
  }

  private Fault binary() {
    return new Fault(
        Reason.BAD_DOCUMENT,
        "the page is binary"
            + (contentType == null ? "" : " (" + Keys.shorten(contentType) + ")")
            + ", not HTML, XML, JSON or text; if that is wrong, set parse");
  }
}

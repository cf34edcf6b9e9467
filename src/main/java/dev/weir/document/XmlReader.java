package dev.weir.document;

import static java.util.Objects.requireNonNull;

import dev.weir.document.tree.DeadlineElement;
import dev.weir.event.Fault;
import dev.weir.event.Reason;
import dev.weir.event.Units;
import dev.weir.event.UserObject;
import dev.weir.limit.Deadline;
import dev.weir.limit.HeapShare;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import javax.xml.stream.Location;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jsoup.nodes.Attributes;
import org.jsoup.nodes.Comment;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Entities;
import org.jsoup.nodes.ProcessingInstruction;
import org.jsoup.nodes.TextNode;
import org.jsoup.parser.Parser;
import org.jsoup.parser.Tag;
import org.jspecify.annotations.Nullable;

/**
 * Builds jsoup nodes from XML, so that one set of selectors serves HTML and XML alike. When it
 * streams, the tree holds only the current item and its bare ancestors. One thread only.
 */
public final class XmlReader {
  /** The parser remembers every name that it has seen. */
  private static final int MAX_NAMES = 100_000;

  private static final int MAX_EXPANSION = 10;

  /** Picks the items of a stream, and takes them. */
  public interface Items {
    /** Comes before the first item. */
    void begin(Charset charset);

    /** Whether this element, which so far has its attributes and ancestors only, may be an item. */
    boolean startsAt(Element element, Document document);

    /** The document now holds that element whole. Nothing of it may be kept. */
    void take(Document document);
  }

  private final XmlInput input;
  private final HeapShare heap;
  private final @Nullable Items items;
  private final Deadline deadline = Deadline.current();
  private final Document document = new Document(Parser.NamespaceXml, "");
  private final Map<String, Tag> tags = new HashMap<>();
  private final Set<String> otherNames = new HashSet<>();
  private Element current = document;

  /** The element whose content is being kept; null between the items of a stream. */
  private @Nullable Element kept;

  private boolean measuring;
  private long itemStart;
  private long characters;
  private long charactersMeasured;

  private XmlReader(InputStream in, HeapShare heap, @Nullable Items items) {
    this.input = new XmlInput(in, this::checkLimits);
    this.heap = heap;
    this.items = items;
    this.kept = items == null ? document : null;
    document.parser(Parser.xmlParser());
    document
        .outputSettings()
        .syntax(Document.OutputSettings.Syntax.xml)
        .escapeMode(Entities.EscapeMode.xhtml)
        .prettyPrint(false);
  }

  static Document whole(byte[] body, @Nullable String contentType, HeapShare heap) {
    try {
      return new XmlReader(new ByteArrayInputStream(body), heap, null).read(contentType);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads to the end of the stream, and leaves it open. */
  public static void stream(
      InputStream in, @Nullable String contentType, HeapShare heap, Items items)
      throws IOException {
    new XmlReader(in, heap, items).read(contentType);
  }

  private Document read(@Nullable String contentType) throws IOException {
    XMLStreamReader reader = null;
    try {
      Charset charset = input.charset(contentType);
      if (items != null) {
        items.begin(charset);
      }
      reader = input.open(charset);
      while (reader.hasNext()) {
        deadline.tick();
        onEvent(reader.next(), reader);
        if (kept == null) {
          betweenItems();
        }
      }
      reader.close();
      return document;
    } catch (XMLStreamException e) {
      input.rethrowFailure();
      throw fault(
          e, e.getLocation() != null || reader == null ? e.getLocation() : reader.getLocation());
    }
  }

  private void onEvent(int event, XMLStreamReader reader) {
    switch (event) {
      case XMLStreamConstants.START_ELEMENT -> start(reader);
      case XMLStreamConstants.END_ELEMENT -> end();
      case XMLStreamConstants.CHARACTERS, XMLStreamConstants.CDATA, XMLStreamConstants.SPACE -> {
        count(reader.getTextLength());
        if (kept != null && reader.getTextLength() > 0 && !(current instanceof Document)) {
          current.appendChild(new TextNode(reader.getText()));
        }
      }
      case XMLStreamConstants.COMMENT -> {
        count(reader.getTextLength());
        if (kept != null) {
          current.appendChild(new Comment(reader.getText()));
        }
      }
      case XMLStreamConstants.PROCESSING_INSTRUCTION -> {
        count(reader.getPIData().length());
        String target = name(reader.getPITarget());
        if (kept != null) {
          current.appendChild(new ProcessingInstruction(target, reader.getPIData()));
        }
      }
      default -> {}
    }
  }

  private void start(XMLStreamReader reader) {
    Attributes attributes = null;
    for (int i = 0; i < reader.getAttributeCount(); i++) {
      attributes = attributes == null ? new Attributes() : attributes;
      String value = reader.getAttributeValue(i);
      count(value.length());
      attributes.add(name(reader.getAttributeLocalName(i)), value);
    }
    count(1);
    Tag tag =
        tags.computeIfAbsent(reader.getLocalName(), n -> new Tag(name(n), Parser.NamespaceXml));
    Element element = new DeadlineElement(tag, attributes, deadline);
    current.appendChild(element);
    current = element;
    if (kept == null && items != null && items.startsAt(element, document)) {
      kept = element;
    }
  }

  private void end() {
    Element closed = current;
    current = requireNonNull(closed.parent());
    if (items != null && closed.equals(kept)) {
      items.take(document);
      kept = null;
    }
    if (kept == null) {
      closed.remove();
    }
  }

  private void betweenItems() {
    heap.close();
    deadline.restart();
    measuring = false;
    itemStart = input.position();
  }

  private String name(String name) {
    if (otherNames.add(name) && otherNames.size() > MAX_NAMES) {
      throw new Fault(
          Reason.TOO_LARGE,
          "the XML passes the limit of 100,000 different element and attribute names");
    }
    return name;
  }

  private void count(int length) {
    characters += length;
    if (characters > XmlInput.EXPANSION_GRACE + MAX_EXPANSION * input.position()) {
      throw new Fault(
          Reason.TOO_LARGE,
          "the XML's entities expand past the limit of " + MAX_EXPANSION + " times its size");
    }
    // Entities make nodes with no read in between.
    if (characters - charactersMeasured > 16_384) {
      checkLimits();
    }
  }

  /** Most items end before the next read, and so are never measured. */
  private void checkLimits() {
    charactersMeasured = characters;
    deadline.check();
    if (items == null) {
      heap.checkTree();
    } else if (!measuring) {
      measuring = true;
      heap.startItem();
    } else if (input.position() - itemStart > XmlInput.MAX_ITEM) {
      throw new Fault(
          Reason.TOO_LARGE,
          "one item of the XML is larger than the limit of %s; select smaller elements"
              .formatted(Units.showSize(XmlInput.MAX_ITEM)));
    } else {
      heap.checkItem();
    }
  }

  private Fault fault(XMLStreamException e, @Nullable Location at) {
    String cause =
        UserObject.shorten(String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
    String place =
        "line "
            + (input.skippedLines() + (at == null ? 1 : at.getLineNumber()))
            + ", column "
            + (at == null ? 1 : Math.max(1, at.getColumnNumber()));
    // Woodstox has no exception type for its limits.
    return cause.matches("(?i)[\\w ]+ limit \\(\\d+\\) exceeded.*")
        ? new Fault(Reason.TOO_LARGE, "the XML passes a limit at " + place + ": " + cause)
        : new Fault(
            Reason.BAD_DOCUMENT, "the page is not well-formed XML: " + place + ": " + cause);
  }
}

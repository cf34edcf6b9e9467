package dev.weir.document;

import com.ctc.wstx.api.ReaderConfig;
import com.ctc.wstx.api.WstxInputProperties;
import com.ctc.wstx.sr.StreamScanner;
import com.ctc.wstx.stax.WstxInputFactory;
import dev.weir.document.text.Damage;
import dev.weir.document.text.Encoding;
import dev.weir.document.text.PageFormat;
import dev.weir.document.text.XmlRepair;
import dev.weir.limit.Deadline;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.StringReader;
import java.nio.charset.Charset;
import java.util.stream.Collectors;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLResolver;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jsoup.nodes.Entities;
import org.jspecify.annotations.Nullable;

/**
 * The bytes under an XML parser, and the parser's set-up. It never reads an outside DTD or entity,
 * and lets entities expand only in proportion to the bytes read so far.
 */
final class XmlInput extends InputStream {
  static final int MAX_DEPTH = 512;
  static final long MAX_ITEM = 32L << 20;
  static final long EXPANSION_GRACE = 4L << 20;
  private static final int HEAD = 1024;
  private static final long ENTITY_GRACE = 100_000;
  private static final XMLInputFactory FACTORY = factory();

  private final PushbackInputStream in;
  private final Runnable onRead;
  private final Deadline deadline = Deadline.current();
  private @Nullable ReaderConfig config;
  private @Nullable IOException failure;
  private long position;
  private int skippedLines;

  XmlInput(InputStream in, Runnable onRead) {
    this.in = new PushbackInputStream(in, HEAD);
    this.onRead = onRead;
  }

  private static XMLInputFactory factory() {
    XMLInputFactory factory = new WstxInputFactory();
    // Names match as written, so a prefix is just part of a name, declared or not.
    factory.setProperty(XMLInputFactory.IS_NAMESPACE_AWARE, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    factory.setXMLResolver((publicId, systemId, base, name) -> new StringReader(""));
    factory.setProperty(
        WstxInputProperties.P_UNDECLARED_ENTITY_RESOLVER,
        (XMLResolver) (publicId, systemId, base, name) -> htmlEntity(name));
    factory.setProperty(WstxInputProperties.P_CACHE_DTDS, false);
    factory.setProperty(org.codehaus.stax2.XMLInputFactory2.P_LAZY_PARSING, false);
    factory.setProperty(WstxInputProperties.P_MAX_ELEMENT_DEPTH, MAX_DEPTH);
    factory.setProperty(WstxInputProperties.P_MAX_ATTRIBUTE_SIZE, (int) EXPANSION_GRACE);
    factory.setProperty(WstxInputProperties.P_MAX_ENTITY_DEPTH, 32);
    return factory;
  }

  /** Feeds use the entities of HTML undeclared, and dumps declare them in outside DTDs. */
  private static String htmlEntity(String name) {
    String text = Entities.getByName(name);
    return text.isEmpty()
        ? String.valueOf(Damage.UNDECLARED)
        : text.codePoints().mapToObj(c -> "&#" + c + ";").collect(Collectors.joining());
  }

  /** Reads as far as it must to tell. Call it once, before {@link #open}. */
  Charset charset(@Nullable String contentType) throws IOException {
    byte[] head = in.readNBytes(HEAD);
    int start = Encoding.afterMark(head);
    in.unread(head, start, head.length - start);
    return Encoding.of(head, contentType, PageFormat.XML);
  }

  XMLStreamReader open(Charset charset) throws IOException, XMLStreamException {
    deadline.restart();
    XmlRepair text = new XmlRepair(new InputStreamReader(this, Damage.decoder(charset)));
    skippedLines = text.skipPreface();
    XMLStreamReader reader = FACTORY.createXMLStreamReader(text);
    config = ((StreamScanner) reader).getConfig();
    allowExpansion();
    return reader;
  }

  private void allowExpansion() {
    if (config != null) {
      config.setMaxEntityCount(ENTITY_GRACE + position);
      config.setMaxTextLength((int) Math.min(MAX_ITEM, EXPANSION_GRACE + position));
    }
  }

  long position() {
    return position;
  }

  int skippedLines() {
    return skippedLines;
  }

  /** Throws what the underlying stream threw, which the parser passes on only in a wrapper. */
  void rethrowFailure() throws IOException {
    if (failure != null) {
      throw failure;
    }
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    onRead.run();
    long start = System.nanoTime();
    try {
      int read = in.read(into, offset, length);
      position += Math.max(0, read);
      allowExpansion();
      return read;
    } catch (IOException e) {
      failure = e;
      throw e;
    } finally {
      deadline.excuseSince(start);
    }
  }
}

package dev.weir.document.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import nu.validator.htmlparser.impl.MetaScanner;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.XmlStreamReader;
import org.apache.tika.ml.chardetect.StructuralEncodingRules;
import org.jspecify.annotations.Nullable;
import org.xml.sax.SAXException;

/**
 * Decides which charset a page is in, in the order that browsers use: the byte order mark, the
 * header, what the document declares, and what its bytes look like. {@link Damage} then decodes it.
 */
public final class Encoding {
  /** A meta tag after this many bytes is looked for only if the page's bytes leave a doubt. */
  private static final int EARLY = 8192;

  private static final int SURELY_UTF_8 = 16;

  private static final int LONGEST_MARK = 4;

  private static final ByteSearch CHARSET = new ByteSearch("charset", 'h', 's');

  private static final Pattern PARAMETER =
      Pattern.compile("(?i);\\s*charset\\s*=\\s*[\"']?([^\"';,]*)");

  private static final List<ByteOrderMark> MARKS =
      List.of(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE);

  /** The start of an XML declaration in UTF-16, which stands in for a mark. */
  private static final List<ByteOrderMark> WIDE_DECLARATIONS =
      List.of(
          new ByteOrderMark("UTF-16LE", '<', 0, '?', 0),
          new ByteOrderMark("UTF-16BE", 0, '<', 0, '?'));

  private Encoding() {}

  /**
   * The charset for what a page sends, as a form does. A page that is all ASCII reads the same in
   * any, so {@link #of} has not looked for a late meta tag there.
   */
  public static Charset ofForms(byte[] body, @Nullable String contentType, Charset read) {
    boolean open =
        read.equals(UTF_8)
            && (contentType == null || !PARAMETER.matcher(contentType).find())
            && extraBytesAsUtf8(body) == 0;
    return Objects.requireNonNullElse(open ? inLateMeta(body) : null, read);
  }

  /** For XML and JSON, which are UTF-8 unless they say otherwise, the first kilobyte is enough. */
  public static Charset of(byte[] body, @Nullable String contentType, PageFormat format) {
    Charset charset = startingWith(body, MARKS);
    if (charset == null && contentType != null) {
      Matcher parameter = PARAMETER.matcher(contentType);
      charset = parameter.find() ? Charsets.named(parameter.group(1)) : null;
    }
    if (charset == null && format == PageFormat.HTML && !PageFormat.isXhtml(contentType)) {
      charset = inEarlyMeta(body);
    }
    if (charset == null && (format == PageFormat.HTML || format == PageFormat.XML)) {
      charset = inXmlDeclaration(body);
    }
    if (charset == null && format == PageFormat.HTML && PageFormat.isXhtml(contentType)) {
      charset = inEarlyMeta(body);
    }
    if (charset == null && (format == PageFormat.HTML || format == PageFormat.TEXT)) {
      charset = undeclared(body, contentType, format);
    }
    return charset == null ? UTF_8 : charset;
  }

  private static @Nullable Charset undeclared(
      byte[] body, @Nullable String contentType, PageFormat format) {
    int extra = extraBytesAsUtf8(body);
    if (extra == 0) {
      return StructuralEncodingRules.detectIso2022(body);
    } else if (extra > 0) {
      // A few bytes of another charset can be valid UTF-8 by chance.
      return extra < SURELY_UTF_8 && format == PageFormat.HTML ? inLateMeta(body) : UTF_8;
    }
    StructuralEncodingRules.Utf8Stats utf8 = StructuralEncodingRules.utf8Stats(body);
    Charset late = format == PageFormat.HTML ? inLateMeta(body) : null;
    // A guess would turn a few broken bytes, or an image, into text that looks sound.
    if (late != null
        || utf8.sequences() > utf8.errors()
        || PageFormat.of(contentType, body) == PageFormat.BINARY) {
      return late;
    }
    return CharsetGuess.of(body);
  }

  /**
   * How many more bytes than characters the page has in UTF-8, so 0 for ASCII; or -1 if it is not
   * UTF-8. It stops counting once chance is ruled out.
   */
  private static int extraBytesAsUtf8(byte[] body) {
    CharsetDecoder decoder = UTF_8.newDecoder();
    ByteBuffer bytes = ByteBuffer.wrap(body);
    // The JDK is quickest on the ASCII at the start of each call, so the pieces are small.
    CharBuffer piece = CharBuffer.allocate(1024);
    int characters = 0;
    while (bytes.hasRemaining() && bytes.position() - characters < SURELY_UTF_8) {
      if (decoder.decode(bytes, piece.clear(), true).isError()) {
        return -1;
      }
      characters += piece.position();
    }
    return bytes.position() - characters;
  }

  private static @Nullable Charset inXmlDeclaration(byte[] body) {
    String head = new String(body, 0, Math.min(1024, body.length), ISO_8859_1);
    Matcher declaration =
        XmlStreamReader.ENCODING_PATTERN.matcher(
            head.substring(XmlRepair.startOf(head)).stripLeading());
    return declaration.lookingAt()
        ? Charsets.declared(declaration.group(1).replaceAll("[\"']", ""))
        : startingWith(body, WIDE_DECLARATIONS);
  }

  /** Most pages have the tag in their first kilobyte, and many of the rest have none. */
  private static @Nullable Charset inEarlyMeta(byte[] body) {
    Charset first = inMeta(body, 1024);
    return first != null ? first : inMetaWithin(body, EARLY);
  }

  private static @Nullable Charset inMetaWithin(byte[] body, int length) {
    int last = CHARSET.lastBefore(body, length);
    return last < 0 ? null : inMeta(body, last + 256);
  }

  /** What a meta tag anywhere on the page declares. */
  private static @Nullable Charset inLateMeta(byte[] body) {
    return inMetaWithin(body, body.length);
  }

  private static @Nullable Charset inMeta(byte[] body, int length) {
    return new MetaSearch(body, Math.min(length, body.length)).find();
  }

  private static @Nullable Charset startingWith(byte[] body, List<ByteOrderMark> marks) {
    int[] first = new int[Math.min(LONGEST_MARK, body.length)];
    Arrays.setAll(first, i -> body[i] & 0xff);
    for (ByteOrderMark mark : marks) {
      if (mark.matches(first)) {
        return Charset.forName(mark.getCharsetName());
      }
    }
    return null;
  }

  /** Decodes up to {@code length} bytes. A byte order mark sets the charset, and is left out. */
  public static String text(byte[] body, int length, Charset charset) {
    return Damage.decode(
        body,
        afterMark(body),
        Math.min(length, body.length),
        Objects.requireNonNullElse(startingWith(body, MARKS), charset));
  }

  /** Where the text starts. */
  public static int afterMark(byte[] body) {
    Charset marked = startingWith(body, MARKS);
    return marked == null ? 0 : marked.equals(UTF_8) ? 3 : 2;
  }

  /** HTML's own search for a meta tag. It passes over comments and unknown labels. */
  private static final class MetaSearch extends MetaScanner {
    private final byte[] body;
    private final int end;
    private int at;
    private @Nullable Charset found;

    MetaSearch(byte[] body, int end) {
      this.body = body;
      this.end = end;
    }

    @Nullable Charset find() {
      try {
        stateLoop(stateSave);
        return found;
      } catch (IOException | SAXException e) {
        throw new IllegalStateException("only read and tryCharset could throw these", e);
      }
    }

    @Override
    protected int read() {
      return at < end ? body[at++] & 0xff : -1;
    }

    @Override
    protected boolean tryCharset(String label) {
      found = Charsets.declared(label);
      return found != null;
    }
  }
}

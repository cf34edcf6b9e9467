package dev.weir.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.commons.io.ByteOrderMark;
import org.apache.tika.detect.EncodingResult;
import org.apache.tika.io.TikaInputStream;
import org.apache.tika.metadata.HttpHeaders;
import org.apache.tika.metadata.Metadata;
import org.apache.tika.parser.ParseContext;
import org.apache.tika.parser.html.charsetdetector.StandardHtmlEncodingDetector;
import org.jspecify.annotations.Nullable;

/** Which charset a page is in, by the browsers' rules. */
final class Encoding {
  private static final StandardHtmlEncodingDetector DETECTOR = new StandardHtmlEncodingDetector();
  private static final List<ByteOrderMark> MARKS =
      List.of(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE);

  /** The web has few different headers, and reading one takes as long as finding a title. */
  private static final Cache<String, @Nullable Charset> BY_HEADER =
      Caffeine.newBuilder().maximumSize(64).executor(Runnable::run).build();

  private Encoding() {}

  /** The byte order mark, else the header, else for HTML a meta tag, else UTF-8. */
  static Charset of(byte[] body, @Nullable String contentType, boolean html) {
    Charset charset = ofMark(body);
    if (charset == null && contentType != null) {
      charset = BY_HEADER.get(contentType, type -> declared(type, new byte[0]));
    }
    if (charset == null && html) {
      charset = declared(contentType, body);
    }
    return charset == null ? UTF_8 : charset;
  }

  static @Nullable Charset ofMark(byte[] body) {
    for (ByteOrderMark mark : MARKS) {
      if (body.length >= mark.length()
          && Arrays.equals(body, 0, mark.length(), mark.getBytes(), 0, mark.length())) {
        return Charset.forName(mark.getCharsetName());
      }
    }
    return null;
  }

  /** Decodes up to {@code length} bytes. A byte order mark sets the charset, and is left out. */
  static String text(byte[] body, int length, Charset charset) {
    int start = afterMark(body);
    return new String(
        body,
        start,
        Math.min(length, body.length) - start,
        Objects.requireNonNullElse(ofMark(body), charset));
  }

  /** Where the text starts. */
  static int afterMark(byte[] body) {
    Charset marked = ofMark(body);
    return marked == null ? 0 : marked.equals(UTF_8) ? 3 : 2;
  }

  static @Nullable Charset declared(@Nullable String contentType, byte[] html) {
    Metadata metadata = new Metadata();
    metadata.set(HttpHeaders.CONTENT_TYPE, contentType);
    try (TikaInputStream in = TikaInputStream.get(html)) {
      List<EncodingResult> found = DETECTOR.detect(in, metadata, new ParseContext());
      return found.isEmpty() ? null : found.get(0).getDecodeAs();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

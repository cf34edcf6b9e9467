package dev.weir.document.text;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.tika.detect.EncodingResult;
import org.apache.tika.io.TikaInputStream;
import org.apache.tika.metadata.Metadata;
import org.apache.tika.parser.ParseContext;
import org.apache.tika.parser.html.charsetdetector.StandardHtmlEncodingDetector;
import org.jspecify.annotations.Nullable;

/**
 * Turns the labels that pages and users write into charsets, as the Encoding Standard does.
 * Thread-safe.
 */
public final class Charsets {
  private static final Pattern LABEL = Pattern.compile("[\\w.:+-]{1,40}");

  /** The web has few different labels, and Tika takes a millisecond for each. */
  private static final Cache<String, @Nullable Charset> IN_BROWSERS =
      Caffeine.newBuilder().maximumSize(256).executor(Runnable::run).build();

  private Charsets() {}

  /** The charset of a label in a header or a query; null if it is unknown. */
  public static @Nullable Charset named(String label) {
    String name = label.strip();
    if (name.equalsIgnoreCase("utf-8")) {
      return UTF_8; // Most runs therefore never load Tika's tables, which takes half a second.
    } else if (!LABEL.matcher(name).matches()) {
      return null;
    }
    Charset java =
        Character.isLetterOrDigit(name.charAt(0)) && Charset.isSupported(name)
            ? Charset.forName(name)
            : null;
    if (java != null && java.name().matches("UTF-.*|ISO-2022-.*")) {
      return java.equals(UTF_16) ? UTF_16LE : java;
    }
    Charset browsers = inBrowsers(name);
    return browsers != null ? browsers : java;
  }

  /** The Content-Type with this label in place of any that it has. */
  public static String into(@Nullable String contentType, String label) {
    return (contentType == null ? "" : contentType.split(";", 2)[0]) + "; charset=" + label;
  }

  /**
   * The charset of a label in the document. That could be read as ASCII, so it is not in UTF-16.
   */
  static @Nullable Charset declared(String label) {
    Charset charset = named(label);
    return charset == null || new String(new byte[] {'<'}, charset).equals("<") ? charset : UTF_8;
  }

  /** What browsers decode under this label, often a superset; null if they do not know it. */
  public static @Nullable Charset inBrowsers(String label) {
    return IN_BROWSERS.get(label, Charsets::askTika);
  }

  /** Tika applies the standard's table of labels only to a meta tag. */
  private static @Nullable Charset askTika(String label) {
    try (TikaInputStream in =
        TikaInputStream.get(("<meta charset=" + label + ">").getBytes(UTF_8))) {
      List<EncodingResult> found =
          new StandardHtmlEncodingDetector().detect(in, new Metadata(), new ParseContext());
      Charset charset = found.isEmpty() ? null : found.get(0).getDecodeAs();
      return charset != null && Charset.isSupported(charset.name()) ? charset : null;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

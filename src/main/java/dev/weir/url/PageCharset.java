package dev.weir.url;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Encodes the queries and forms of a page, which a browser sends in the page's own charset. */
public final class PageCharset {
  private static final Pattern NOT_ASCII = Pattern.compile("[^\\x00-\\x7f]+");

  private PageCharset() {}

  /** The charset that a page in this one sends. */
  public static Charset sentFor(Charset page) {
    return page.name().startsWith("UTF-") || !page.canEncode() ? UTF_8 : page;
  }

  /** A character that the charset lacks is sent as a character reference, in decimal. */
  public static byte[] bytes(String text, Charset charset) {
    CharsetEncoder encoder = charset.newEncoder();
    StringBuilder known = new StringBuilder(text.length());
    text.codePoints()
        .forEach(
            c -> {
              if (c < 128 || encoder.canEncode(Character.toString(c))) {
                known.appendCodePoint(c);
              } else {
                known.append("&#").append(c).append(';');
              }
            });
    return known.toString().getBytes(charset);
  }

  /** A name or a value of a form, percent-encoded. */
  public static String escape(String text, Charset charset) {
    return URLEncoder.encode(new String(bytes(text, charset), ISO_8859_1), ISO_8859_1);
  }

  /**
   * The link with its query percent-encoded. A path is always in UTF-8. Most links never ask for
   * the charset.
   */
  public static String inQuery(String link, Supplier<Charset> page) {
    int start = link.indexOf('?');
    int end = link.indexOf('#') < 0 ? link.length() : link.indexOf('#');
    if (start < 0 || start > end) {
      return link;
    }
    return link.substring(0, start)
        + NOT_ASCII
            .matcher(link.substring(start, end))
            .replaceAll(text -> escape(text.group(), sentFor(page.get())))
        + link.substring(end);
  }
}

package dev.weir.document.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import java.io.IOException;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jsoup.parser.Parser;
import org.jsoup.parser.TagSet;
import org.jspecify.annotations.Nullable;

/** How a page's bytes are read. */
public enum PageFormat {
  HTML,
  XML,
  JSON,
  TEXT,
  CSV,
  XLSX,
  PDF,
  BINARY;

  /** So many bytes tell a format. */
  public static final int HEAD = 1024;

  private static final Set<String> FEEDS =
      Set.of("rss", "feed", "rdf:RDF", "urlset", "sitemapindex");
  private static final Pattern MEDIA =
      Pattern.compile("(image|audio|video|font)/.*|application/(pdf|zip|msword|wasm)");

  /** By Content-Type, and by the first kilobyte where that is generic, or HTML over a feed. */
  public static PageFormat of(@Nullable String contentType, byte[] bytes) {
    String type = mediaType(contentType);
    if (type.equals("text/html") || isXhtml(contentType)) {
      return FEEDS.contains(rootName(head(bytes))) ? XML : HTML;
    }
    if (type.endsWith("/xml") || type.endsWith("+xml")) {
      return XML;
    }
    if (type.endsWith("/json") || type.endsWith("+json")) {
      return JSON;
    }
    return MEDIA.matcher(type).matches() ? BINARY : sniff(head(bytes));
  }

  /**
   * As {@link #of}, but a PDF and a ZIP file, which may be a workbook, are known whatever they are
   * called.
   */
  public static PageFormat toRead(@Nullable String contentType, byte[] bytes) {
    return isZip(bytes) ? XLSX : startsWith(bytes, "%PDF-") ? PDF : of(contentType, bytes);
  }

  public static boolean isZip(byte[] bytes) {
    return startsWith(bytes, "PK\3\4") || startsWith(bytes, "PK\5\6");
  }

  private static boolean startsWith(byte[] bytes, String start) {
    return bytes.length >= start.length()
        && bytes[0] == start.charAt(0)
        && new String(bytes, 0, start.length(), ISO_8859_1).equals(start);
  }

  /** Whether a query sees a page of this format as JSON. */
  public boolean givesJson() {
    return this == JSON || isTable();
  }

  public boolean isTable() {
    return this == CSV || this == XLSX;
  }

  /**
   * For CSV, a workbook and a PDF: throws a {@link Fault} if the bytes are plainly something else.
   */
  public void require(byte[] bytes) {
    String head = head(bytes);
    PageFormat look = toRead(null, bytes);
    boolean fits =
        switch (this) {
          case CSV -> mayBeCsv(look, head);
          case PDF -> head.contains("%PDF-");
          default -> look == this;
        };
    if (!fits) {
      String wanted = this == CSV ? "CSV" : this == PDF ? "a PDF" : "an xlsx workbook";
      throw new Fault(
          Reason.BAD_DOCUMENT, "the page is not %s; it is %s".formatted(wanted, describe(bytes)));
    }
  }

  /**
   * A header may start with a bracket, as in {@code <TICKER>}, and a cell may hold a stray control
   * character.
   */
  private static boolean mayBeCsv(PageFormat look, String head) {
    return switch (look) {
      case TEXT -> !head.isEmpty();
      case XML -> !head.startsWith("<?xml");
      case BINARY -> head.chars().filter(c -> c < '\t').count() <= 2;
      default -> false;
    };
  }

  /** What the bytes look like, for a message. */
  public static String describe(byte[] bytes) {
    if (head(bytes).startsWith("\u00D0\u00CF\u0011\u00E0")) {
      return "an Office file that is encrypted or in an old format such as xls";
    }
    return switch (toRead(null, bytes)) {
      case HTML -> "an HTML page";
      case XML -> "XML";
      case JSON -> "JSON";
      case XLSX -> "a ZIP file or a workbook";
      case PDF -> "a PDF";
      case BINARY -> "binary";
      case TEXT, CSV -> head(bytes).isEmpty() ? "empty" : "text";
    };
  }

  /** Whether it is HTML, and not JSON, XML or a file that a server only calls so. */
  public static boolean isSurelyHtml(@Nullable String contentType, byte[] bytes) {
    String head = head(bytes);
    PageFormat look = sniff(head);
    return of(contentType, bytes) == HTML
        && look != JSON
        && look != BINARY
        && !(look == XML && head.startsWith("<?xml"));
  }

  public static boolean isXhtml(@Nullable String contentType) {
    return mediaType(contentType).equals("application/xhtml+xml");
  }

  private static String mediaType(@Nullable String contentType) {
    if (contentType == null) {
      return "";
    }
    int end = contentType.indexOf(';');
    return (end < 0 ? contentType : contentType.substring(0, end)).strip().toLowerCase(Locale.ROOT);
  }

  private static String head(byte[] bytes) {
    return Encoding.text(bytes, HEAD, ISO_8859_1).stripLeading();
  }

  private static PageFormat sniff(String head) {
    if (head.chars().anyMatch(c -> c < '\t') || head.startsWith("%PDF-")) {
      return BINARY;
    }
    if (!head.startsWith("<")) {
      return startsAsJson(head) ? JSON : TEXT;
    }
    String root = rootName(head).toLowerCase(Locale.ROOT);
    if (root.equals("html") || head.toLowerCase(Locale.ROOT).contains("<!doctype html")) {
      return HTML;
    }
    boolean htmlTag = root.isEmpty() || TagSet.Html().get(root, Parser.NamespaceHtml) != null;
    return head.startsWith("<?xml") || !htmlTag ? XML : HTML;
  }

  /** Three good tokens tell {@code [1, 2]} from a log that starts with {@code [2026-01-02]}. */
  private static boolean startsAsJson(String head) {
    if (!head.startsWith("[")) {
      return head.startsWith("{");
    }
    try (JsonParser parser = Json.MAPPER.createParser(head)) {
      parser.nextToken();
      JsonToken first = parser.nextToken();
      return first == JsonToken.VALUE_STRING
          || first.isStructEnd()
          || first.isStructStart()
          || parser.nextToken() != null;
    } catch (IOException e) {
      return false;
    }
  }

  /** The name of the first element, past declarations and comments; empty if there is none. */
  private static String rootName(String head) {
    int at = head.startsWith("<") ? 0 : -1;
    while (at >= 0 && (head.startsWith("<?", at) || head.startsWith("<!", at))) {
      int end = head.indexOf(head.startsWith("<!--", at) ? "-->" : ">", at);
      at = end < 0 ? -1 : head.indexOf('<', end);
    }
    if (at < 0) {
      return "";
    }
    int end = at + 1;
    while (end < head.length() && head.charAt(end) > ' ' && "/>".indexOf(head.charAt(end)) < 0) {
      end++;
    }
    return head.substring(at + 1, end);
  }
}

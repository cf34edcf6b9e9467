package dev.weir.document;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.document.partial.EarlyStopGoal;
import dev.weir.document.partial.Projection;
import dev.weir.document.pdf.PdfDocument;
import dev.weir.document.table.CsvGrid;
import dev.weir.document.table.SheetGrid;
import dev.weir.document.text.Encoding;
import dev.weir.document.text.PageFormat;
import dev.weir.document.tree.FormOwners;
import dev.weir.document.tree.MetaRefresh;
import dev.weir.document.tree.Nodes;
import dev.weir.event.Fault;
import dev.weir.event.Reason;
import dev.weir.event.UserObject;
import dev.weir.limit.HeapShare;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;
import org.apache.commons.io.function.Uncheck;
import org.jsoup.nodes.Document;
import org.jspecify.annotations.Nullable;

/** A page's bytes, read as one format. Parsed at most once, on first use. For one thread. */
public final class PageBody {
  private final byte[] bytes;
  private final @Nullable String contentType;
  private final PageFormat format;
  private final HeapShare heap;
  private final Needs needs;
  private final @Nullable String sheet;
  private final Shared shared;
  private @Nullable List<Match> rows;
  private @Nullable Document tree;
  private @Nullable JsonNode json;
  private @Nullable Charset charset;
  private @Nullable Charset charsetOfForms;
  private @Nullable FormOwners forms;
  private @Nullable Document wholeHtml;

  /**
   * What a query asks of an HTML tree.
   *
   * @param goals if not empty, parsing may stop once all of these are settled
   * @param projection the nodes that must be built
   * @param mayRunAway whether a selector can run away within one element; see {@code
   *     DeadlineElement}
   * @param hasRefreshes the query is sure to parse the page to its end, and the projection has the
   *     tags of {@link MetaRefresh}
   * @param parser builds it
   */
  public record Needs(
      List<EarlyStopGoal> goals,
      Projection projection,
      boolean mayRunAway,
      boolean hasRefreshes,
      HtmlParser parser) {
    /** Every node of the page. */
    public static Needs all(boolean mayRunAway, HtmlParser parser) {
      return new Needs(List.of(), Projection.ALL, mayRunAway, false, parser);
    }

    /** The same, but with every node of the page. */
    public Needs whole() {
      return all(mayRunAway, parser);
    }

    /** For two queries on one tree. Only the whole page shows that a test does not match. */
    public Needs plus(Needs test) {
      return new Needs(
          List.of(),
          projection.plus(test.projection),
          mayRunAway || test.mayRunAway,
          hasRefreshes,
          parser);
    }
  }

  /** A way to read the bytes. */
  private record Reading(PageFormat format, @Nullable String sheet) {}

  /** What all readings of a page share. */
  private static final class Shared {
    final Map<Reading, PageBody> readings = new HashMap<>(4);
    @Nullable String doubt;
  }

  public PageBody(byte[] bytes, @Nullable String contentType, Needs needs, HeapShare heap) {
    this(bytes, contentType, PageFormat.of(contentType, bytes), needs, heap);
  }

  public PageBody(
      byte[] bytes, @Nullable String contentType, PageFormat format, Needs needs, HeapShare heap) {
    this(bytes, contentType, new Reading(format, null), needs, heap, new Shared());
  }

  private PageBody(
      byte[] bytes,
      @Nullable String contentType,
      Reading reading,
      Needs needs,
      HeapShare heap,
      Shared shared) {
    this.bytes = bytes;
    this.contentType = contentType;
    this.format = reading.format();
    this.sheet = reading.sheet();
    this.needs = needs;
    this.heap = heap;
    this.shared = shared;
  }

  /** A match's text, read as a document of its own; or why it is none. */
  public static Match embedded(String text, PageFormat format, HeapShare heap) {
    if (format == PageFormat.JSON) {
      return JsonText.embedded(text, heap);
    }
    Needs whole = Needs.all(true, HtmlReader::read);
    PageBody body =
        new PageBody(
                text.getBytes(StandardCharsets.UTF_8), "text/plain; charset=utf-8", whole, heap)
            .as(format);
    try {
      return heap.buildBriefly(
          text.length(),
          () -> format == PageFormat.CSV ? body.wholeTable() : new Match.Markup(body.tree()));
    } catch (Fault fault) {
      if (fault.reason() != Reason.BAD_DOCUMENT) {
        throw fault;
      }
      return new Match.Unreadable("the match's text cannot be parsed: " + fault.getMessage());
    }
  }

  private Match wholeTable() {
    return PageRows.firstRagged(rows())
        .map(Match.class::cast)
        .orElseGet(() -> new Match.Value(json()));
  }

  /** A body as one value: JSON as it is, and anything else as its text. */
  public static Match value(byte[] bytes, @Nullable String contentType, HeapShare heap) {
    PageFormat format = PageFormat.of(contentType, bytes);
    if (format == PageFormat.BINARY) {
      return new Match.Unreadable("the response is binary, not JSON or text");
    }
    String text = Encoding.text(bytes, bytes.length, Encoding.of(bytes, contentType, format));
    return format == PageFormat.JSON
        ? JsonText.embedded(text, heap)
        : new Match.Value(TextNode.valueOf(text));
  }

  /** The charset in which an HTML page is read. */
  public static Charset charsetOfHtml(byte[] bytes, @Nullable String contentType) {
    return Encoding.of(bytes, contentType, PageFormat.HTML);
  }

  public PageFormat format() {
    return format;
  }

  /** The same page, to be parsed in full whatever the query needs. */
  public PageBody whole() {
    return new PageBody(bytes, contentType, Needs.all(false, needs.parser()), heap);
  }

  /** All nodes of the page as HTML, whatever it calls itself and whatever the query needs. */
  public Document wholeHtml() {
    if (wholeHtml == null) {
      wholeHtml = whole().as(PageFormat.HTML).tree();
    }
    return wholeHtml;
  }

  /** What its first bytes say that it is, or else what it calls itself. */
  public PageFormat looksLike() {
    PageFormat look = PageFormat.of(null, bytes);
    boolean vague =
        look == PageFormat.TEXT
            || (look == PageFormat.XML && PageFormat.isSurelyHtml(contentType, bytes));
    return vague && PageFormat.of(contentType, bytes) == PageFormat.HTML ? PageFormat.HTML : look;
  }

  public int size() {
    return bytes.length;
  }

  /** Its bytes, which must not be changed. */
  public byte[] bytes() {
    return bytes;
  }

  /** The same bytes under another format. */
  public PageBody as(PageFormat other) {
    return other == format ? this : as(new Reading(other, null));
  }

  /** The same bytes as a workbook, of which this sheet is read. */
  public PageBody sheet(String name) {
    return as(new Reading(PageFormat.XLSX, name));
  }

  private PageBody as(Reading reading) {
    return shared.readings.computeIfAbsent(
        reading, absent -> new PageBody(bytes, contentType, reading, needs, heap, shared));
  }

  public void doubt(String why) {
    shared.doubt = why;
  }

  /** What has been left out in reading the page so far; null if nothing has. */
  public @Nullable String doubt() {
    return shared.doubt;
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
      case HTML -> needs.parser().parse(bytes, ownCharset(), isXhtml(), needs, heap);
      case XML -> heap.build(bytes.length, () -> XmlReader.whole(bytes, contentType, heap));
      case TEXT, JSON, CSV -> heap.build(bytes.length, () -> Nodes.holding(text()));
      case XLSX -> Nodes.holding(json().toString());
      case PDF -> pdf();
      case BINARY -> throw binary();
    };
  }

  private Document pdf() {
    PdfDocument pdf = PdfDocument.read(bytes, heap);
    shared.doubt = pdf.missing();
    return pdf.tree();
  }

  /** The page as JSON, whatever it calls itself: many APIs answer as {@code text/html}. */
  public JsonNode json() {
    if (format == PageFormat.BINARY || format == PageFormat.PDF) {
      throw binary();
    } else if (json == null && format.isTable()) {
      json = PageRows.json(rows());
      PageRows.firstRagged(rows()).ifPresent(row -> shared.doubt = row.message());
    } else if (json == null) {
      json =
          heap.build(
              bytes.length, () -> JsonText.document(bytes, as(PageFormat.JSON).ownCharset(), heap));
    }
    return json;
  }

  /** For CSV or a workbook: its rows, including those that cannot be read. */
  public List<Match> rows() {
    if (rows == null) {
      rows = Uncheck.get(this::readRows);
    }
    return rows;
  }

  private List<Match> readRows() throws IOException {
    if (format == PageFormat.CSV) {
      return PageRows.of(new CsvGrid(new ByteArrayInputStream(bytes), contentType), heap);
    }
    try (SheetGrid grid = SheetGrid.of(bytes, sheet, heap)) {
      return PageRows.of(grid, heap);
    }
  }

  /** The whole page as it is written. */
  public String text() {
    return Encoding.text(bytes, bytes.length, ownCharset());
  }

  /**
   * The charset in which the page has been read as markup, or else is read under its own format.
   */
  public Charset charset() {
    if (as(PageFormat.HTML).tree == null) {
      return (as(PageFormat.XML).tree != null ? as(PageFormat.XML) : this).ownCharset();
    } else if (charsetOfForms == null) {
      charsetOfForms = Encoding.ofForms(bytes, contentType, as(PageFormat.HTML).ownCharset());
    }
    return charsetOfForms;
  }

  private boolean isXhtml() {
    return PageFormat.isXhtml(contentType);
  }

  private Charset ownCharset() {
    if (charset == null) {
      charset = Encoding.of(bytes, contentType, format);
    }
    return charset;
  }

  /**
   * The content of the {@code <meta http-equiv=refresh>} tags that a browser with scripts would
   * see.
   */
  public List<String> refreshes() {
    // A browser has followed the refresh of a rendered page by itself.
    if (format != PageFormat.HTML || isRendered()) {
      return List.of();
    } else if (needs.hasRefreshes()) {
      return MetaRefresh.in(tree());
    }
    // In UTF-16 the bytes do not spell the attribute.
    boolean wide = ownCharset().name().startsWith("UTF-16");
    int end = wide ? bytes.length : MetaRefresh.lastEnd(bytes);
    if (end == 0) {
      return List.of();
    }
    return MetaRefresh.in(parseAll(needs.parser(), Arrays.copyOf(bytes, end)));
  }

  private Document parseAll(HtmlParser parser, byte[] html) {
    return parser.parse(html, ownCharset(), isXhtml(), Needs.all(false, parser), heap);
  }

  public boolean isRendered() {
    return needs.parser() instanceof DomReader;
  }

  public long checksum() {
    CRC32C checksum = new CRC32C();
    checksum.update(bytes);
    return checksum.getValue();
  }

  /** The forms of this HTML page. */
  public FormOwners forms() {
    if (forms == null) {
      HtmlParser twin = isRendered() ? needs.parser() : HtmlReader::byJsoup;
      forms = new FormOwners(tree(), parseAll(twin, bytes));
    }
    return forms;
  }

  private Fault binary() {
    return new Fault(
        Reason.BAD_DOCUMENT,
        "the page is %s%s, which this query cannot read; if that is wrong, set parse"
            .formatted(
                PageFormat.describe(bytes),
                contentType == null ? "" : " (" + UserObject.shorten(contentType) + ")"));
  }
}

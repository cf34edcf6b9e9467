package dev.weir.document.html;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.document.partial.Projection;
import dev.weir.document.text.Damage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.DataNode;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The direct parser must build jsoup's very tree, or leave the page to it. */
class DirectParserTest {
  private static final Charset WESTERN = Charset.forName("windows-1252");

  /** Tags whose rules meet. A page draws on one family and a few strays. */
  private static final String[] FAMILIES = {
    "table tr td th tbody",
    "table caption colgroup col thead tr td",
    "table td b form input p",
    "a b i p div span",
    "b font u p li object",
    "ul ol li p div address",
    "dl dt dd p h1 h2",
    "select option optgroup hr p",
    "html head body meta title p",
    "head template noscript link p b",
    "svg g title clippath a p",
    "form div p button li",
    "ruby rb rt rp rtc p"
  };

  private static final String[] STRAYS =
      ("a abbr address applet area article aside b base basefont bgsound big blockquote body br"
              + " button caption center code col colgroup dd desc details dialog dir div dl dt em"
              + " embed fieldset figcaption figure font footer foreignObject form frame frameset h1"
              + " h6 head header hgroup hr html i iframe image img input keygen label li link"
              + " listing main marquee math menu meta name nav nobr noembed noframes noscript"
              + " object ol optgroup option p param plaintext pre rb rp rt rtc ruby s script search"
              + " section select small source span strike strong style sub summary svg table tbody"
              + " td template textarea tfoot th thead title tr track tt u ul var wbr xmp x-y DIV")
          .split(" ");

  private static final String[] TEXTS = {
    "x", " ", " ", "\n", "\r\n y", " z ", "<!--c-->", "&amp;", "&#10;", "<!doctype html>"
  };

  private static final String[] ATTRIBUTES = {
    "", "", "", "", "", "/", " id=a", " id=b k", " type=hidden", " viewbox='1'"
  };

  /** Pieces of tokens, which join into every way of writing one wrongly. */
  private static final String[] SCRAPS =
      ("<|<|>|>|>|</|/|=|\"|'| | |\n|\r|\f|\0|\1|a|B|é|😀|&|&amp|&amp;|&copy|&notin|&lt;|&frac12|&#|&#x|&#X|65"
              + "|150|0|d800|99999999999|;|;|#|-|--|<!--|-->|--!>|!|<!|<?|<?xml |?|<![CDATA[|]]>|<p |<p "
              + "|<a b=|<a b='|<i b=\"|</p|<script>|<script |</script>|</SCRIPT |<style>|</style>"
              + "|<title>|</title>|<textarea>|</textarea>|<pre>|&NewLine;|<svg |<svg>|</svg>"
              + "|<!DOCTYPE |html| PUBLIC \"HTML\"|<table>")
          .split("\\|");

  private final Random random = new Random(Long.getLong("weir.seed", 8));
  private final int rounds = 40 * Integer.getInteger("weir.rounds", 500);

  @Test
  void agreesWithJsoupOnTagSoup() {
    agreesAndParsesAtLeast(
        0.62,
        () -> {
          String[] tags = (pick(FAMILIES) + " " + pick(STRAYS) + " " + pick(STRAYS)).split(" ", -1);
          StringBuilder html = new StringBuilder();
          for (int i = random.nextInt(24); i > 0; i--) {
            html.append(
                switch (random.nextInt(7)) {
                  case 0 -> pick(TEXTS);
                  case 1, 2 -> "</" + pick(tags) + ">";
                  default -> startTag(pick(tags));
                });
          }
          return html.toString();
        });
  }

  private String startTag(String name) {
    boolean closed = TagGroup.of(name).isText() && random.nextInt(4) > 0;
    return "<" + name + pick(ATTRIBUTES) + ">" + (closed ? pick(TEXTS) + "</" + name + ">" : "");
  }

  @Test
  void agreesWithJsoupOnBrokenTokens() {
    agreesAndParsesAtLeast(
        0.39,
        () -> {
          String[] scraps = Stream.generate(() -> pick(SCRAPS)).limit(9).toArray(String[]::new);
          return pick("", "x", "x", "<p a='", "<script>", "<script><!--<script>")
              + Stream.generate(() -> pick(scraps))
                  .limit(random.nextInt(14))
                  .collect(Collectors.joining())
              + pick("", ">", "'>y", "</script>y</script>");
        });
  }

  /** A parser that left every page to jsoup would agree too, so this share must be its own. */
  private void agreesAndParsesAtLeast(double share, Supplier<String> pages) {
    int parsed = 0;
    for (int round = 0; round < rounds; round++) {
      String html = pages.get();
      byte[] bytes = html.getBytes(UTF_8);
      try {
        agrees(bytes, round % 8 == 0 ? WESTERN : UTF_8, html);
        parsed++;
      } catch (IrregularPage e) {
        assertThat(e).hasMessageMatching(".+");
      }
    }
    assertThat((double) parsed / rounds).as("share parsed directly").isGreaterThan(share);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "<?xml version='1.0'?>\n<!DOCTYPE html PUBLIC '-//W3C//DTD XHTML 1.0//EN' 'x.dtd'><p>x<table></table>",
        "<html><head></head> <script>s</script> <body>x</body> <!--c--></html> <p>late",
        "<ul><li>a<li><b>b<li>c</ul></div></span><p>d<p>e</p></p></br>",
        "<table><form><input type=hidden><col><td>a<th>b<tr><td><table><caption>c</table></table>",
        "<head><noscript><img src=a></noscript><template><p>t</template></head>",
        "<a href='?a=1&copy=2&amp;b'>&copy 2001 &#8212; &nbsp;<a>b",
        "<svg viewbox=1><title>t</title><linearGradient/><path/></path><style>a{}</style></svg>",
        "<script><!-- document.write('<script></script>') --></script><![if IE]>x<![endif]>",
        "<noscript><base href=http://n/></noscript><base><base href=/r><base href=http://a/><base href=http://b/>",
        "</head> <base href=http://a/> <title>t</title><style></style>",
        "<select><optgroup><option>a<option>b</select><textarea>\n<b></textarea><pre>\r\nx</pre>"
      })
  void takesTheFaultsThatPagesCommonlyHave(String html) {
    agrees(html.getBytes(UTF_8), UTF_8, html);
  }

  /** Beyond limits of its own, jsoup drops and flattens. */
  @Test
  void agreesWithJsoupNearItsLimits() {
    agreesAndParsesUpTo(497, n -> "<div>".repeat(n) + "x");
    agreesAndParsesUpTo(23, n -> "<dd>" + "<span>".repeat(n) + "<dt>x");
    agreesAndParsesUpTo(499, n -> "<p" + numbered(" a", n) + ">");
    agreesAndParsesUpTo(10, n -> "<p" + numbered("><b a", n) + "><p>x");
    agreesAndParsesUpTo(3, n -> "<p>" + "<b>".repeat(n) + "<p>x");
    agreesAndParsesUpTo(
        498, n -> "<p><b>" + "<table><td><object></table>".repeat(n) + "</object><p>x");
  }

  private static String numbered(String prefix, int count) {
    return IntStream.range(0, count).mapToObj(i -> prefix + i).collect(Collectors.joining());
  }

  private static void agreesAndParsesUpTo(int size, IntFunction<String> pageOfSize) {
    for (int n = 0; n < 530; n += n == 30 ? 460 : 1) {
      String html = pageOfSize.apply(n);
      try {
        agrees(html.getBytes(UTF_8), UTF_8, html);
      } catch (IrregularPage e) {
        assertThat(n).as(e.getMessage()).isGreaterThan(size);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"<table>x</table>", "<b><p></b>", "<frameset>", "<p a='", "a\0b"})
  void leavesRepairsToJsoup(String html) {
    assertThatThrownBy(() -> parse(html.getBytes(UTF_8), UTF_8)).isInstanceOf(IrregularPage.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "&copy "})
  void leavesANumberLongerThanItsBufferToJsoup(String before) {
    leavesRepairsToJsoup("<p>" + before + "&#" + "0".repeat(3000) + "65;");
  }

  @Test
  void leavesAPageFullOfDetoursToJsoup() {
    leavesRepairsToJsoup("<p>AT&T".repeat(1000));
    leavesRepairsToJsoup(
        IntStream.range(0, 1000)
            .mapToObj(i -> "<g rare" + i + " />")
            .collect(Collectors.joining("", "<svg>", "</svg>")));
  }

  @ParameterizedTest
  @Timeout(20)
  @CsvSource({
    "'', '', <script><!--</script>",
    "<html>, </head>, ' <meta>'",
    "'', </body>, <!---->"
  })
  void takesLinearTime(String start, String middle, String repeated) {
    String html = start + "<!---->".repeat(200_000) + middle + repeated.repeat(200_000);
    assertThat(parse(html.getBytes(UTF_8), UTF_8).childrenSize()).isOne();
  }

  /**
   * Runs on every HTML file below {@code -Dweir.pages}. Only {@code -Dweir.irregular} of them, by
   * default none, may go to jsoup.
   */
  @Test
  @EnabledIfSystemProperty(named = "weir.pages", matches = ".+")
  void agreesWithJsoupOnRealPages() throws IOException {
    Map<Path, String> irregular = new TreeMap<>();
    int parsed = 0;
    try (Stream<Path> files = Files.walk(Path.of(System.getProperty("weir.pages")))) {
      for (Path file :
          files
              .filter(Files::isRegularFile)
              .filter(f -> f.toString().matches(".*\\.html(\\.gz)?"))
              .toList()) {
        try (InputStream in = Files.newInputStream(file)) {
          byte[] bytes =
              (file.toString().endsWith(".gz") ? new GZIPInputStream(in) : in).readAllBytes();
          agrees(bytes, UTF_8, file.toString());
          parsed++;
        } catch (IrregularPage e) {
          irregular.put(file, e.getMessage());
        }
      }
    }
    assertThat(parsed).isPositive();
    assertThat(irregular).hasSizeLessThanOrEqualTo(Integer.getInteger("weir.irregular", 0));
  }

  private static void agrees(byte[] bytes, Charset charset, String label) {
    String direct = describe(parse(bytes, charset));
    String text = Damage.decode(bytes, 0, bytes.length, charset).replaceAll("\r\n?", "\n");
    assertThat(direct).as("%s", label).isEqualTo(describe(Jsoup.parse(text)));
  }

  private static Document parse(byte[] bytes, Charset charset) {
    DirectParser parser = new DirectParser(bytes, 0, charset, Projection.ALL, () -> {});
    for (Element element = parser.next(); element != null; element = parser.next()) {
      assertThat(element.ownerDocument()).isSameAs(parser.document());
    }
    return parser.document();
  }

  /** All that a query can tell about a tree. */
  private static String describe(Document document) {
    document.outputSettings().prettyPrint(false);
    StringBuilder text =
        new StringBuilder(
            document.quirksMode() + " " + document.baseUri() + " " + document.outerHtml());
    document.traverse((node, depth) -> text.append("\n" + depth + " " + describe(node)));
    return text.toString();
  }

  private static String describe(Node node) {
    if (node instanceof Element element) {
      return element.tag().namespace()
          + " "
          + element.tagName()
          + " "
          + element.attributes().asList().stream()
              .map(at -> List.of(at.getKey(), at.getValue(), at.hasDeclaredValue()))
              .toList();
    }
    return node.nodeName()
        + " "
        + (node instanceof DataNode data ? data.getWholeData() : node.nodeValue());
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}

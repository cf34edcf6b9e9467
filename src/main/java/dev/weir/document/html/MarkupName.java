package dev.weir.document.html;

import dev.weir.document.partial.ElementTest;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Element;
import org.jsoup.parser.ParseSettings;
import org.jsoup.parser.Parser;
import org.jsoup.parser.Tag;
import org.jspecify.annotations.Nullable;

/**
 * The name of a tag or an attribute, in lower case. Threads share these without locks: a race only
 * works the same thing out twice.
 */
final class MarkupName {
  private static final int LONGEST_KEPT = 48;
  private static final long SCATTER = 0x9E3779B97F4A7C15L;

  private static final int SLOT_BITS = 12;

  /** The web uses few names, so the latest under each hash saves making most of them again. */
  private static final @Nullable MarkupName[] RECENT = new MarkupName[1 << SLOT_BITS];

  static final MarkupName HTML = new MarkupName("html");
  static final MarkupName HEAD = new MarkupName("head");
  static final MarkupName BODY = new MarkupName("body");
  static final MarkupName COLGROUP = new MarkupName("colgroup");
  static final MarkupName TBODY = new MarkupName("tbody");
  static final MarkupName TR = new MarkupName("tr");

  final String text;
  final TagGroup group;

  /** The start of the name as the page wrote it, which is the whole of most names. */
  private final long firstEight;

  /** That of the text, which would be two more reads from memory for each tag. */
  private final int length;

  private volatile @Nullable Tag tag;
  private volatile @Nullable InSvg inSvg;

  /**
   * How SVG spells a name, such as {@code viewBox}.
   *
   * @param element null if such a tag would end the drawing
   */
  record InSvg(@Nullable String element, String attribute) {}

  private MarkupName(String text) {
    this(text, 0);
  }

  private MarkupName(String text, long firstEight) {
    this.firstEight = firstEight;
    this.text = text;
    this.length = text.length();
    this.group = TagGroup.of(text);
  }

  /** The name between two places of a page. */
  static MarkupName of(MarkupScanner page, int start, int end) {
    long firstEight = page.firstEight(start, end);
    int length = end - start;
    long hash = (firstEight + 31L * length + page.bytes[end - 1]) * SCATTER;
    int slot = (int) (hash >>> (64 - SLOT_BITS));
    MarkupName name = RECENT[slot];
    if (name == null
        || name.firstEight != firstEight
        || name.length != length
        || (length > 8 && !page.spells(start, name.text))) {
      name = new MarkupName(decode(page, start, end), firstEight);
      // What other bytes stand for depends on the page's charset.
      if (length <= LONGEST_KEPT && ElementTest.isAscii(name.text)) {
        RECENT[slot] = name;
      }
    }
    return name;
  }

  private static String decode(MarkupScanner page, int start, int end) {
    char[] chars = page.decode(start, end).toCharArray();
    for (int i = 0; i < chars.length; i++) {
      IrregularPage.unless(chars[i] != 0, "a NUL");
      chars[i] = (char) MarkupScanner.lower(chars[i]);
    }
    return new String(chars);
  }

  boolean is(String other) {
    return text.equals(other);
  }

  /** As an HTML element. */
  Tag tag() {
    Tag known = tag;
    if (known == null) {
      known = Tag.valueOf(text, Parser.NamespaceHtml, ParseSettings.htmlDefault);
      IrregularPage.unless(is(known.name()), "a control character in a name");
      tag = known;
    }
    return known;
  }

  /** Asks jsoup, which has the standard's lists. They hold only letters and digits. */
  InSvg inSvg(JsoupCallLimit jsoupCalls) {
    InSvg known = inSvg;
    if (known == null) {
      known = new InSvg(text, text);
      if (text.matches("[a-z][a-z\\d]*")) {
        jsoupCalls.take();
        Element svg = Jsoup.parse("<svg " + text + "><" + text + ">").body().child(0);
        known =
            new InSvg(
                svg.childrenSize() == 0 ? null : svg.child(0).tagName(),
                svg.attributes().iterator().next().getKey());
      }
      inSvg = known;
    }
    return known;
  }
}

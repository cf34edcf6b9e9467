package dev.weir.document.html;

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

  /** The web uses few names, so the latest under each hash saves making most of them again. */
  private static final @Nullable MarkupName[] RECENT = new MarkupName[4096];

  static final MarkupName HTML = new MarkupName("html");
  static final MarkupName HEAD = new MarkupName("head");
  static final MarkupName BODY = new MarkupName("body");
  static final MarkupName COLGROUP = new MarkupName("colgroup");
  static final MarkupName TBODY = new MarkupName("tbody");
  static final MarkupName TR = new MarkupName("tr");

  final String text;
  final TagGroup group;
  private volatile @Nullable Tag tag;
  private volatile @Nullable InSvg inSvg;

  /**
   * How SVG spells a name, such as {@code viewBox}.
   *
   * @param element null if such a tag would end the drawing
   */
  record InSvg(@Nullable String element, String attribute) {}

  private MarkupName(String text) {
    this.text = text;
    this.group = TagGroup.of(text);
  }

  /** The name between two places of a page. */
  static MarkupName of(MarkupScanner page, int start, int end) {
    int hash = 0;
    for (int i = start; i < end; i++) {
      hash = 31 * hash + (page.bytes[i] | 0x20);
    }
    int slot = (hash ^ (hash >>> 12)) & (RECENT.length - 1);
    MarkupName name = RECENT[slot];
    if (name == null || name.text.length() != end - start || !page.spells(start, name.text)) {
      char[] chars = page.decode(start, end).toCharArray();
      for (int i = 0; i < chars.length; i++) {
        IrregularPage.unless(chars[i] != 0, "a NUL");
        chars[i] = (char) MarkupScanner.lower(chars[i]);
      }
      name = new MarkupName(new String(chars));
      if (chars.length <= LONGEST_KEPT) {
        RECENT[slot] = name;
      }
    }
    return name;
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
  InSvg inSvg(Detours detours) {
    InSvg known = inSvg;
    if (known == null) {
      known = new InSvg(text, text);
      if (text.matches("[a-z][a-z\\d]*")) {
        detours.take();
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

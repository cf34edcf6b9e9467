package dev.weir.extract.html;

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
final class Name {
  private static final int LONGEST_KEPT = 48;

  /** The web uses few names, so the latest under each hash saves making most of them again. */
  private static final @Nullable Name[] RECENT = new Name[4096];

  static final Name HTML = new Name("html");
  static final Name HEAD = new Name("head");
  static final Name BODY = new Name("body");
  static final Name COLGROUP = new Name("colgroup");
  static final Name TBODY = new Name("tbody");
  static final Name TR = new Name("tr");

  final String text;
  final Role role;
  private volatile @Nullable Tag tag;
  private volatile @Nullable InSvg inSvg;

  /**
   * How SVG spells a name, such as {@code viewBox}.
   *
   * @param element null if such a tag would end the drawing
   */
  record InSvg(@Nullable String element, String attribute) {}

  private Name(String text) {
    this.text = text;
    this.role = Role.of(text);
  }

  /** The name between two places of a page. */
  static Name of(Markup page, int start, int end) {
    int hash = 0;
    for (int i = start; i < end; i++) {
      hash = 31 * hash + (page.bytes[i] | 0x20);
    }
    int slot = (hash ^ (hash >>> 12)) & (RECENT.length - 1);
    Name name = RECENT[slot];
    if (name == null || name.text.length() != end - start || !page.spells(start, name.text)) {
      char[] chars = page.decode(start, end).toCharArray();
      for (int i = 0; i < chars.length; i++) {
        Irregular.unless(chars[i] != 0, "a NUL");
        chars[i] = (char) Markup.lower(chars[i]);
      }
      name = new Name(new String(chars));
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
      Irregular.unless(is(known.name()), "a control character in a name");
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

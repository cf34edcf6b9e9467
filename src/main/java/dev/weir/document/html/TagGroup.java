package dev.weir.document.html;

import java.util.HashMap;
import java.util.Map;

/** The groups of tags that HTML's parsing rules treat alike. */
enum TagGroup {
  OTHER(false, ""),
  ANCHOR(false, "a"),
  FORMATTING(false, "b big code em font i s small strike strong tt u"),
  OPTION(false, "option optgroup"),
  RUBY_PART(false, "rb rp rt rtc"),
  DIALOG(false, "dialog"),
  SVG(false, "svg"),

  /** Too rare, or too odd, to have rules here. */
  RARE(false, "frameset image math nobr plaintext xmp"),

  HTML(true, "html"),
  HEAD(true, "head"),
  BODY(true, "body"),
  FRAME(true, "frame"),
  BLOCK(
      true,
      "address article aside blockquote center details dir div dl fieldset figcaption figure"
          + " footer header hgroup main menu nav ol search section summary ul"),
  PARAGRAPH(true, "p"),
  HEADING(true, "h1 h2 h3 h4 h5 h6"),
  LIST_ITEM(true, "li"),
  DEFINITION(true, "dd dt"),
  PREFORMATTED(true, "pre listing"),
  FORM(true, "form"),
  BUTTON(true, "button"),
  SELECT(true, "select"),
  OBJECT(true, "applet marquee object"),
  TEMPLATE(true, "template"),
  NOSCRIPT(true, "noscript"),
  INPUT(true, "input"),
  RULE(true, "hr"),
  INLINE_VOID(true, "area br embed img keygen wbr"),
  MEDIA_VOID(true, "param source track"),
  HEAD_VOID(true, "base basefont bgsound link meta"),
  HEAD_TEXT(true, "noframes script style title"),
  BODY_TEXT(true, "iframe noembed textarea"),
  TABLE(true, "table"),
  CAPTION(true, "caption"),
  COLUMNS(true, "colgroup"),
  COLUMN(true, "col"),
  ROWS(true, "tbody tfoot thead"),
  ROW(true, "tr"),
  CELL(true, "td th");

  private static final Map<String, TagGroup> BY_NAME = new HashMap<>();

  static {
    for (TagGroup group : values()) {
      for (String name : group.names.split(" ", -1)) {
        BY_NAME.put(name, group);
      }
    }
  }

  /** The standard's "special" elements, which a stray end tag does not close. */
  final boolean special;

  private final String names;

  TagGroup(boolean special, String names) {
    this.special = special;
    this.names = names;
  }

  static TagGroup of(String name) {
    return BY_NAME.getOrDefault(name, OTHER);
  }

  /** Whether it hides the elements around it from the tags within it. */
  boolean boundsScope() {
    return switch (this) {
      case HTML, TABLE, CAPTION, CELL, OBJECT, SELECT, TEMPLATE -> true;
      default -> false;
    };
  }

  /** Whether it holds only the parts of a table. */
  boolean framesTable() {
    return this == TABLE || this == COLUMNS || this == ROWS || this == ROW;
  }

  boolean isText() {
    return this == HEAD_TEXT || this == BODY_TEXT;
  }
}

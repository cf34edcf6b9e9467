package dev.weir.document.html;

import java.util.function.Function;
import org.jsoup.nodes.Attributes;
import org.jsoup.nodes.Comment;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jsoup.parser.Tag;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a page into tokens. After {@link #peek} has told the next one's kind, one method reads it.
 */
final class Tokenizer {
  /** jsoup drops a tag's attributes from the 512th on. */
  private static final int MOST_ATTRIBUTES = 500;

  /** In a larger page, raw text is decoded at once, so that it counts against the heap. */
  private static final int LARGEST_LAZY = 2 << 20;

  enum Kind {
    TEXT,
    START_TAG,
    END_TAG,
    COMMENT,
    DOCTYPE,
    END
  }

  private final MarkupScanner page;
  private final Detours detours;
  private int at;
  private boolean selfClosing;

  Tokenizer(MarkupScanner page, int start, Detours detours) {
    this.page = page;
    this.detours = detours;
    this.at = start;
  }

  int position() {
    return at;
  }

  Kind peek() {
    if (at >= page.end()) {
      IrregularPage.unless(at == page.end(), "the page ends within a tag");
      return Kind.END;
    } else if (!startsMarkup(at)) {
      return Kind.TEXT;
    }
    return switch (page.at(at + 1)) {
      case '/' -> MarkupScanner.isLetter(page.at(at + 2)) ? Kind.END_TAG : Kind.COMMENT;
      case '!', '?' -> page.spells(at, "<!doctype") ? Kind.DOCTYPE : Kind.COMMENT;
      default -> Kind.START_TAG;
    };
  }

  private boolean startsMarkup(int place) {
    int second = page.at(place + 1);
    return page.at(place) == '<'
        && (MarkupScanner.isLetter(second) || second == '/' || second == '!' || second == '?');
  }

  TextNode text() {
    int start = at;
    do {
      at = page.find('<', at + 1);
    } while (at < page.end() && !startsMarkup(at));
    return new TextNode(value(start, at, false));
  }

  /** Reads the white space that a text starts with, if it does. */
  @Nullable TextNode spaces() {
    int start = at;
    at = page.afterSpaces(at);
    IrregularPage.unless(page.at(at) != '&', "a reference that may be white space");
    return at == start ? null : new TextNode(page.decode(start, at));
  }

  /** As after {@code <pre>}, whose first line break is not content. */
  void skipLineBreak() {
    IrregularPage.unless(
        !page.spells(at, "&#") && !page.spells(at, "&newline"), "a reference for a line break");
    at += page.spells(at, "\r\n") ? 2 : page.at(at) == '\n' || page.at(at) == '\r' ? 1 : 0;
  }

  /** Reads a start tag's name. Its {@link #attributes} must be read next. */
  MarkupName startTag() {
    return name(at + 1);
  }

  MarkupName endTag() {
    MarkupName name = name(at + 2);
    attributes(key -> key.text);
    return name;
  }

  private MarkupName name(int start) {
    at = page.endOfTagName(start);
    return MarkupName.of(page, start, at);
  }

  /** Reads the rest of a tag. Of two attributes with one name, the first counts. */
  @Nullable Attributes attributes(Function<MarkupName, String> spelling) {
    Attributes attributes = null;
    for (int count = 0; count < MOST_ATTRIBUTES; count++) {
      int start = page.afterSpaces(at);
      int first = page.at(start);
      selfClosing = first == '/' && page.at(start + 1) == '>';
      at = start + (selfClosing ? 2 : 1);
      if (first == '>' || selfClosing) {
        return attributes;
      } else if (first != '/') {
        at = page.endOfAttributeName(start);
        String key = spelling.apply(MarkupName.of(page, start, at));
        String value = attributeValue();
        attributes = attributes == null ? new Attributes() : attributes;
        if (!attributes.hasKey(key)) {
          attributes.add(key, value);
        }
      }
    }
    throw new IrregularPage("too many attributes");
  }

  private @Nullable String attributeValue() {
    int equals = page.afterSpaces(at);
    if (page.at(equals) != '=') {
      return null;
    }
    int start = page.afterSpaces(equals + 1);
    int quote = page.at(start);
    if (quote == '"' || quote == '\'') {
      at = page.find(quote, start + 1) + 1;
      return value(start + 1, at - 1, true);
    }
    at = page.endOfUnquoted(start);
    return at == start ? null : value(start, at, true);
  }

  /** Whether the last tag ended in a slash. */
  boolean selfClosing() {
    return selfClosing;
  }

  /** Reads a text element's content, which may be none, and its end tag. */
  @Nullable Node content(MarkupName element) {
    int start = at;
    int end = page.endOfText(start, element.text);
    IrregularPage.unless(end < page.end(), "the page ends within a text element");
    at = end;
    endTag();
    if (start == end) {
      return null;
    } else if (element.tag().is(Tag.RcData)) {
      return new TextNode(value(start, end, false));
    }
    RawText text = new RawText(page, start, end);
    if (page.end() > LARGEST_LAZY) {
      text.getWholeData();
    }
    return text;
  }

  /** Reads a comment, or what counts as one, such as {@code <![endif]>}. */
  Comment comment(boolean inSvg) {
    int start = at;
    if (page.spells(start, "<!--")) {
      int end = page.endOfArrow(start + 2);
      at = end + 1;
      String text = end - 2 <= start + 4 ? "" : plain(start + 4, end - 2);
      IrregularPage.unless(!text.contains("--!>"), "a comment that ends oddly");
      return new Comment(text);
    }
    boolean question = page.at(start + 1) == '?';
    IrregularPage.unless(!question || page.spells(start, "<?xml "), "a processing instruction");
    IrregularPage.unless(!inSvg && !page.spells(start, "</>"), "CDATA or an empty end tag");
    at = page.find('>', start) + 1;
    return new Comment(plain(start + (question ? 1 : 2), at - 1));
  }

  /** Reads a doctype, as written. */
  String doctype() {
    int start = at;
    at = page.find('>', start) + 1;
    return plain(start, Math.min(at, page.end()));
  }

  private String value(int start, int end, boolean inAttribute) {
    return CharacterReferences.replace(plain(start, end), inAttribute, detours);
  }

  private String plain(int start, int end) {
    String text = page.decode(start, end);
    IrregularPage.unless(text.indexOf(0) < 0, "a NUL");
    return text;
  }
}

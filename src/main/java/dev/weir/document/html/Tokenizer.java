package dev.weir.document.html;

import java.util.Arrays;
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

  final MarkupScanner page;
  final JsoupCallLimit jsoupCalls;
  private int at;
  private boolean selfClosing;
  private int[] places = new int[8 * RawAttributes.PLACES];

  Tokenizer(MarkupScanner page, int start) {
    this.page = page;
    this.jsoupCalls = new JsoupCallLimit(page.end());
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

  /** Reads a text, and gives its node only if that is wanted. */
  @Nullable TextNode text(boolean wanted) {
    int start = at;
    while (at < page.end() && !startsMarkup(at)) {
      IrregularPage.unless(page.at(at) != 0, "a NUL");
      at = page.findBracketOrNul(at + 1);
    }
    return wanted ? new TextNode(value(start, at, false)) : null;
  }

  /** Whether the text that comes next starts with an ASCII letter, after any white space. */
  boolean atLetter() {
    return MarkupScanner.isLetter(page.at(page.afterSpaces(at)));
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
    attributes(false);
    return name;
  }

  private MarkupName name(int start) {
    at = page.endOfTagName(start);
    return MarkupName.of(page, start, at);
  }

  /** Reads the rest of a tag. */
  @Nullable RawAttributes attributes(boolean inSvg) {
    int used = 0;
    for (int count = 0; count < MOST_ATTRIBUTES; count++) {
      int start = page.afterSpaces(at);
      int first = page.at(start);
      selfClosing = first == '/' && page.at(start + 1) == '>';
      at = start + (selfClosing ? 2 : 1);
      if (first == '>' || selfClosing) {
        return used == 0 ? null : new RawAttributes(this, Arrays.copyOf(places, used), inSvg);
      } else if (first != '/') {
        if (used == places.length) {
          places = Arrays.copyOf(places, 2 * used);
        }
        at = page.endOfAttributeName(start);
        places[used] = start;
        places[used + 1] = at;
        attributeValue(used + 2);
        used += RawAttributes.PLACES;
      }
    }
    throw new IrregularPage("too many attributes");
  }

  /** Notes the start and the end of the value at this index of the places. */
  private void attributeValue(int index) {
    int start = RawAttributes.NO_VALUE;
    int end = start;
    int equals = page.afterSpaces(at);
    if (page.at(equals) == '=') {
      int first = page.afterSpaces(equals + 1);
      int quote = page.at(first);
      if (quote == '"' || quote == '\'') {
        start = first + 1;
        end = page.find(quote, start);
        at = end + 1;
      } else {
        at = page.endOfUnquoted(first);
        if (at > first) {
          start = first;
          end = at;
        }
      }
    }
    places[index] = start;
    places[index + 1] = end;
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

  String value(int start, int end, boolean inAttribute) {
    return CharacterReferences.replace(plain(start, end), inAttribute, jsoupCalls);
  }

  private String plain(int start, int end) {
    String text = page.decode(start, end);
    IrregularPage.unless(text.indexOf(0) < 0, "a NUL");
    return text;
  }
}

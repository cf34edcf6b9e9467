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
    int end = page.findBracketOrNul(start);
    while (end < page.end() && !startsMarkup(end)) {
      IrregularPage.unless(page.at(end) != 0, "a NUL");
      end = page.findBracketOrNul(end + 1);
    }
    at = end;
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
    if (page.at(at) == '>') {
      at++;
    } else {
      attributes(false);
    }
    return name;
  }

  private MarkupName name(int start) {
    at = page.endOfTagName(start);
    return MarkupName.of(page, start, at);
  }

  /** Reads the rest of a tag. */
  @Nullable RawAttributes attributes(boolean inSvg) {
    int used = 0;
    int place = at;
    for (int count = 0; count < MOST_ATTRIBUTES; count++) {
      int start = page.afterSpaces(place);
      int first = page.at(start);
      if (first == '>' || (first == '/' && page.at(start + 1) == '>')) {
        selfClosing = first == '/';
        at = start + (selfClosing ? 2 : 1);
        return used == 0 ? null : new RawAttributes(this, Arrays.copyOf(places, used), inSvg);
      } else if (first == '/') {
        place = start + 1;
      } else {
        place = attribute(start, used);
        used += RawAttributes.PLACES;
      }
    }
    throw new IrregularPage("too many attributes");
  }

  /** Notes an attribute at this index of the places, and returns where it ends. */
  private int attribute(int start, int index) {
    if (index == places.length) {
      places = Arrays.copyOf(places, 2 * index);
    }
    int nameEnd = page.endOfAttributeName(start);
    int valueStart = RawAttributes.NO_VALUE;
    int valueEnd = valueStart;
    int end = nameEnd;
    int equals = page.afterSpaces(nameEnd);
    if (page.at(equals) == '=') {
      int first = page.afterSpaces(equals + 1);
      int quote = page.at(first);
      if (quote == '"' || quote == '\'') {
        valueStart = first + 1;
        valueEnd = page.find(quote, valueStart);
        end = valueEnd + 1;
      } else {
        end = page.endOfUnquoted(first);
        if (end > first) {
          valueStart = first;
          valueEnd = end;
        }
      }
    }
    places[index] = start;
    places[index + 1] = nameEnd;
    places[index + 2] = valueStart;
    places[index + 3] = valueEnd;
    return end;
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
    String simple = page.simpleText(start, end);
    return simple != null
        ? simple
        : CharacterReferences.replace(plain(start, end), inAttribute, jsoupCalls);
  }

  private String plain(int start, int end) {
    String text = page.decode(start, end);
    IrregularPage.unless(text.indexOf(0) < 0, "a NUL");
    return text;
  }
}

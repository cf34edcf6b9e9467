package dev.weir.document.content;

import dev.weir.document.content.Roles.Role;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/**
 * One visible element and the measures of what it holds. Amounts of text are in Latin letters, not
 * counting white space. The thread that made the {@link PageBoxes} owns its boxes.
 */
final class Box {
  /** The length of a few words. */
  private static final int PHRASE = 30;

  /** A row with more text than this lays out a page, and its cells are no columns of values. */
  private static final int LONGEST_ROW = 200;

  final Element element;
  final String tag;
  final @Nullable Box parent;

  /**
   * The place among the page's boxes. The descendants follow, up to but not including {@link #end}.
   */
  final int index;

  int end;
  Role role = Role.NONE;

  /** The nearest box, this one included, that starts a line of its own. */
  Box block = this;

  /** The widest {@link #isIndivisible indivisible} box around this box, or else the box itself. */
  Box whole = this;

  boolean inLink;
  boolean inCode;

  /** A hash of the tags and first classes from the top down. Boxes from one template share it. */
  int path;

  /** Whether the copy leaves this box out, with all that it holds. */
  boolean dropped;

  /** The text in this box's own text nodes. */
  int ownText;

  /** The text on this block's own lines, which leaves out nested blocks. */
  int lineText;

  int lineLinkText;

  /** The characters on this block's own lines, or null if there are none. */
  @Nullable StringBuilder line;

  // The rest are totals over this box and its descendants that are not dropped.
  int text;
  int linkText;
  int links;
  int headings;
  int images;

  /** The text in code, and so in the names that reference manuals link to. */
  int codeText;

  /** The text in the block quotations below this box. */
  int quoteText;

  /** The text that reads like sentences: long lines with few links. */
  double prose;

  boolean hasHeadline;
  boolean hasLandmark;
  boolean hasListing;
  boolean hasDataTable;

  Box(Element element, @Nullable Box parent, int index) {
    this.element = element;
    this.tag = element.normalName();
    this.parent = parent;
    this.index = index;
  }

  /** Whether the other box is this one or lies within it. */
  boolean holds(Box other) {
    return index <= other.index && other.index < end;
  }

  /** Whether the markup says that the box is no part of the content. */
  boolean isSuspect() {
    return role == Role.BOILERPLATE || role == Role.COMMENTS;
  }

  /** Whether leaving the box out would tear a hole in a sentence or shift a table's columns. */
  boolean isWovenIn() {
    if (parent == null) {
      return false;
    }
    if (tag.equals("td") || tag.equals("th")) {
      Box rows = parent.parent;
      return rows != null && rows.parent != null && rows.parent.hasDataTable;
    }
    return !TagSets.BLOCKS.contains(tag) && text < PHRASE && parent.ownText > PHRASE;
  }

  /** Whether no line can be missed from this box without changing what the others say. */
  boolean isIndivisible() {
    return tag.equals("pre")
        || tag.equals("blockquote")
        || (tag.equals("table") && hasDataTable)
        || (tag.equals("tr") && text < LONGEST_ROW);
  }

  boolean isHeading() {
    return TagSets.HEADINGS.contains(tag);
  }

  double linkDensity() {
    return text == 0 ? 0 : (double) linkText / text;
  }
}

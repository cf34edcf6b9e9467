package dev.weir.document.content;

import dev.weir.document.content.Declarations.PageType;
import dev.weir.document.content.Roles.Role;

/**
 * Widens the box that {@link ProseCore} has found to the one that holds all of the content: the
 * other sections of a manual's page, the other posts of a thread, or the rest of a story that
 * advertisements have cut into pieces.
 */
final class ContentExpander {
  /** A wider box must add this share of prose where nothing else says that it belongs. */
  private static final double LARGE_GAIN = 0.5;

  /** The share of prose that paragraphs right beside the content must add. */
  private static final double SMALL_GAIN = 0.1;

  /** Text with a greater share of links is a list of teasers, not more of the content. */
  private static final double PLAIN_LINK_DENSITY = 0.25;

  /**
   * A post has its author's name and its buttons, so a twin may have more links than plain text.
   */
  private static final double TWIN_LINK_DENSITY = 0.5;

  /** In a story, a twin with less prose than this is a label in the same grid. */
  private static final int TWIN_PROSE = PageBoxes.SENTENCE / 2;

  /** Less prose than this is only a remark on a page of links or of short lines. */
  private static final int INDEX_PROSE = 3 * PageBoxes.SENTENCE;

  private final PageBoxes page;
  private final PageType type;
  private final Box core;
  private Box content;

  /** Whether a box on the way up had a class. Without one, equal paths may be mere chance. */
  private boolean classed;

  private ContentExpander(PageBoxes page, PageType type, Box core) {
    this.page = page;
    this.type = type;
    this.core = core;
    this.content = core;
  }

  static Box around(Box core, PageBoxes page, PageType type) {
    return new ContentExpander(page, type, core).widen();
  }

  private Box widen() {
    // Beyond a declared article or its body, only another post can belong to the content.
    boolean bounded = false;
    for (Box inner = core; inner.parent != null && inner.role != Role.MAIN; inner = inner.parent) {
      Box outer = inner.parent;
      classed |= inner.element.hasAttr("class");
      bounded |=
          inner.role == Role.ARTICLE_BODY || (inner.role == Role.ARTICLE && inner.hasHeadline);
      if (repeats(outer, inner) || (!bounded && continues(outer, inner))) {
        content = outer;
      }
    }
    // A row or an item makes no sense without its table or list. A cell may be a page's column.
    while (content.parent != null
        && TagSets.PARTS.contains(content.tag)
        && !content.tag.equals("td")) {
      content = content.parent;
    }
    return content;
  }

  /** Whether the outer box holds, beside the inner one, a twin of the content or a reply to it. */
  private boolean repeats(Box outer, Box inner) {
    // A story with its own headline is complete, and its twins are other stories.
    if (inner.hasHeadline && type == PageType.ARTICLE) {
      return false;
    }
    for (int i = page.kept(outer.index + 1, outer.end);
        i < outer.end;
        i = page.kept(i + 1, outer.end)) {
      Box box = page.at(i);
      if (i == inner.index) {
        i = inner.end - 1;
      } else if (box.text > 0 && (isTwin(box) || isReply(box))) {
        return true;
      }
    }
    return false;
  }

  private boolean isTwin(Box box) {
    return (box.path == core.path || box.path == content.path)
        && box.linkDensity() < TWIN_LINK_DENSITY
        && (box.prose > TWIN_PROSE || (type != PageType.ARTICLE && classed));
  }

  /** Comments that were not dropped are the replies in a thread. */
  private static boolean isReply(Box box) {
    return box.role == Role.COMMENTS && !box.isWovenIn();
  }

  /** Whether what the outer box adds reads like more of the same text. */
  private boolean continues(Box outer, Box inner) {
    int text = outer.text - content.text;
    if (text == 0) {
      return false;
    }
    double gain = outer.prose - content.prose;
    boolean plain = outer.linkText - content.linkText < PLAIN_LINK_DENSITY * text;
    double beside = PageBoxes.lineProse(outer);
    boolean listing = false;
    boolean contents = false;
    for (int i = outer.index + 1; i < outer.end; i = page.at(i).end) {
      Box child = page.at(i);
      if (i != inner.index && !child.dropped) {
        beside +=
            TagSets.WRITING.contains(child.tag) && child.linkDensity() < PLAIN_LINK_DENSITY
                ? child.prose
                : 0;
        listing |= child.hasListing;
        contents |= child.element.hasClass("toc") && child.text > content.text;
      }
    }
    if (type != PageType.ARTICLE) {
      boolean index = content.prose < INDEX_PROSE;
      boolean titled = outer.hasHeadline && !content.hasHeadline && outer.parent != null;
      boolean landmark = outer.role == Role.MAIN || outer.role == Role.ARTICLE;
      boolean sections =
          (plain && (titled || outer.headings > content.headings))
              || (titled && gain > SMALL_GAIN * content.prose);
      // A long example can outweigh the few words that introduce it.
      sections |= content.hasListing && content.headings == 0 && outer.headings > 0;
      // Losing a part of a manual is worse than keeping a stray line, so little evidence will do.
      if (landmark || index || contents || listing || sections) {
        return true;
      }
    }
    return (plain && (listing || gain > LARGE_GAIN * content.prose))
        || (beside > SMALL_GAIN * content.prose && inner.text == content.text);
  }
}

package dev.weir.document.content;

import dev.weir.document.content.Declarations.PageType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Drops what lies within the content but is no part of it, such as a list of related links. */
final class Clutter {
  /** A block with a greater share of its text in links is there for the links. */
  private static final double LINK_BLOCK_DENSITY = 0.6;

  /** Content with a greater share of its text in links is an index, and its links stay. */
  private static final double INDEX_DENSITY = 0.4;

  /** A box stays, whatever it looks like, if it holds this share of the content's text. */
  private static final double ESSENTIAL_SHARE = 0.3;

  /** If more than this share looks like clutter, as on a page of teasers, it is the content. */
  private static final double GREATEST_SHARE = 0.75;

  /** Outside a story, fewer links than this are a reference and not a menu. */
  private static final int MENU_LINKS = 3;

  private static final Set<String> CONTAINERS =
      TagSets.setOf("div section ul ol header center article");

  /** What is quoted or laid out as a whole, so that no part of it can be missed. */
  private static final Set<String> VERBATIM = TagSets.setOf("pre blockquote");

  /** The texts of links that lead to the heading or the definition that they stand in. */
  private static final Set<String> PERMALINK_SIGNS = TagSets.setOf("¶ § # 🔗 ⚓ ∞ \uf0c1");

  /** The most elements that a permalink is made of: the link, an icon and a wrapper. */
  private static final int PERMALINK_ELEMENTS = 3;

  private final PageBoxes page;
  private final Box content;
  private final boolean story;

  /** The last child of each box that was met and has text, by the place of the parent. */
  private final int[] previousChild;

  private Clutter(PageBoxes page, Box content, PageType type) {
    this.page = page;
    this.content = content;
    // Many manuals declare their pages to be articles, and their code gives them away.
    this.story = type == PageType.ARTICLE && content.codeText == 0;
    this.previousChild = new int[page.size()];
  }

  static void drop(PageBoxes page, Box content, PageType type) {
    List<Box> clutter = new Clutter(page, content, type).find();
    if (clutter.stream().mapToInt(box -> box.text).sum() <= GREATEST_SHARE * content.text) {
      clutter.forEach(box -> box.dropped = true);
    }
  }

  private List<Box> find() {
    List<Box> clutter = new ArrayList<>();
    int linksStayUntil = content.linkDensity() > INDEX_DENSITY ? content.end : 0;
    int i = content.index + 1;
    while (i < content.end) {
      Box box = page.at(i);
      int parent = box.parent == null ? 0 : box.parent.index;
      boolean out = box.dropped;
      if (!out && !isEssential(box)) {
        out = isAccessory(box);
        if (!out && i >= linksStayUntil && isLinkBlock(box)) {
          if (!story
              && previousChild[parent] > 0
              && introduces(page.at(previousChild[parent]), box)) {
            linksStayUntil = box.end;
          } else {
            out = true;
          }
        }
        if (out) {
          clutter.add(box);
        }
      }
      if (!out && box.text > 0) {
        previousChild[parent] = i;
      }
      i = out || VERBATIM.contains(box.tag) ? box.end : i + 1;
    }
    return clutter;
  }

  private boolean isEssential(Box box) {
    return box.hasListing || box.hasHeadline || box.text >= ESSENTIAL_SHARE * content.text;
  }

  private boolean isAccessory(Box box) {
    boolean accessory =
        switch (box.role) {
          case DOUBTFUL -> box.codeText == 0;
          case BYLINE -> story;
          case ASIDE -> story || box.linkDensity() > LINK_BLOCK_DENSITY;
          case CAPTION -> story && box.images == 0;
          default -> false;
        };
    return accessory && !box.isHeading() && !box.isWovenIn();
  }

  private boolean isLinkBlock(Box box) {
    if (box.linkDensity() <= LINK_BLOCK_DENSITY || box.hasDataTable || box.codeText > 0) {
      return false;
    }
    // A story advertises others in paragraphs that are one link each.
    return story
        ? CONTAINERS.contains(box.tag) || (box.tag.equals("p") && box.images == 0)
        : CONTAINERS.contains(box.tag) && box.links >= MENU_LINKS;
  }

  /**
   * Whether the author wrote these links into the text: a list under a heading or a paragraph, or a
   * section such as "See also" that is built like the section before it.
   */
  private static boolean introduces(Box previous, Box links) {
    if (links.headings > 0) {
      return previous.path == links.path && previous.headings > 0;
    }
    return previous.isHeading()
        || (previous.tag.equals("p") && TagSets.WRITING.contains(links.tag))
        || (links.parent != null && links.parent.tag.equals("li"));
  }

  /** Whether this is a link such as the ¶ after a heading. */
  static boolean isPermalink(Box box) {
    return box.tag.equals("a")
        && !box.inCode
        && box.end - box.index <= PERMALINK_ELEMENTS
        && box.images == 0
        && box.element.attr("href").contains("#")
        && (box.text == 0 ? box.block.isHeading() : PERMALINK_SIGNS.contains(box.element.text()));
  }
}

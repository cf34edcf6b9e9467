package dev.weir.document.content;

import dev.weir.document.tree.Nodes;
import dev.weir.limit.Deadline;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;

/** Reads an element's role from HTML5 and ARIA landmarks, schema.org properties and its names. */
final class Roles {
  /** What an element's tag and attributes say that it is for. Pages lie, so this is only a hint. */
  enum Role {
    /** The markup says nothing. */
    NONE(0),
    /** The page's main landmark. */
    MAIN(6),
    /** A composition that stands on its own, such as a story, a post or a teaser. */
    ARTICLE(2),
    /** The body of an article, without its headline and byline. */
    ARTICLE_BODY(3),
    /** What readers wrote: clutter under an article, but the content of a thread. */
    COMMENTS(4),
    /** What surrounds the content, such as a menu, a sidebar or a share bar. */
    BOILERPLATE(5),
    /** Often boilerplate, but also a name for parts of the content, such as "search" or "next". */
    DOUBTFUL(1),
    /**
     * A box among the paragraphs: in a story a pull quote or a teaser, elsewhere part of the text.
     */
    ASIDE(1),
    /** Who wrote a text and when. A story reads well without it, but a thread does not. */
    BYLINE(1),
    /** A picture's caption or credit, or the frame that holds both the picture and these. */
    CAPTION(1);

    /** Where an element's names give several roles, the strongest counts. */
    final int strength;

    Role(int strength) {
      this.strength = strength;
    }
  }

  private static final Set<String> BOILERPLATE_ROLES =
      TagSets.setOf(
          "navigation banner complementary contentinfo search menu menubar toolbar dialog"
              + " alertdialog tooltip");

  /** Manuals set footnotes and warnings in an aside, and these belong to the text. */
  private static final Set<String> NOTES =
      TagSets.setOf("note footnote admonition callout warning caution tip danger important hint");

  /** How far into an element its heading is looked for. The bound keeps the work linear. */
  private static final int OPENING_NODES = 16;

  /** An id that is longer than this was made from a title, and names no part of a layout. */
  private static final int LONGEST_ID = 30;

  private Roles() {}

  static Role of(Element element, Deadline deadline) {
    Role byTag = byTag(element);
    if (element.attributesSize() == 0) {
      return byTag;
    }
    String aria = element.attr("role");
    String property = element.attr("itemprop");
    if (aria.equals("main") || byTag == Role.MAIN) {
      return Role.MAIN;
    } else if (property.contains("articleBody")) {
      return Role.ARTICLE_BODY;
    } else if (BOILERPLATE_ROLES.contains(aria) || isOverlay(element)) {
      return Role.BOILERPLATE;
    } else if (aria.equals("tab") || aria.equals("tablist") || isInTabList(element)) {
      // The names of tabs say what each holds, though their classes are those of a menu.
      return Role.NONE;
    } else if (property.equals("comment")) {
      return Role.COMMENTS;
    } else if (property.equals("author") || property.startsWith("date")) {
      return Role.BYLINE;
    }
    // Docutils calls a box within the text a sidebar.
    boolean boxed = byTag == Role.ASIDE && element.className().equals("sidebar");
    Role role =
        boxed
            ? byTag
            : ClassWords.stronger(byTag, ClassWords.roleOf(element.className(), deadline));
    String id = element.id();
    if (id.length() <= LONGEST_ID && !id.contains(".") && !id.contains("(")) {
      Role byId = ClassWords.roleOf(id, deadline);
      if (byId != Role.NONE && !isAnchor(element, id)) {
        role = ClassWords.stronger(role, byId);
      }
    }
    return role;
  }

  private static Role byTag(Element element) {
    return switch (element.normalName()) {
      case "main" -> Role.MAIN;
      case "article" -> Role.ARTICLE;
      case "nav", "footer", "search", "form", "dialog" -> Role.BOILERPLATE;
      case "aside" ->
          isNote(element) ? Role.NONE : standsInText(element) ? Role.ASIDE : Role.BOILERPLATE;
      case "figcaption" -> Role.CAPTION;
      default -> Role.NONE;
    };
  }

  /** Tailwind's classes for a layer that covers the whole window, as a dialog does. */
  private static boolean isOverlay(Element element) {
    return element.hasClass("inset-0") && element.hasClass("fixed");
  }

  private static boolean isInTabList(Element element) {
    Element parent = element.parent();
    return parent != null && parent.attr("role").equals("tablist");
  }

  /** Whether it stands among the paragraphs, and not in a column of its own. */
  private static boolean standsInText(Element aside) {
    return Stream.of(aside.previousElementSibling(), aside.nextElementSibling())
        .anyMatch(near -> near != null && TagSets.WRITING.contains(near.normalName()));
  }

  private static boolean isNote(Element aside) {
    String names = aside.attr("role") + aside.className();
    return aside.hasClass("topic") || NOTES.stream().anyMatch(names::contains);
  }

  /**
   * Whether the id is there to be linked to. A manual's section on comments or on menus has such an
   * id, and shows it by a permalink in its heading, or by the names that DocBook gives sections.
   */
  private static boolean isAnchor(Element element, String id) {
    String tag = element.normalName();
    if (TagSets.HEADINGS.contains(tag) || tag.equals("dt") || tag.equals("a")) {
      return true;
    }
    if (element.hasClass("section")
        || element.className().startsWith("sect")
        || element.className().startsWith("refsect")
        || id.equals(id.toUpperCase(Locale.ROOT))) {
      return true;
    }
    Node at = element;
    for (int i = 0; i < OPENING_NODES && at != null; i++, at = Nodes.next(at, element)) {
      if (at instanceof Element link && link.attr("href").equals("#" + id)) {
        Element around = link.parent();
        return around != null && TagSets.HEADINGS.contains(around.normalName());
      }
    }
    return false;
  }
}

package dev.weir.document.content;

import dev.weir.document.content.Declarations.PageType;
import dev.weir.document.content.Roles.Role;

/** Finds the box with the densest prose, and marks the boilerplate around it as dropped. */
final class ProseCore {
  /** The share of a container's prose that counts for its parent, so that the closest box wins. */
  private static final double FADE = 0.55;

  /** Prose in boilerplate can still win, as a page may call its only column "sidebar-layout". */
  private static final double BOILERPLATE_TRUST = 0.25;

  /** One comment can be longer than the article, and must still lose to it. */
  private static final double COMMENTS_TRUST = 0.1;

  private static final double LANDMARK_TRUST = 1.5;

  /**
   * A form, or a box with the headline, that holds this share of the page's prose is no
   * boilerplate.
   */
  private static final double WRAPPER_SHARE = 0.4;

  /** The most prose that a legal notice or a footer is taken to have. */
  private static final int SMALL_PRINT = 6 * PageBoxes.SENTENCE;

  /** A div or a cell with more prose than this holds a whole text, parted by line breaks. */
  private static final int LONGEST_PARAGRAPH = 4 * PageBoxes.SENTENCE;

  private static final int LEAST_PRODUCTS = 6;

  /** A main landmark with this many times the text of its only sentence is a page of teasers. */
  private static final int TEASERS = 4;

  private ProseCore() {}

  static Box find(PageBoxes page, PageType type) {
    double pageProse = page.top().prose;
    double commentProse = 0;
    for (int i = 1; i < page.size(); i++) {
      Box box = page.at(i);
      box.dropped = box.isSuspect() && !isMisnamed(box, pageProse);
      if (box.dropped && box.role == Role.COMMENTS) {
        commentProse = Math.max(commentProse, box.prose);
      }
    }
    page.total();
    Box core = densest(page);
    // With no article above them, the comments are what the page is about.
    boolean thin =
        type != PageType.ARTICLE && core.prose < Math.min(PageBoxes.SENTENCE, commentProse);
    if (type == PageType.THREAD || thin || isWithin(core, Role.COMMENTS)) {
      for (int i = 1; i < page.size(); i++) {
        Box box = page.at(i);
        box.dropped &= box.role != Role.COMMENTS;
      }
      page.total();
      core = densest(page);
    }
    core = orIndex(core, page);
    for (Box box = core; box != null; box = box.parent) {
      box.dropped = false;
    }
    page.total();
    return core;
  }

  /** Whether what a box holds shows that it is content, whatever its tag and its names say. */
  private static boolean isMisnamed(Box box, double pageProse) {
    // Some frameworks put a form around the whole page, and forums put one around the posts.
    boolean wraps =
        (box.hasHeadline || box.tag.equals("form")) && box.prose > WRAPPER_SHARE * pageProse;
    // Shops put the form of their filters around the products, each with its heading.
    boolean lists = box.tag.equals("form") && Math.min(box.headings, box.images) >= LEAST_PRODUCTS;
    // A post that a story quotes from a social network has the same class words as a share bar.
    boolean quotes =
        box.role == Role.BOILERPLATE
            && box.text > 0
            && box.quoteText == box.text
            && !box.tag.equals("aside");
    return box.hasLandmark || wraps || lists || quotes || box.isWovenIn();
  }

  /** Whether the box lies in a dropped box of this role. */
  private static boolean isWithin(Box box, Role role) {
    for (Box at = box; at != null; at = at.parent) {
      if (at.dropped && at.role == role) {
        return true;
      }
    }
    return false;
  }

  /** On a page of links, the only sentences may be the small print, which must not win. */
  private static Box orIndex(Box core, PageBoxes page) {
    if (core.prose > SMALL_PRINT || core.hasHeadline) {
      return core;
    }
    boolean boilerplate = isWithin(core, Role.BOILERPLATE);
    for (int i = 0; i < page.size(); i = page.kept(i + 1, page.size())) {
      Box box = page.at(i);
      if (box.role == Role.MAIN && box.text > (boilerplate ? 0 : core.text)) {
        boolean lead = core.prose < 2 * PageBoxes.SENTENCE && box.text > TEASERS * core.text;
        return box.holds(core) && !lead ? core : box;
      }
    }
    return boilerplate && page.top().text > core.text ? page.top() : core;
  }

  private static Box densest(PageBoxes page) {
    double[] trust = trust(page);
    double[] thickness = new double[page.size()];
    Box best = page.top();
    double bestScore = 0;
    for (int i = page.size() - 1; i >= 0; i--) {
      Box box = page.at(i);
      double line = PageBoxes.lineProse(box);
      boolean isParagraph = thickness[i] == 0 && line < LONGEST_PARAGRAPH;
      thickness[i] += line;
      boolean isWriting = TagSets.WRITING.contains(box.tag);
      double score = thickness[i] * trust[i];
      if (score > bestScore && (!isWriting || box.dropped)) {
        best = box;
        bestScore = score;
      }
      if (box.parent != null && !box.dropped) {
        thickness[box.parent.index] += thickness[i] * (isParagraph || isWriting ? 1 : FADE);
      }
    }
    return best;
  }

  /** How much the prose in each box counts, going by the roles of the box and its ancestors. */
  private static double[] trust(PageBoxes page) {
    double[] trust = new double[page.size()];
    // Each kind of landmark counts once, however often a page nests it.
    int mainEnd = 0;
    int bodyEnd = 0;
    int commentsEnd = 0;
    trust[0] = 1;
    for (int i = 1; i < page.size(); i++) {
      Box box = page.at(i);
      int parent = box.parent == null ? 0 : box.parent.index;
      trust[i] = trust[parent];

      if (box.dropped && box.role == Role.COMMENTS) {
        if (i >= commentsEnd) {
          trust[i] *= COMMENTS_TRUST;
          commentsEnd = box.end;
        }
      } else if (box.dropped) {
        trust[i] *= BOILERPLATE_TRUST;
      } else if (box.role == Role.MAIN && i >= mainEnd) {
        trust[i] *= LANDMARK_TRUST;
        mainEnd = box.end;
      } else if (box.role == Role.ARTICLE_BODY && i >= Math.max(bodyEnd, commentsEnd)) {
        trust[i] *= LANDMARK_TRUST;
        bodyEnd = box.end;
      }
    }
    return trust;
  }
}

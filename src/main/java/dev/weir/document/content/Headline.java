package dev.weir.document.content;

import dev.weir.document.content.Roles.Role;
import org.jspecify.annotations.Nullable;

/** Finds the h1 that heads the content from outside, as above a byline and a story's body. */
final class Headline {
  /** With more prose than this between them, the h1 heads something else. */
  private static final int WIDEST_GAP = 12 * PageBoxes.SENTENCE;

  private Headline() {}

  static @Nullable Box above(Box content, PageBoxes page) {
    if (content.hasHeadline) {
      return null;
    }
    Box landmark = landmarkAround(content);
    Box headline = null;
    double gap = 0;
    int droppedEnd = 0;
    for (int i = 0; i < content.index; i++) {
      Box box = page.at(i);
      boolean near = landmark != null && landmark.holds(box);
      if (box.dropped || (box.tag.equals("header") && !near && namesSite(box, landmark))) {
        droppedEnd = Math.max(droppedEnd, box.end);
      }
      // A story's headline often shares a banner with its picture, and the banner is dropped.
      if (box.tag.equals("h1")
          && box.text > 0
          && !box.holds(content)
          && (near || i >= droppedEnd)) {
        if (!linksHome(box, page)) {
          headline = box;
          gap = 0;
        }
        i = box.end - 1;
      } else if (i >= droppedEnd) {
        gap += PageBoxes.lineProse(box);
      }
    }
    return gap <= WIDEST_GAP ? headline : null;
  }

  private static @Nullable Box landmarkAround(Box content) {
    Box landmark = null;
    for (Box box = content; box != null; box = box.parent) {
      if (box.role == Role.MAIN || box.role == Role.ARTICLE) {
        landmark = box;
      }
    }
    return landmark;
  }

  /** The header of the whole page names the site, if the content has a heading of its own. */
  private static boolean namesSite(Box header, @Nullable Box landmark) {
    return landmark != null
        && landmark.headings > 0
        && header.parent != null
        && header.parent.holds(landmark);
  }

  /** An h1 that links to the home page is the site's name. */
  private static boolean linksHome(Box h1, PageBoxes page) {
    for (int i = h1.index; i < h1.end; i++) {
      String href = page.at(i).element.attr("href");
      int host = href.indexOf("//");
      int path = href.indexOf('/', host + 2);
      if (href.equals("/") || (host >= 0 && (path < 0 || path == href.length() - 1))) {
        return true;
      }
    }
    return false;
  }
}

package dev.weir.learn.list;

import dev.weir.document.content.PageHints;
import dev.weir.learn.outline.Outline;
import dev.weir.learn.outline.Part;
import dev.weir.limit.Deadline;
import java.util.List;
import java.util.Set;

/** How much each part of a page counts as its content, by what it stands in: up to 1. */
final class Prominence {
  private static final double HIDDEN = 0.1;
  private static final double BOILERPLATE = 0.15;

  private static final Set<String> LANDMARKS = Set.of("nav", "footer", "header");

  private final double[] shares;

  Prominence(Outline outline) {
    List<Part> parts = outline.parts();
    shares = new double[parts.size()];
    boolean[] aside = new boolean[parts.size()];
    boolean[] hidden = new boolean[parts.size()];
    int pageText = outline.root().text();
    for (Part part : parts) {
      Deadline.current().tick();
      Part parent = part.parent();
      int at = part.order();
      hidden[at] = part.isHidden() || (parent != null && hidden[parent.order()]);
      aside[at] =
          !part.tag().equals("main")
              && ((parent != null && aside[parent.order()]) || isAside(part, pageText));
      shares[at] = (hidden[at] ? HIDDEN : 1) * (aside[at] ? BOILERPLATE : 1);
    }
  }

  double of(Part part) {
    return shares[part.order()];
  }

  /** An item's own class, such as "promo" or "social", only says what it is about. */
  double ofItem(Part item) {
    Part parent = item.parent();
    return of(item.isHidden() || parent == null ? item : parent);
  }

  /** A wrapper of most of the page may be named after the sidebar that it also holds. */
  private static boolean isAside(Part part, int pageText) {
    return LANDMARKS.contains(part.tag())
        ? part.text() < 0.9 * pageText
        : 2 * part.text() < pageText && PageHints.isBoilerplate(part.element());
  }
}

package dev.weir.document.content;

import java.util.Locale;
import java.util.Set;
import org.jsoup.nodes.Element;

/** Tells from an element's own attributes whether a reader sees it. No style sheet is read. */
final class Visibility {
  private static final Set<String> HIDING_CLASSES =
      Tags.setOf(
          "hidden hide d-none is-hidden invisible sr-only visually-hidden visuallyhidden"
              + " screen-reader-text screen-reader-only element-invisible");

  private Visibility() {}

  static boolean isHidden(Element element) {
    if (element.attributesSize() == 0) {
      return false;
    }
    // A browser's search opens a section that is hidden "until-found", so it is only folded.
    return (element.hasAttr("hidden") && !element.attr("hidden").equals("until-found"))
        || element.attr("aria-hidden").equals("true")
        || hidesByStyle(element.attr("style"))
        || hidesByClass(element.className());
  }

  private static boolean hidesByStyle(String style) {
    if (style.isEmpty()) {
      return false;
    }
    String tight = style.replace(" ", "").toLowerCase(Locale.ROOT);
    return tight.contains("display:none") || tight.contains("visibility:hidden");
  }

  private static boolean hidesByClass(String classes) {
    // Classes such as "hidden md:block" and "d-none d-md-block" hide only on small screens.
    if (classes.contains(":") || classes.contains("d-md-") || classes.contains("d-lg-")) {
      return false;
    }
    for (int start = 0, end; start < classes.length(); start = end + 1) {
      end = ClassWords.endOfName(classes, start);
      if (HIDING_CLASSES.contains(classes.substring(start, end))) {
        return true;
      }
    }
    return false;
  }
}

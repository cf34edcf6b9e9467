package dev.weir.extract;

import dev.weir.extract.xpath.Reach;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks that the queries run on a match read nothing outside it. */
final class Confinement {
  private Confinement() {}

  /**
   * The first of a part's fields or keep entries that may stray, or null.
   *
   * @param ancestors whether an XPath may read the attributes of the match's ancestors
   */
  static @Nullable Part stray(Part part, boolean ancestors) {
    return stray(part.children(), Reach.ITEM, ancestors);
  }

  private static @Nullable Part stray(List<Part> parts, int depth, boolean ancestors) {
    for (Part part : parts) {
      Selection selection = part.selection();
      int reached = depth;
      if (selection.xpath() != null) {
        reached = selection.xpath().reach(depth, ancestors);
      } else if (selection.css() != null) {
        reached = depth >= Reach.ITEM && selection.css().staysInside() ? depth + 1 : Reach.ANYWHERE;
      }
      if (reached == Reach.ANCESTOR && selection.attr() != null) {
        reached = Reach.ITEM;
      }
      if (reached < Reach.ITEM) {
        return part;
      }
      Part inner = stray(part.isList() ? part.choices() : part.children(), reached, ancestors);
      if (inner != null) {
        return inner;
      }
    }
    return null;
  }
}

package dev.weir.recipe.query;

import dev.weir.document.partial.Descent;
import dev.weir.document.text.PageFormat;
import dev.weir.recipe.select.Selection;
import dev.weir.recipe.select.xpath.XPathReach;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks that the queries run on a match read nothing outside it. */
public final class Confinement {
  private Confinement() {}

  /**
   * The first of a node's fields or keep entries that may stray, or null.
   *
   * @param ancestors whether an XPath may read the attributes of the match's ancestors
   */
  static @Nullable QueryNode stray(QueryNode node, boolean ancestors) {
    return stray(node.children(), XPathReach.ITEM, ancestors);
  }

  /** What keeps a query from streaming and how to rewrite it, or null if it streams. */
  static @Nullable String streamingObstacle(QueryNode root) {
    if (root.isList()) {
      return "a list of choices must see the whole file to choose; use one query, with a union such as //a | //b";
    }
    if (root.count() != QueryNode.Count.EACH) {
      return "only a query with each: true of its own streams; select the repeating element with it";
    }
    if (root.pageFormat() != null && root.pageFormat() != PageFormat.XML) {
      return "only XML streams; remove parse";
    }
    if (root.next() != null) {
      return "next must see the whole page; remove it, and send one event per file";
    }
    Descent descent = root.selection().descent();
    if (descent == null || !descent.streams()) {
      return "its selector must run plainly downward, as //item or /feed/entry[@lang='en'] do: no positions, no siblings, and no test of an ancestor's content";
    }
    QueryNode stray = stray(root, true);
    return stray == null
        ? null
        : stray.path()
            + " ('"
            + stray.selection()
            + "') may read outside its item; stay inside with paths such as name or .//name, or read an ancestor's attribute with ../@id";
  }

  private static @Nullable QueryNode stray(List<QueryNode> nodes, int depth, boolean ancestors) {
    for (QueryNode node : nodes) {
      Selection selection = node.selection();
      int reached = depth;
      if (selection.xpath() != null) {
        reached = selection.xpath().reach(depth, ancestors);
      } else if (selection.css() != null) {
        reached =
            depth >= XPathReach.ITEM && selection.css().staysInside()
                ? depth + 1
                : XPathReach.ANYWHERE;
      }
      if (selection.without() != null && !selection.without().staysInside()) {
        return node;
      }
      if (reached == XPathReach.ANCESTOR && selection.attr() != null) {
        reached = XPathReach.ITEM;
      }
      if (reached < XPathReach.ITEM) {
        return node;
      }
      // The fields of a parsed match run on a document of its own.
      QueryNode inner =
          node.parse() != null
                  && !node.parse().onPage()
                  && !node.fields().isEmpty()
                  && node.keep().isEmpty()
              ? null
              : stray(node.isList() ? node.choices() : node.children(), reached, ancestors);
      if (inner != null) {
        return inner;
      }
    }
    return null;
  }
}

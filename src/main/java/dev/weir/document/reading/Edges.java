package dev.weir.document.reading;

import dev.weir.document.tree.Nodes;
import org.jsoup.nodes.Node;
import org.jspecify.annotations.Nullable;

/**
 * The characters at the very ends of a node. A space stands for none, and for one that is raised,
 * lowered or struck, since that touches nothing.
 */
final class Edges {
  private Edges() {}

  static char first(@Nullable Node node) {
    return at(node, true);
  }

  static char last(Node node) {
    return at(node, false);
  }

  private static char at(@Nullable Node node, boolean first) {
    Node at = node;
    while (at != null
        && at.childNodeSize() > 0
        && !at.nameIs("sup")
        && !at.nameIs("sub")
        && !SeenText.isStruck(at)) {
      at = at.childNode(first ? 0 : at.childNodeSize() - 1);
    }
    String text = at != null && Nodes.isText(at) ? at.nodeValue() : "";
    return text.isEmpty() ? ' ' : text.charAt(first ? 0 : text.length() - 1);
  }
}

package dev.weir.document.reading;

import dev.weir.document.tree.Nodes;
import org.jsoup.nodes.Node;
import org.jspecify.annotations.Nullable;

/**
 * Finds the first and the last character of a node, to tell whether two numbers touch. It gives a
 * space if there is none, or if that text is raised, lowered or struck.
 */
final class EdgeCharacters {
  private EdgeCharacters() {}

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
        && !VisibleText.isStruck(at)) {
      at = at.childNode(first ? 0 : at.childNodeSize() - 1);
    }
    String text = at != null && Nodes.isText(at) ? at.nodeValue() : "";
    return text.isEmpty() ? ' ' : text.charAt(first ? 0 : text.length() - 1);
  }
}

package dev.weir.document.reading;

import dev.weir.document.tree.Nodes;
import dev.weir.limit.Deadline;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.select.NodeFilter.FilterResult;

/**
 * Declarative shadow DOM. A {@code <template shadowrootmode>} is shown in place of its parent's
 * children, and those fill its slots.
 */
final class ShadowRoots {
  private final IdentityHashMap<Node, List<Node>> slots = new IdentityHashMap<>();

  /** To be asked about a host before its slots. */
  List<Node> childrenOf(Element element) {
    List<Node> filling = element.nameIs("slot") ? slots.get(element) : null;
    if (filling != null) {
      return filling;
    }
    for (int i = 0; i < element.childNodeSize(); i++) {
      if (isRoot(element.childNode(i))) {
        fill(element.childNode(i), element);
        return element.childNode(i).childNodes();
      }
    }
    return element.childNodes();
  }

  private void fill(Node root, Element host) {
    Map<String, List<Node>> byName = new HashMap<>();
    for (Node child : host.childNodes()) {
      if (Nodes.isText(child) || (child instanceof Element && !isRoot(child))) {
        String name = child instanceof Element ? child.attr("slot") : "";
        byName.computeIfAbsent(name, absent -> new ArrayList<>()).add(child);
      }
    }
    root.filter(
        (node, depth) -> {
          Deadline.current().tick();
          if (node.nameIs("slot") && byName.containsKey(node.attr("name"))) {
            slots.put(node, byName.remove(node.attr("name")));
          }
          return depth > 0 && node.nameIs("template")
              ? FilterResult.SKIP_ENTIRELY
              : FilterResult.CONTINUE;
        });
  }

  private static boolean isRoot(Node node) {
    return node.nameIs("template")
        && (node.hasAttr("shadowrootmode") || node.hasAttr("shadowroot"));
  }
}

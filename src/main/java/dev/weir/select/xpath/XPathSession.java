package dev.weir.select.xpath;

import com.fasterxml.jackson.databind.node.ObjectNode;
import net.sf.saxon.Controller;
import net.sf.saxon.om.GroundedValue;
import org.jsoup.nodes.Node;
import org.jspecify.annotations.Nullable;

/**
 * What the XPaths that run on one page share. Belongs to one thread, under one {@link Deadline}.
 */
@SuppressWarnings("ReferenceEquality") // Both caches go by identity.
public final class XPathSession {
  private final String url;
  private @Nullable Controller controller;
  private TreeNode.@Nullable Tree tree;
  private @Nullable ObjectNode keep;
  private @Nullable GroundedValue keepMap;

  public XPathSession(String url) {
    this.url = url;
  }

  String url() {
    return url;
  }

  Controller controller() {
    if (controller == null) {
      controller = CompiledXPath.newController();
    }
    return controller;
  }

  TreeNode wrap(Node node, @Nullable String attribute) {
    Node top = node.root();
    if (tree == null || tree.top != top) {
      tree = new TreeNode.Tree(top);
    }
    return new TreeNode(tree, node, attribute);
  }

  GroundedValue asMap(ObjectNode wanted) {
    if (keepMap == null || keep != wanted) {
      keep = wanted;
      keepMap = XPathValues.fromJson(wanted).getUnderlyingValue();
    }
    return keepMap;
  }
}

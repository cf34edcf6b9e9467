package dev.weir.recipe.select.xpath;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.Map;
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
  private final int status;

  /** For each copy of a part of a page, the root of that page. */
  private final Map<Node, Node> originals = new HashMap<>(0);

  private @Nullable Controller controller;
  private TreeNode.@Nullable Tree tree;
  private @Nullable ObjectNode keep;
  private @Nullable GroundedValue keepMap;

  public XPathSession(String url, int status) {
    this.url = url;
    this.status = status;
  }

  /** Lets an XPath that starts in the copy still search the whole page with {@code //}. */
  public void copied(Node copy, Node from) {
    originals.put(copy.root(), topOf(from));
  }

  private Node topOf(Node node) {
    Node root = node.root();
    return originals.getOrDefault(root, root);
  }

  int status() {
    return status;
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
    Node top = topOf(node);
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

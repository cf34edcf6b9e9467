package dev.weir.recipe.select.xpath;

import dev.weir.document.tree.ElementJson;
import dev.weir.document.tree.Nodes;
import dev.weir.limit.Deadline;
import java.util.Iterator;
import net.sf.saxon.om.Item;
import net.sf.saxon.om.SequenceIterator;
import net.sf.saxon.pattern.nodetest.NamedXNodePredicate;
import net.sf.saxon.pattern.nodetest.NodePredicate;
import net.sf.saxon.tree.iter.EmptyIterator;
import net.sf.saxon.tree.iter.SingletonIterator;
import net.sf.saxon.type.Type;
import org.jsoup.nodes.Attribute;
import org.jsoup.nodes.Comment;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.ProcessingInstruction;
import org.jspecify.annotations.Nullable;

/**
 * Walks jsoup's nodes along an axis. A step by name compares strings, and wraps only its matches.
 */
final class Axis implements SequenceIterator {
  enum Way {
    FORWARD,
    BACKWARD,
    DOWN
  }

  private final TreeNode origin;
  private final Way way;
  private final @Nullable NodePredicate test;
  private final @Nullable String name;
  private @Nullable Node next;

  Axis(TreeNode origin, @Nullable Node first, Way way, @Nullable NodePredicate test) {
    this.origin = origin;
    this.next = first;
    this.way = way;
    this.test = test;
    this.name = onlyName(test, Type.ELEMENT);
  }

  static SequenceIterator attributes(TreeNode owner, @Nullable NodePredicate test) {
    owner.tree.deadline.tick();
    if (owner.getNodeKind() != Type.ELEMENT || owner.node.attributesSize() == 0) {
      return EmptyIterator.INSTANCE;
    }
    String name = onlyName(test, Type.ATTRIBUTE);
    if (name != null) {
      return owner.has(name)
          ? new SingletonIterator(new TreeNode(owner.tree, owner.node, name))
          : EmptyIterator.INSTANCE;
    }
    Iterator<Attribute> all = owner.node.attributes().iterator();
    return () -> {
      while (all.hasNext()) {
        String key = all.next().getKey();
        TreeNode attribute = new TreeNode(owner.tree, owner.node, key);
        if (!ElementJson.isDeclaration(key) && (test == null || test.test(attribute))) {
          return attribute;
        }
      }
      return null;
    };
  }

  /** The one name, as written, if that is all that a test asks of this kind of node. */
  private static @Nullable String onlyName(@Nullable NodePredicate test, int kind) {
    return test instanceof NamedXNodePredicate named
            && named.getNodeKind() == kind
            && named.isFingerprintSufficient()
            && named.getMatchingNodeName() != null
        ? Prefixes.written(named.getMatchingNodeName())
        : null;
  }

  @Override
  public @Nullable Item next() {
    Deadline deadline = origin.tree.deadline;
    for (Node at = next; at != null; at = after(at)) {
      deadline.tick();
      if (name != null
          ? at instanceof Element element && name.equals(element.tagName())
          : isInModel(at)) {
        TreeNode found = new TreeNode(origin.tree, at, null);
        if (name != null || test == null || test.test(found)) {
          next = after(at);
          return found;
        }
      }
    }
    next = null;
    return null;
  }

  private @Nullable Node after(Node node) {
    return switch (way) {
      case FORWARD -> node.nextSibling();
      case BACKWARD -> node.previousSibling();
      case DOWN -> Nodes.next(node, origin.node);
    };
  }

  /** XPath knows no doctype, and no two texts in a row. */
  private static boolean isInModel(Node node) {
    if (Nodes.isText(node)) {
      return !Nodes.isText(node.previousSibling());
    }
    return node instanceof Element
        || node instanceof Comment
        || node instanceof ProcessingInstruction;
  }
}

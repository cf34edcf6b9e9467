package dev.weir.recipe.select.xpath;

import static java.util.Objects.requireNonNull;

import dev.weir.document.Match;
import dev.weir.document.tree.Nodes;
import dev.weir.limit.Deadline;
import java.util.Objects;
import net.sf.saxon.om.GNode;
import net.sf.saxon.om.GenericTreeInfo;
import net.sf.saxon.om.NamespaceMap;
import net.sf.saxon.om.NamespaceUri;
import net.sf.saxon.om.NodeInfo;
import net.sf.saxon.om.SequenceIterator;
import net.sf.saxon.om.StructuredQName;
import net.sf.saxon.pattern.nodetest.NodePredicate;
import net.sf.saxon.str.StringView;
import net.sf.saxon.str.UnicodeString;
import net.sf.saxon.tree.wrapper.AbstractNodeWrapper;
import net.sf.saxon.type.Type;
import org.jsoup.nodes.Attribute;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.ProcessingInstruction;
import org.jspecify.annotations.Nullable;

/**
 * A jsoup node, or one of an element's attributes, as Saxon sees it. Made on demand; never a copy.
 */
@SuppressWarnings("ReferenceEquality") // Nodes are equal only to themselves.
final class TreeNode extends AbstractNodeWrapper {
  final Tree tree;

  /** For an attribute, its element. */
  final Node node;

  final @Nullable String attribute;
  private final int kind;
  private int depth = -1;

  /** The tree that some nodes share, with the deadline of the thread that reads it. */
  static final class Tree extends GenericTreeInfo {
    final Node top;
    final Deadline deadline = Deadline.current();

    Tree(Node top) {
      super(Sandbox.INSTANCE);
      this.top = top;
      setRootNode(new TreeNode(this, top, null));
    }

    /** Serves {@code id('main')}, which some browser tools write. */
    @Override
    public @Nullable NodeInfo selectID(String id, boolean getParent) {
      for (Node at = top; at != null; at = Nodes.next(at, top)) {
        deadline.tick();
        if (at instanceof Element element && element.id().equals(id)) {
          return new TreeNode(this, element, null);
        }
      }
      return null;
    }
  }

  TreeNode(Tree tree, Node node, @Nullable String attribute) {
    this.treeInfo = tree;
    this.tree = tree;
    this.node = node;
    this.attribute = attribute;
    this.kind = attribute != null ? Type.ATTRIBUTE : kindOf(node);
  }

  private static int kindOf(Node node) {
    if (node instanceof Element) {
      return node instanceof Document ? Type.DOCUMENT : Type.ELEMENT;
    }
    if (node instanceof ProcessingInstruction) {
      return Type.PROCESSING_INSTRUCTION;
    }
    return Nodes.isText(node) ? Type.TEXT : Type.COMMENT;
  }

  Match toMatch() {
    return attribute == null
        ? new Match.Markup(node)
        : new Match.Attr((Element) node, attribute, getStringValue());
  }

  @Override
  public Object getUnderlyingNode() {
    return node;
  }

  @Override
  public int getNodeKind() {
    return kind;
  }

  @Override
  public String getDisplayName() {
    if (attribute != null) {
      return attribute;
    }
    if (node instanceof ProcessingInstruction instruction) {
      return instruction.target();
    }
    return kind == Type.ELEMENT ? node.nodeName() : "";
  }

  @Override
  public String getLocalPart() {
    String name = getDisplayName();
    int colon = name.indexOf(':');
    return colon > 0 ? name.substring(colon + 1) : name;
  }

  @Override
  public String getPrefix() {
    String name = getDisplayName();
    return name.substring(0, Math.max(0, name.indexOf(':')));
  }

  /** What name tests see. */
  @Override
  public StructuredQName getQName() {
    String prefix = getPrefix();
    return new StructuredQName(prefix, Prefixes.inDocument(prefix), getLocalPart());
  }

  /** What {@code namespace-uri()} sees: the namespace that the document declares. */
  @Override
  public NamespaceUri getNamespaceUri() {
    String prefix = getPrefix();
    if (prefix.equals("xml")) {
      return NamespaceUri.XML;
    }
    if (kind == Type.ELEMENT || !prefix.isEmpty()) {
      String declaration = prefix.isEmpty() ? "xmlns" : "xmlns:" + prefix;
      for (Node at = node; at != null; at = at.parentNode()) {
        if (at.attributesSize() > 0 && at.attributes().hasKey(declaration)) {
          return NamespaceUri.of(at.attributes().get(declaration));
        }
      }
    }
    return NamespaceUri.NULL;
  }

  @Override
  public NamespaceMap getAllNamespaces() {
    return NamespaceMap.emptyMap();
  }

  @Override
  public String getStringValue() {
    return attribute != null
        ? node.attributes().get(attribute)
        : Nodes.exactText(node, tree.deadline);
  }

  @Override
  public UnicodeString getUnicodeStringValue() {
    return StringView.of(getStringValue());
  }

  @Override
  public @Nullable String getAttributeValue(NamespaceUri uri, String local) {
    String name = uri.isEmpty() ? local : Prefixes.written(new StructuredQName("", uri, local));
    return name != null && has(name) ? node.attributes().get(name) : null;
  }

  boolean has(String name) {
    return kind == Type.ELEMENT && node.attributesSize() > 0 && node.attributes().hasKey(name);
  }

  @Override
  public @Nullable NodeInfo getParent() {
    tree.deadline.tick();
    Node parent = attribute != null ? node : node.parentNode();
    return parent == null ? null : new TreeNode(tree, parent, null);
  }

  @Override
  public NodeInfo getRoot() {
    return tree.getRootNode();
  }

  @Override
  protected SequenceIterator iterateAttributes(@Nullable NodePredicate test) {
    return Axis.attributes(this, test);
  }

  @Override
  protected SequenceIterator iterateChildren(@Nullable NodePredicate test) {
    return new Axis(this, attribute != null ? null : node.firstChild(), Axis.Way.FORWARD, test);
  }

  @Override
  protected SequenceIterator iterateSiblings(@Nullable NodePredicate test, boolean forwards) {
    return forwards
        ? new Axis(this, node.nextSibling(), Axis.Way.FORWARD, test)
        : new Axis(this, node.previousSibling(), Axis.Way.BACKWARD, test);
  }

  @Override
  protected SequenceIterator iterateDescendants(@Nullable NodePredicate test, boolean withSelf) {
    return new Axis(this, withSelf ? node : node.firstChild(), Axis.Way.DOWN, test);
  }

  @Override
  public SequenceIterator iterateDescendantOrSelfAxis(@Nullable NodePredicate test) {
    return kind == Type.ELEMENT || kind == Type.DOCUMENT
        ? iterateDescendants(test, true)
        : iterateSelfAxis(test);
  }

  @Override
  public int compareOrder(GNode other) {
    tree.deadline.tick();
    if (!(other instanceof TreeNode that)) {
      return -other.compareOrder(this);
    }
    if (node == that.node) {
      return Objects.equals(attribute, that.attribute)
          ? 0
          : Integer.compare(attributeIndex(), that.attributeIndex());
    }
    Node mine = ancestor(node, depth() - that.depth());
    Node theirs = ancestor(that.node, that.depth() - depth());
    if (mine == theirs) {
      return Integer.compare(depth(), that.depth());
    }
    while (mine.parentNode() != theirs.parentNode()) {
      mine = ancestor(mine, 1);
      theirs = ancestor(theirs, 1);
    }
    // Two roots are a page and a copy of a part of it.
    return mine.parentNode() == null
        ? (mine == tree.top ? -1 : 1)
        : Integer.compare(mine.siblingIndex(), theirs.siblingIndex());
  }

  private static Node ancestor(Node node, int levels) {
    Node at = node;
    for (int i = 0; i < levels; i++) {
      at = requireNonNull(at.parentNode());
    }
    return at;
  }

  private int depth() {
    if (depth < 0) {
      for (Node at = node; at != null; at = at.parentNode()) {
        depth++;
      }
    }
    return depth;
  }

  private int attributeIndex() {
    return attribute == null
        ? -1
        : node.attributes().asList().stream().map(Attribute::getKey).toList().indexOf(attribute);
  }

  @Override
  public void generateId(StringBuilder id) {
    id.append('n').append(attributeIndex() + 1);
    for (Node at = node; at != null; at = at.parentNode()) {
      id.append('p').append(at.siblingIndex());
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TreeNode that
        && node == that.node
        && Objects.equals(attribute, that.attribute);
  }

  @Override
  public int hashCode() {
    return node.hashCode() + Objects.hashCode(attribute);
  }
}

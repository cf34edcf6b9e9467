package dev.weir.document.partial;

import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What is known, before any page is seen, of the nodes that a selector has reached.
 *
 * @param elements each node passes one of these tests. Nodes that are built whole anyway need no
 *     test, so the set may be empty.
 * @param depth their least depth below the <em>item</em>, which is the match that fields run on or
 *     the node that a predicate tests. The item's ancestors have negative depths.
 * @param descent the way here, if that has only run downward from the document
 */
public record NodeSet(Set<ElementTest> elements, int depth, @Nullable Descent descent) {
  /** A depth any number of levels above the item. */
  public static final int ABOVE = -(1 << 20);

  /** The depth of the document, which lies above all ancestors. */
  public static final int TOP = 2 * ABOVE;

  /** Where a query starts. */
  public static final NodeSet DOCUMENT = new NodeSet(Set.of(ElementTest.ANY), TOP, Descent.START);

  /** A string, a number or anything else that is no node of the page. */
  public static final NodeSet VALUE = new NodeSet(Set.of(), -ABOVE, null);

  /** The same nodes, as the item from which depths are counted. */
  public NodeSet asItem() {
    return new NodeSet(elements, 0, null);
  }

  public NodeSet withDescent(@Nullable Descent other) {
    return new NodeSet(elements, depth, other);
  }

  /** The descent after a further step; null if there was none before. */
  public @Nullable Descent descend(Function<Descent, @Nullable Descent> step) {
    return descent == null ? null : step.apply(descent);
  }

  /** The nodes of both. */
  public NodeSet or(NodeSet other) {
    return new NodeSet(
        Descent.union(elements, other.elements),
        Math.min(depth, other.depth),
        descent == null ? null : other.descend(descent::or));
  }
}

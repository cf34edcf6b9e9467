package dev.weir.recipe.select;

import dev.weir.document.partial.Descent;
import dev.weir.document.partial.ElementTest;
import dev.weir.document.partial.Footprint;
import dev.weir.document.partial.NodeSet;
import dev.weir.recipe.select.CssSyntax.Compound;
import dev.weir.recipe.select.CssSyntax.Kind;
import dev.weir.recipe.select.CssSyntax.Part;
import org.jspecify.annotations.Nullable;

/**
 * Works out the {@link Footprint} of a CSS selector. It knows names, classes, ids, attributes,
 * combinators and places among siblings. For anything else, the whole page is built.
 */
final class CssAnalysis {
  private CssAnalysis() {}

  /** Notes what the selector reads when it starts from these nodes, and describes its matches. */
  static NodeSet of(CssSyntax selector, NodeSet from, Footprint footprint) {
    footprint.lookInto(from.depth());
    return selector.alternatives().stream()
        .map(last -> walk(last, from.depth() + 1, from.descent(), footprint))
        .reduce(NodeSet::or)
        .orElseThrow();
  }

  private static NodeSet walk(
      Compound compound, int depth, @Nullable Descent start, Footprint footprint) {
    // Only the last compound must lie below the start. In "div p", the div may lie far above it.
    int leftDepth = compound.followsSibling() ? depth : NodeSet.ABOVE;
    Compound left = compound.left();
    Descent before = left == null ? start : walk(left, leftDepth, start, footprint).descent();

    NodeSet found = footprint.find(elementTest(compound), depth);
    boolean readsSiblings = compound.followsSibling();
    boolean readsAhead = false;
    for (Part part : compound.parts()) {
      switch (part.kind()) {
        case ELEMENT -> {}
        case ATTRIBUTE -> footprint.readAttribute(found, isAny(part) ? null : part.name());
        case PLACE -> {
          readsSiblings = true;
          readsAhead |= part.name().contains("last") || part.name().contains("only");
        }
        case NEARBY, ANYWHERE -> {
          readsAhead = true;
          // Any attribute of any element, for which all are built whole.
          footprint.readAttribute(NodeSet.DOCUMENT, null);
          footprint.lookInto(part.kind() == Kind.NEARBY ? depth - 1 : NodeSet.ABOVE);
        }
      }
    }
    if (readsSiblings) {
      footprint.find(ElementTest.ANY, depth);
      footprint.lookInto(depth - 1);
    }
    Descent after = before == null || readsAhead ? null : before.toElements(elementName(compound));
    return found.withDescent(after != null && readsSiblings ? after.notStreaming() : after);
  }

  /** Narrows the name by one attribute: the first class or id, or else the last of any kind. */
  private static ElementTest elementTest(Compound compound) {
    ElementTest test = ElementTest.named(elementName(compound));
    for (Part part : compound.parts()) {
      if (part.kind() == Kind.ATTRIBUTE && !isAny(part) && test.text().isEmpty()) {
        test = new ElementTest(test.name(), part.name(), part.value());
      }
    }
    return test;
  }

  private static String elementName(Compound compound) {
    Part first = compound.parts().get(0);
    return first.kind() == Kind.ELEMENT ? first.name() : ElementTest.ANY_NAME;
  }

  private static boolean isAny(Part part) {
    return part.name().equals(ElementTest.ANY_NAME);
  }
}

package dev.weir.document.reading.style;

import dev.weir.limit.Deadline;
import java.util.function.Predicate;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jsoup.select.NodeFilter.FilterResult;

/**
 * Stands in a page for an element that a query leaves out. A {@code style} or a tab's button that
 * is left out still decides what the rest of the page shows.
 */
public final class OmittedElement extends TextNode {
  private final Node original;

  public OmittedElement(Node original, String text) {
    super(text);
    this.original = original;
  }

  /** Puts the element back. */
  public void restore() {
    replaceWith(original);
  }

  /** Visits a page's elements, also those left out. The visitor says whether to look within one. */
  public static void visitAll(Node page, Predicate<Element> visitor) {
    page.filter(
        (node, depth) -> {
          Deadline.current().tick();
          if (node instanceof OmittedElement gap) {
            visitAll(gap.original, visitor);
          }
          return node instanceof Element element && !visitor.test(element)
              ? FilterResult.SKIP_ENTIRELY
              : FilterResult.CONTINUE;
        });
  }
}

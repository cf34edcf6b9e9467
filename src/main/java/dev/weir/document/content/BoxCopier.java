package dev.weir.document.content;

import dev.weir.document.reading.VisibleCopy;
import dev.weir.limit.Deadline;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jsoup.select.NodeFilter;
import org.jsoup.select.NodeFilter.FilterResult;
import org.jsoup.select.NodeTraversor;

/** Copies a box with its text and its descendants, except those that are controls or dropped. */
final class BoxCopier implements NodeFilter {
  private final Deadline deadline = Deadline.current();
  private final PageBoxes page;
  private Element open;

  /** The place of the box that the walk meets next. An element without a box is a control. */
  private int next;

  private BoxCopier(PageBoxes page, Box top, Element into) {
    this.page = page;
    this.open = into;
    this.next = top.index + 1;
  }

  static Element of(Box box, PageBoxes page) {
    Element copy = VisibleCopy.shell(box.element);
    NodeTraversor.filter(new BoxCopier(page, box, copy), box.element);
    return copy;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // Nodes are equal only to themselves.
  public FilterResult head(Node node, int depth) {
    deadline.tick();
    if (node instanceof TextNode text) {
      open.appendChild(new TextNode(text.getWholeText()));
    } else if (depth > 0 && node instanceof Element element) {
      if (next == page.size() || page.at(next).element != element) {
        return FilterResult.SKIP_ENTIRELY;
      }
      Box box = page.at(next);
      if (box.dropped || Clutter.isPermalink(box)) {
        next = box.end;
        return FilterResult.SKIP_ENTIRELY;
      }
      next++;
      Element copy = VisibleCopy.shell(element);
      open.appendChild(copy);
      open = copy;
    }
    return FilterResult.CONTINUE;
  }

  @Override
  public FilterResult tail(Node node, int depth) {
    Element parent = open.parent();
    if (node instanceof Element && parent != null) {
      open = parent;
    }
    return FilterResult.CONTINUE;
  }
}

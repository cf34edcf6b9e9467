package dev.weir.document.reading;

import dev.weir.document.reading.style.Collapsibles;
import dev.weir.document.reading.style.PageStyles;
import dev.weir.document.reading.style.StyledElement;
import dev.weir.document.reading.style.Visibility;
import dev.weir.document.tree.Nodes;
import dev.weir.limit.Deadline;
import dev.weir.limit.HeapShare;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;

/**
 * Reads parts of a page as a person at a desktop screen sees them. The element that is asked for is
 * always read, even if it is hidden, since a query has chosen it.
 *
 * <p>What holds for a whole page, such as its style rules, is worked out once, on first use. The
 * page itself is never changed. Belongs to one thread.
 */
public final class VisualReader {
  /** How much of what is out of sight counts. */
  public enum View {
    /**
     * What is on the screen at first. It looks only at the element, the names, classes and ids of
     * its ancestors, and the page's {@code style} elements.
     */
    SCREEN,
    /** That, and the text for screen readers. */
    SPOKEN,
    /** What is on the screen, or opens with one click. It may look at all of the page. */
    OPENED,
    /** Hidden text too, for pages that hide everything until a script has run. */
    ALL
  }

  private final HeapShare heap;

  // By the root of the tree, since a query can also parse texts within its page.
  private final Map<Node, PageStyles> styles = new WeakHashMap<>();
  private final Map<Node, Collapsibles> collapsibles = new WeakHashMap<>();
  private final Map<Node, ReactStreaming> streamed = new WeakHashMap<>();

  public VisualReader(HeapShare heap) {
    this.heap = heap;
  }

  /** A {@link VisibleCopy} of the element; or the element itself, if it is part of one. */
  public Element copy(Element element, View view) {
    for (Element at = element; at != null; at = at.parent()) {
      if (at instanceof VisibleCopy) {
        return element;
      }
    }
    return new VisibleCopier(new Viewer(element, view), heap).copy(element);
  }

  public VisibleText text(Element element, View view) {
    boolean bare =
        element.firstElementChild() == null
            && element.hasText()
            && !element.nameIs("bdo")
            && !element.attr("style").contains("-override");
    return bare
        ? VisibleText.of(Nodes.text(element, Deadline.current()))
        : VisibleText.of(copy(element, view));
  }

  /** A view of the page that this element is in, for those who walk it by themselves. */
  public Viewer viewer(Element element) {
    return new Viewer(element, View.OPENED);
  }

  /** Answers for one page and one view which nodes stand in an element, and which are seen. */
  public final class Viewer {
    private final Node page;
    private final View view;
    private final ShadowRoots shadows = new ShadowRoots();

    private Viewer(Element element, View view) {
      this.page = element.root();
      this.view = view;
    }

    /** The child elements that take up a place. */
    public List<Element> shownChildren(Element parent) {
      List<Element> shown = new ArrayList<>();
      for (Node child : childrenOf(parent)) {
        if (child instanceof Element element) {
          Visibility visibility = visibilityOf(styled(element));
          if (visibility == Visibility.SHOWN || visibility == Visibility.BLANK) {
            shown.add(element);
          }
        }
      }
      return shown;
    }

    /** The text of one of {@link #shownChildren}. */
    public VisibleText textOf(Element shown) {
      return visibilityOf(styled(shown)) == Visibility.BLANK
          ? VisibleText.of("")
          : text(shown, view);
    }

    StyledElement styled(Element element) {
      return styles.computeIfAbsent(page, root -> new PageStyles(root, heap)).of(element);
    }

    Visibility visibilityOf(StyledElement styled) {
      Deadline.current().tick();
      Element element = styled.element();
      if (VisibleCopier.isXml(element)) {
        return element.nameIs("script") || element.nameIs("style")
            ? Visibility.NEVER
            : Visibility.SHOWN;
      } else if (element.nameIs("noscript")) {
        return view == View.ALL || Images.isOnlyIn(element) ? Visibility.SHOWN : Visibility.NEVER;
      } else if (opens() && ReactStreaming.isPart(element)) {
        return streamed().isPlaced(element) ? Visibility.NEVER : Visibility.SHOWN;
      }
      Visibility visibility = Visibility.of(styled);
      boolean shown =
          switch (visibility) {
            case SHOWN, NEVER -> false;
            case SCREEN_READER_ONLY -> view == View.SPOKEN || isTablePart(element);
            case BLANK, HIDDEN ->
                view == View.ALL
                    || (opens()
                        && collapsibles.computeIfAbsent(page, Collapsibles::new).opens(styled));
          };
      // A table's head names its columns, also where the design has no room for it.
      return shown || element.nameIs("thead") ? Visibility.SHOWN : visibility;
    }

    /** The children once shadow roots and streamed parts are in their places. */
    List<Node> childrenOf(Element parent) {
      List<Node> children = shadows.childrenOf(parent);
      if (!ReactStreaming.hasPlaceholder(children)) {
        return children;
      }
      List<Node> placed = new ArrayList<>();
      Deque<List<Node>> runs = new ArrayDeque<>(List.of(children));
      while (!runs.isEmpty()) {
        List<Node> run = runs.pop();
        for (int at = 0; at < run.size(); at++) {
          Deadline.current().tick();
          if (!ReactStreaming.isPlaceholder(run.get(at))) {
            placed.add(run.get(at));
            continue;
          }
          Element part = opens() ? streamed().at(run.get(at)) : null;
          // A fallback is never a value, but it is all there is to read if its part never came.
          if (part != null || !opens()) {
            runs.push(run.subList(ReactStreaming.endOfFallback(run, at) + 1, run.size()));
            runs.push(part == null ? List.of() : part.childNodes());
            break;
          }
        }
      }
      return placed;
    }

    boolean opens() {
      return view == View.OPENED || view == View.ALL;
    }

    private ReactStreaming streamed() {
      return streamed.computeIfAbsent(page, ReactStreaming::new);
    }
  }

  private static boolean isTablePart(Element element) {
    return element.nameIs("td") || element.nameIs("th") || element.nameIs("tr");
  }
}

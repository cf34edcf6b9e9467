package dev.weir.document.reading;

import dev.weir.document.reading.style.Folds;
import dev.weir.document.reading.style.Look;
import dev.weir.document.reading.style.PageStyles;
import dev.weir.document.reading.style.Sight;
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
public final class Reading {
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
  private final Map<Node, Folds> folds = new WeakHashMap<>();
  private final Map<Node, StreamedParts> streamed = new WeakHashMap<>();

  public Reading(HeapShare heap) {
    this.heap = heap;
  }

  /** A {@link SeenCopy} of the element; or the element itself, if it is part of one. */
  public Element copy(Element element, View view) {
    for (Element at = element; at != null; at = at.parent()) {
      if (at instanceof SeenCopy) {
        return element;
      }
    }
    return new Copier(new Viewer(element, view), heap).copy(element);
  }

  public SeenText text(Element element, View view) {
    boolean bare =
        element.firstElementChild() == null
            && element.hasText()
            && !element.nameIs("bdo")
            && !element.attr("style").contains("-override");
    return bare
        ? SeenText.of(Nodes.text(element, Deadline.current()))
        : SeenText.of(copy(element, view));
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
          Sight sight = sightOf(lookOf(element));
          if (sight == Sight.SHOWN || sight == Sight.BLANK) {
            shown.add(element);
          }
        }
      }
      return shown;
    }

    /** The text of one of {@link #shownChildren}. */
    public SeenText textOf(Element shown) {
      return sightOf(lookOf(shown)) == Sight.BLANK ? SeenText.of("") : text(shown, view);
    }

    Look lookOf(Element element) {
      return styles.computeIfAbsent(page, root -> new PageStyles(root, heap)).of(element);
    }

    Sight sightOf(Look look) {
      Deadline.current().tick();
      Element element = look.element();
      if (Copier.isXml(element)) {
        return element.nameIs("script") || element.nameIs("style") ? Sight.NEVER : Sight.SHOWN;
      } else if (element.nameIs("noscript")) {
        return view == View.ALL || Pictures.isOnlyIn(element) ? Sight.SHOWN : Sight.NEVER;
      } else if (opens() && StreamedParts.isPart(element)) {
        return streamed().hasPlaceholder(element) ? Sight.NEVER : Sight.SHOWN;
      }
      Sight sight = Sight.of(look);
      boolean shown =
          switch (sight) {
            case SHOWN, NEVER -> false;
            case SPOKEN -> view == View.SPOKEN || isTablePart(element);
            case BLANK, HIDDEN ->
                view == View.ALL
                    || (opens() && folds.computeIfAbsent(page, Folds::new).opens(look));
          };
      // A table's head names its columns, also where the design has no room for it.
      return shown || element.nameIs("thead") ? Sight.SHOWN : sight;
    }

    /** The children once shadow roots and streamed parts are in their places. */
    List<Node> childrenOf(Element parent) {
      List<Node> children = shadows.childrenOf(parent);
      if (children.stream().noneMatch(StreamedParts::isPlaceholder)) {
        return children;
      }
      List<Node> placed = new ArrayList<>();
      Deque<List<Node>> runs = new ArrayDeque<>(List.of(children));
      while (!runs.isEmpty()) {
        List<Node> run = runs.pop();
        for (int at = 0; at < run.size(); at++) {
          Deadline.current().tick();
          if (!StreamedParts.isPlaceholder(run.get(at))) {
            placed.add(run.get(at));
            continue;
          }
          Element part = opens() ? streamed().at(run.get(at)) : null;
          // A fallback is never a value, but it is all there is to read if its part never came.
          if (part != null || !opens()) {
            runs.push(run.subList(StreamedParts.endOfFallback(run, at) + 1, run.size()));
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

    private StreamedParts streamed() {
      return streamed.computeIfAbsent(page, StreamedParts::new);
    }
  }

  private static boolean isTablePart(Element element) {
    return element.nameIs("td") || element.nameIs("th") || element.nameIs("tr");
  }
}

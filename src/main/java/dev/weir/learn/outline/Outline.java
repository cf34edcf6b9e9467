package dev.weir.learn.outline;

import dev.weir.document.reading.style.PageStyles;
import dev.weir.document.reading.style.Visibility;
import dev.weir.document.tree.Nodes;
import dev.weir.limit.Deadline;
import dev.weir.limit.HeapShare;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jspecify.annotations.Nullable;

/** The elements of a page that can show content, each measured once. Building it is linear. */
public final class Outline {
  private static final Set<String> WITHOUT_CONTENT =
      Set.of("select", "textarea", "noscript", "br", "wbr", "source");

  private final List<Part> parts = new ArrayList<>();
  private final Map<Element, Part> byElement = new HashMap<>();

  /** Outlines the whole page that this element is in. */
  public Outline(Element any) {
    Element root = any.root();
    Deadline deadline = Deadline.current();
    try (HeapShare heap = new HeapShare()) {
      PageStyles styles = new PageStyles(root, heap);
      // A page may hide all of its content until a script has run, or hold it in a noscript.
      Element landmark = root.selectFirst("main, h1");
      Set<Element> frames = landmark == null ? Set.of() : new HashSet<>(landmark.parents());
      add(root, null, false);
      for (Node at = Nodes.next(root, root); at != null; at = Nodes.next(at, root)) {
        deadline.tick();
        Part parent = at instanceof Element ? byElement.get(at.parentElement()) : null;
        if (parent != null && at instanceof Element element) {
          Visibility visibility =
              frames.contains(element) || element.nameIs("body")
                  ? Visibility.SHOWN
                  : visibilityOf(element, styles);
          if (visibility != Visibility.NEVER) {
            add(element, parent, visibility != Visibility.SHOWN);
          }
        }
      }
    }
    for (int i = parts.size() - 1; i >= 0; i--) {
      deadline.tick();
      parts.get(i).measure();
    }
  }

  public Part root() {
    return parts.get(0);
  }

  /** In document order, so a part comes before those that are in it. */
  public List<Part> parts() {
    return parts;
  }

  /** Null for an element that never shows content, such as a script. */
  public @Nullable Part partOf(Element element) {
    return byElement.get(element);
  }

  private void add(Element element, @Nullable Part parent, boolean hidden) {
    Part part = new Part(element, parent, parts.size(), hidden);
    parts.add(part);
    byElement.put(element, part);
  }

  private static Visibility visibilityOf(Element element, PageStyles styles) {
    if (element.nameIs("svg")
        || (Nodes.isHtml(element) && WITHOUT_CONTENT.contains(element.normalName()))) {
      return Visibility.NEVER;
    }
    return Nodes.isHtml(element) ? Visibility.of(styles.of(element)) : Visibility.SHOWN;
  }
}

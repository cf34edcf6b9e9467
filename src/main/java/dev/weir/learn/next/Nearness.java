package dev.weir.learn.next;

import dev.weir.limit.Deadline;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jsoup.nodes.Element;

/** Measures how near a link stands to the items of a list. */
final class Nearness {
  private final Set<Element> items = Collections.newSetFromMap(new IdentityHashMap<>());

  /** The depth of each element that holds the list's first item. */
  private final IdentityHashMap<Element, Integer> depths = new IdentityHashMap<>();

  Nearness(List<Element> items) {
    this.items.addAll(items);
    List<Element> ancestors = items.isEmpty() ? List.of() : items.get(0).parents();
    for (int i = 0; i < ancestors.size(); i++) {
      depths.put(ancestors.get(i), ancestors.size() - i);
    }
  }

  /** Whether there are items, and the element does not hold them. */
  boolean isApartFrom(Element element) {
    return !items.isEmpty() && !depths.containsKey(element);
  }

  /**
   * The depth of the innermost element that holds both, so that more is nearer. It is 0 for a link
   * inside an item, which pages through that item and not through the list.
   */
  int of(Element link) {
    for (Element at = link;
        at != null && !items.isEmpty() && !items.contains(at);
        at = at.parent()) {
      Deadline.current().tick();
      Integer depth = depths.get(at);
      if (depth != null) {
        return depth;
      }
    }
    return 0;
  }
}

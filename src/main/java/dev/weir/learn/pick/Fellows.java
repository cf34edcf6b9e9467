package dev.weir.learn.pick;

import dev.weir.learn.likeness.Survey;
import dev.weir.learn.list.ItemList;
import dev.weir.learn.list.Lists;
import dev.weir.learn.page.Sample;
import dev.weir.learn.page.Scope;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** Finds the elements that one line of a page's template has made, and the lists that hold them. */
record Fellows(Sample page) {
  private static final int FEWEST_ITEMS = 3;

  /** Two rows of a table of facts are not alike, since their labels differ. */
  boolean areAlike(Element one, Element other) {
    Survey survey = Survey.of(page);
    return survey.tagPath(one) == survey.tagPath(other)
        && survey.profile(one, "").isCounterpartOf(survey.profile(other, ""));
  }

  /** All that are like this one, itself included. */
  List<Element> of(Element element) {
    return Survey.of(page).withTagPathOf(element).stream()
        .filter(other -> areAlike(element, other))
        .toList();
  }

  /** The items of the list in which the two stand apart, or none. */
  List<Element> itemsAround(Element one, Element other) {
    return Lists.around(one).stream()
        .map(ItemList::items)
        .filter(items -> items.size() >= FEWEST_ITEMS)
        .filter(
            items -> {
              Element item = holder(items, other);
              return item != null && !item.equals(holder(items, one));
            })
        .findFirst()
        .orElse(List.of());
  }

  private static @Nullable Element holder(List<Element> items, Element inner) {
    Set<Element> all = new HashSet<>(items);
    return Stream.iterate(inner, Objects::nonNull, Element::parent)
        .filter(all::contains)
        .findFirst()
        .orElse(null);
  }

  /** The item that has the element within it, or in a sibling that belongs to it. */
  static @Nullable Scope itemOf(List<Scope> items, Element inner) {
    Map<Element, Scope> byElement = new HashMap<>();
    items.forEach(
        item -> Optional.ofNullable(item.element()).ifPresent(own -> byElement.put(own, item)));
    Element own = holder(List.copyOf(byElement.keySet()), inner);
    if (own != null) {
      return byElement.get(own);
    }
    // A page's footer also follows the last item, so the first item must have such a sibling too.
    for (Element at = inner; at != null; at = at.parent()) {
      Scope before = byElement.get(at.previousElementSibling());
      Element first = items.get(0).element();
      Element second = first == null ? null : first.nextElementSibling();
      if (before != null
          && second != null
          && !byElement.containsKey(second)
          && second.tag().equals(at.tag())) {
        return before;
      }
    }
    return null;
  }
}

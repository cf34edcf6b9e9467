package dev.weir.learn.example;

import dev.weir.learn.list.ItemList;
import dev.weir.learn.list.ItemSelector;
import dev.weir.learn.list.Lists;
import dev.weir.learn.page.Scope;
import dev.weir.learn.selector.Candidate;
import dev.weir.learn.spot.JsonSpot;
import dev.weir.learn.spot.Spot;
import dev.weir.learn.spot.TableColumns;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;

/**
 * A list of like items, one of which holds a spot.
 *
 * @param selector matches the items
 * @param prominence from 0 to 1, beside that of the other lists around the spot
 */
record Enclosure(Candidate selector, double prominence) {
  private static final int MOST_LEVELS = 4;

  /** The innermost first. */
  static List<Enclosure> around(Spot spot, Scope scope, Set<Object> seen) {
    Element element = spot.element();
    if (element != null) {
      return inMarkup(element, scope, seen);
    }
    List<Enclosure> lists = new ArrayList<>();
    for (JsonSpot at = (JsonSpot) spot;
        at.parent() != null && lists.size() < MOST_LEVELS;
        at = at.parent()) {
      JsonSpot member = at;
      member.listSelectors().stream()
          .filter(path -> path.query().path("jsonpath").asText().matches(".*(\\[\\*]|\\.\\*)"))
          .min(Candidate.CHEAPEST_FIRST)
          .filter(path -> seen.add(path.query()))
          .ifPresent(
              path ->
                  lists.add(
                      new Enclosure(
                          path.plus(member.cost()), member.value().isObject() ? 0.7 : 0)));
    }
    return lists;
  }

  private static List<Enclosure> inMarkup(Element element, Scope scope, Set<Object> seen) {
    List<ItemList> around = Lists.around(element);
    double top = around.stream().mapToDouble(ItemList::score).max().orElse(0);
    List<Enclosure> lists = new ArrayList<>();
    for (ItemList list : around.subList(0, Math.min(MOST_LEVELS, around.size()))) {
      Element root = Objects.requireNonNull(scope.element());
      List<Element> items =
          list.items().stream()
              .filter(item -> root instanceof Document || item.parents().contains(root))
              .toList();
      Candidate selector = seen.add(items) ? ItemSelector.of(items, scope) : null;
      if (selector == null) {
        continue;
      }
      double prominence = top > 0 ? Math.max(0, list.score()) / top : 0;
      lists.add(new Enclosure(selector, prominence));
      Candidate rows =
          items.get(0).nameIs("tr") && root instanceof Document
              ? TableColumns.rowsAround(items.get(0), scope)
              : null;
      if (rows != null && scope.matches(rows.query()).size() == items.size()) {
        lists.add(new Enclosure(rows, prominence));
      }
    }
    return lists;
  }
}

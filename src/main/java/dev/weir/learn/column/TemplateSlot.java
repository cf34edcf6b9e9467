package dev.weir.learn.column;

import dev.weir.document.reading.VisibleText;
import dev.weir.learn.outline.Part;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jsoup.nodes.Element;

/**
 * One place in the template from which the items of a list were made, with the element that each
 * item has there.
 */
final class TemplateSlot {
  /** By the index of the item. An item that lacks this place has no entry. */
  final NavigableMap<Integer, Part> cells = new TreeMap<>();

  /** For a place that repeats within an item, as its tags do, all the elements of each item. */
  final NavigableMap<Integer, List<Part>> repeats = new TreeMap<>();

  /** The words that the items put before the value, such as "Author"; or empty. */
  String label = "";

  Part first() {
    return cells.firstEntry().getValue();
  }

  /** The share of the cells that pass a test. */
  double share(Predicate<Part> test) {
    return (double) cells.values().stream().filter(test).count() / cells.size();
  }

  boolean mostly(Predicate<Part> test) {
    return share(test) > 0.5;
  }

  boolean isStruck() {
    return mostly(cell -> VisibleText.isStruck(cell.element()));
  }

  NavigableMap<Integer, String> texts(Function<Element, String> reader) {
    NavigableMap<Integer, String> texts = new TreeMap<>();
    cells.forEach((item, cell) -> texts.put(item, reader.apply(cell.element())));
    return texts;
  }
}

package dev.weir.learn.list;

import java.util.List;
import org.jsoup.nodes.Element;

/**
 * A list on a page.
 *
 * @param items in document order. Where a record is made of several siblings, its first
 * @param score how much it looks like the page's main list. It compares only lists of one page
 */
public record ItemList(List<Element> items, double score) {
  public ItemList {
    items = List.copyOf(items);
  }
}

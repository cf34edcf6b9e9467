package dev.weir.learn.list;

import dev.weir.learn.outline.Outline;
import dev.weir.learn.outline.Part;
import dev.weir.learn.page.Sample;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jsoup.nodes.Element;

/** Finds the lists of like items on an HTML or XML page. Each call is linear in the page's size. */
public final class Lists {
  private Lists() {}

  /** The page's lists, the main one first. Menus and paragraphs are among them, but score low. */
  public static List<ItemList> find(Sample page) {
    return Ranking.of(page).ranked.stream().map(Ranking.Ranked::list).toList();
  }

  /**
   * The lists of which this element or an ancestor is an item, the innermost first. Where a record
   * is made of several siblings, the element may also be in one of the later ones.
   */
  public static List<ItemList> around(Element element) {
    Ranking ranking = new Ranking(new Outline(element));
    Map<Element, Ranking.Ranked> byMember = new HashMap<>();
    for (Ranking.Ranked ranked : ranking.ranked) {
      for (Part item : ranked.run().items) {
        ranked
            .run()
            .recordOf(item)
            .forEach(member -> byMember.putIfAbsent(member.element(), ranked));
      }
    }
    List<ItemList> lists = new ArrayList<>();
    for (Element at = element; at != null; at = at.parent()) {
      Ranking.Ranked ranked = byMember.get(at);
      if (ranked != null) {
        lists.add(ranked.list());
      }
    }
    return lists;
  }
}

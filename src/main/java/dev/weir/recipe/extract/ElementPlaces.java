package dev.weir.recipe.extract;

import dev.weir.document.Match;
import dev.weir.document.Matches;
import dev.weir.document.PageBody;
import dev.weir.recipe.select.PageContext;
import dev.weir.recipe.select.Selection;
import dev.weir.recipe.value.Drafts;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;

/** Names the elements that hold a selector's matches in a way that a browser can follow. */
final class ElementPlaces {
  private static final int MOST = 1000;

  private ElementPlaces() {}

  /** Each by its place among the page's start tags. */
  static List<Integer> of(Selection selector, PageBody body, PageContext context) {
    Set<Element> holders = new HashSet<>();
    Matches matches =
        selector.run(new Match.Whole(body), true, context.page().link().keep(), context);
    for (Match match : matches.toList()) {
      boolean isTrue = match instanceof Match.Value value && Drafts.isTruthy(value.json());
      holders.add(isTrue ? body.tree().firstElementChild() : match.holder());
    }
    return of(holders, body);
  }

  static List<Integer> of(Set<Element> holders, PageBody body) {
    List<Element> all =
        body.tree().stream().filter(element -> !(element instanceof Document)).toList();
    return IntStream.range(0, all.size())
        .filter(place -> holders.contains(all.get(place)))
        .limit(MOST)
        .boxed()
        .toList();
  }
}

package dev.weir.extract;

import dev.weir.query.QueryNode;
import dev.weir.select.xpath.XPath;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.Collectors;

/** Watches a query run, and says what a user who is writing it would want to know. */
final class QueryHints implements Evaluation.Observer {
  private final IdentityHashMap<QueryNode, Boolean> matched = new IdentityHashMap<>();

  @Override
  public void selected(QueryNode node, boolean found) {
    matched.merge(node, found, Boolean::logicalOr);
  }

  List<String> about(QueryNode root) {
    List<String> hints = new ArrayList<>();
    collect(root, false, hints);
    return hints;
  }

  private void collect(QueryNode node, boolean inItem, List<String> hints) {
    String name = node.path().isEmpty() ? "the query" : node.path();
    List<QueryNode> tried = node.alternatives().stream().filter(matched::containsKey).toList();
    if (!tried.isEmpty()
        && tried.stream().noneMatch(choice -> matched.getOrDefault(choice, false))) {
      hints.add(
          name
              + " matched nothing: "
              + tried.stream()
                  .map(choice -> choice.selection().toString())
                  .collect(Collectors.joining(", ")));
    }
    for (QueryNode choice : node.alternatives()) {
      XPath xpath = choice.selection().xpath();
      if (inItem && xpath != null && xpath.searchesFromRoot()) {
        hints.add(
            name
                + ": "
                + choice.selection()
                + " searches the whole page and ignores its item; write .// in place of // to search within the item");
      }
      choice
          .children()
          .forEach(child -> collect(child, inItem || !choice.selection().isSelf(), hints));
      QueryNode finder = choice.next() == null ? null : choice.next().finder();
      if (finder != null) {
        collect(finder, false, hints);
      }
    }
  }
}

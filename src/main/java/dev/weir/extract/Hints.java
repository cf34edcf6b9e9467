package dev.weir.extract;

import dev.weir.extract.xpath.XPath;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.Collectors;

/** Watches a query run, and says what a user who is writing it would want to know. */
final class Hints implements Evaluation.Observer {
  private final IdentityHashMap<Part, Boolean> matched = new IdentityHashMap<>();

  @Override
  public void selected(Part part, boolean found) {
    matched.merge(part, found, Boolean::logicalOr);
  }

  List<String> about(Part root) {
    List<String> hints = new ArrayList<>();
    collect(root, false, hints);
    return hints;
  }

  private void collect(Part part, boolean inItem, List<String> hints) {
    String name = part.path().isEmpty() ? "the query" : part.path();
    List<Part> tried = part.alternatives().stream().filter(matched::containsKey).toList();
    if (!tried.isEmpty()
        && tried.stream().noneMatch(choice -> matched.getOrDefault(choice, false))) {
      hints.add(
          name
              + " matched nothing: "
              + tried.stream()
                  .map(choice -> choice.selection().toString())
                  .collect(Collectors.joining(", ")));
    }
    for (Part choice : part.alternatives()) {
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
      Part finder = choice.next() == null ? null : choice.next().finder();
      if (finder != null) {
        collect(finder, false, hints);
      }
    }
  }
}

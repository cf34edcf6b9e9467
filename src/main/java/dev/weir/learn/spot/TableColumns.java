package dev.weir.learn.spot;

import dev.weir.document.Match;
import dev.weir.document.tree.Nodes;
import dev.weir.learn.page.Scope;
import dev.weir.learn.selector.Candidate;
import dev.weir.learn.selector.CssPaths;
import dev.weir.learn.selector.Literals;
import dev.weir.limit.Deadline;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** Selects a table's cells by the header of their column, which holds when the columns move. */
public final class TableColumns {
  private TableColumns() {}

  /** The query for the rows of the table that holds this element, if that table has a header. */
  public static @Nullable Candidate rowsAround(Element inner, Scope page) {
    Element table = inner.closest("table");
    Element row = table == null ? null : table.selectFirst("tr");
    if (table == null || row == null || row.childrenSize() < 2 || !isHeader(row)) {
      return null;
    }
    for (Candidate path : CssPaths.to(table, page.page().tree())) {
      if (page.matches(path.query()).equals(List.of(new Match.Markup(table)))) {
        return Candidate.of(
            "table", path.query().path("css").asText(), Math.min(path.cost(), 1 + path.cost() / 4));
      }
    }
    return null;
  }

  private static boolean isHeader(Element row) {
    return row.closest("thead") != null
        || row.children().stream().allMatch(cell -> cell.nameIs("th"));
  }

  /** The queries for the column of a cell. */
  static List<Candidate> to(Element cell, Scope page) {
    Candidate rows = cell.nameIs("td") ? rowsAround(cell, page) : null;
    if (rows == null) {
      return List.of();
    }
    String text = Nodes.text(cell, Deadline.current());
    return page.matches(rows.query()).stream()
        .flatMap(
            row ->
                row instanceof Match.Value value ? value.json().propertyStream() : Stream.empty())
        .filter(column -> column.getValue().asText().equals(text))
        .map(Map.Entry::getKey)
        .distinct()
        .map(key -> rows.with("jsonpath", "$" + Literals.member(key)).plus(0.3))
        .toList();
  }
}

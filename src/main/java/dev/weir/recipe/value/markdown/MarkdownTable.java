package dev.weir.recipe.value.markdown;

import dev.weir.document.tree.TableGrid;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/**
 * Writes a table as GitHub's Markdown does. That has no spans, so a cell's text stands in the first
 * of its places.
 */
record MarkdownTable(Element table, TableGrid grid) {
  /** A cell holds one line, so a table with any of these only lays out the page. */
  private static final Set<String> LAYOUT =
      Set.of("table", "pre", "h1", "h2", "h3", "h4", "h5", "h6");

  /** One wide row above many short ones must not multiply the text. */
  private static final int MOST_PADDING = 1_000_000;

  /** Null if the cells should be written as blocks, one after another. */
  static @Nullable MarkdownTable of(Element table) {
    if (table.attr("role").equals("presentation")
        || table.stream().skip(1).anyMatch(inner -> LAYOUT.contains(inner.normalName()))) {
      return null;
    }
    TableGrid grid;
    try {
      grid = new TableGrid(table, Element::children);
    } catch (TableGrid.TooLarge e) {
      return null;
    }
    int width = grid.width();
    boolean hasHeader = grid.headerRows() > 0;
    long padding =
        grid.rows().stream().mapToLong(row -> Math.max(0, width - row.cells().size())).sum();
    if (width == 0
        || padding > MOST_PADDING
        || (!hasHeader && (width == 1 || grid.rows().size() == 1))) {
      return null;
    }
    return new MarkdownTable(table, grid);
  }

  /** What stands above the header, and so is written before the table. */
  List<Element> titles() {
    return Stream.concat(
            table.children().stream().filter(child -> child.nameIs("caption")),
            grid.titles().stream())
        .toList();
  }

  String write(OutputBudget output, Function<Element, String> line) {
    int width = grid.width();
    output.reserve((long) "  |".length() * width * (grid.rows().size() + 3));
    List<String> lines =
        new ArrayList<>(grid.headerRows() > 0 ? List.of() : List.of("|" + "  |".repeat(width)));
    Set<Element> written = Collections.newSetFromMap(new IdentityHashMap<>());
    for (TableGrid.Row row : grid.rows()) {
      StringBuilder text = new StringBuilder("|");
      for (int column = 0; column < width; column++) {
        Element cell = column < row.cells().size() ? row.cells().get(column) : null;
        text.append(' ')
            .append(cell != null && written.add(cell) ? line.apply(cell).replace("|", "\\|") : "")
            .append(" |");
      }
      lines.add(text.toString());
    }
    lines.add(1, "|" + " --- |".repeat(width));
    return String.join("\n", lines);
  }
}

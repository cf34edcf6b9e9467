package dev.weir.learn.column;

import dev.weir.document.tree.TableGrid;
import dev.weir.learn.guess.Texts;
import dev.weir.learn.outline.Part;
import dev.weir.limit.Deadline;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jsoup.nodes.Element;

/** Aligns table rows by the table's own columns, which its header names. */
final class HeadedColumns {
  private static final int MOST_COLUMNS = 100;
  private static final int LONGEST_PLAIN_HEADER = 40;

  private HeadedColumns() {}

  /** Each has its header as its label. Empty unless the items are rows under a header. */
  static List<TemplateSlot> of(Items items) {
    Map<Element, Integer> rows = new HashMap<>();
    Set<Element> tables = new LinkedHashSet<>();
    for (int item = 0; item < items.size(); item++) {
      Element row = items.parts().get(item).element();
      Element table = row.nameIs("tr") ? row.closest("table") : null;
      if (table == null) {
        return List.of();
      }
      rows.put(row, item);
      tables.add(table);
    }
    List<TemplateSlot> slots = new ArrayList<>();
    try {
      for (Element table : tables) {
        TableGrid grid = new TableGrid(table, Element::children);
        if (slots.isEmpty()) {
          slots.addAll(headed(grid, rows.keySet()));
        }
        grid.rows().forEach(row -> fill(slots, row, rows, items));
      }
    } catch (TableGrid.TooLarge e) {
      return List.of();
    }
    return slots.stream().filter(slot -> !slot.cells.isEmpty()).toList();
  }

  private static List<TemplateSlot> headed(TableGrid grid, Set<Element> itemRows) {
    List<TableGrid.Row> header =
        grid.headerRows() > 0
            ? grid.rows().subList(0, grid.headerRows())
            : plainHeader(grid, itemRows);
    List<TemplateSlot> slots = new ArrayList<>();
    for (int column = 0;
        column < Math.min(MOST_COLUMNS, grid.width()) && !header.isEmpty();
        column++) {
      Set<Element> above = new LinkedHashSet<>();
      for (TableGrid.Row row : header) {
        if (column < row.cells().size()
            && row.cells().get(column) != null
            && !row.spans(grid.width())) {
          above.add(row.cells().get(column));
        }
      }
      TemplateSlot slot = new TemplateSlot();
      slot.label =
          above.stream().map(HeadedColumns::headerText).collect(Collectors.joining(" ")).strip();
      slots.add(slot);
    }
    return slots.stream().allMatch(slot -> slot.label.isEmpty()) ? List.of() : slots;
  }

  /** Older pages set their header in {@code td} cells, perhaps below the table's title. */
  private static List<TableGrid.Row> plainHeader(TableGrid grid, Set<Element> itemRows) {
    Predicate<Element> isHeading =
        cell ->
            cell != null
                && !itemRows.contains(cell.parent())
                && Texts.of(cell).length() < LONGEST_PLAIN_HEADER;
    return grid.rows().stream()
        .filter(row -> row.reach() > 1)
        .limit(1)
        .filter(row -> row.cells().stream().allMatch(isHeading))
        .toList();
  }

  /** Without its footnote marks and the options of a filter. */
  private static String headerText(Element cell) {
    Element copy = cell.clone();
    copy.select("select, sup:has(a), [role=tooltip], .sr-only").remove();
    String text = Texts.of(copy);
    return text.isEmpty() ? cell.attr("title") : text;
  }

  /** A cell that spans rows is a value of each, and one that spans columns only of the first. */
  private static void fill(
      List<TemplateSlot> slots, TableGrid.Row row, Map<Element, Integer> rows, Items items) {
    Element own = row.cells().get(row.reach() - 1);
    Integer item = own == null ? null : rows.get(own.parent());
    Element previous = null;
    for (int column = 0;
        item != null && column < Math.min(slots.size(), row.cells().size());
        column++) {
      Deadline.current().tick();
      Element cell = row.cells().get(column);
      Part part = cell == null || cell.equals(previous) ? null : items.outline().partOf(cell);
      if (part != null && !part.isHidden()) {
        slots.get(column).cells.put(item, part);
      }
      previous = cell;
    }
  }
}

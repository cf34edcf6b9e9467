package dev.weir.learn.list;

import dev.weir.document.tree.Nodes;
import dev.weir.learn.outline.Part;
import dev.weir.learn.outline.Spread;
import dev.weir.limit.Deadline;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Tells the data rows of a table from its headers. */
final class DataRows {
  private static final int SAMPLE = 20;
  private static final int LONGEST_HEADER = 30;

  private DataRows() {}

  /** These rows without the headers, or all of them if nothing else is left. */
  static List<Part> among(List<Part> rows) {
    int width =
        rows.stream().mapToInt(row -> row.children().size()).sorted().toArray()[rows.size() / 2];
    List<Part> data =
        rows.stream()
            .skip(isPlainHeader(rows) ? 1 : 0)
            .filter(row -> !isHeader(row))
            // A single cell across a wide table names a section or holds an advert.
            .filter(row -> row.children().size() > 1 || width == 1)
            .toList();
    return data.isEmpty() ? rows : data;
  }

  /** Whether the first row of this row's table names two columns or more. */
  static boolean standsUnderHeader(Part row) {
    Part group = row.parent();
    Part table = group == null ? null : group.parent();
    return table != null
        && table.children().stream()
            .limit(SAMPLE)
            .flatMap(section -> section.children().stream())
            .filter(first -> first.tag().equals("tr") && first.children().size() > 1)
            .findFirst()
            .filter(DataRows::isHeader)
            .isPresent();
  }

  /** Whether the first row is a header in {@code td} cells: short words above numbers or links. */
  static boolean isPlainHeader(List<Part> rows) {
    Part first = rows.get(0);
    List<Part> cells = first.children();
    if (rows.size() < 4
        || standsUnderHeader(first)
        || cells.size() < 2
        || cells.stream().anyMatch(cell -> cell.text() > LONGEST_HEADER || hasDigit(cell))) {
      return false;
    }
    List<Part> below = Spread.of(rows.subList(1, rows.size()), SAMPLE);
    return IntStream.range(0, cells.size())
        .anyMatch(
            column ->
                first.position() <= 1
                    && cells.get(column).text() > 1
                    && (allHave(below, column, DataRows::hasDigit)
                        || (first.links() == 0
                            && allHave(below, column, cell -> cell.links() > 0))));
  }

  private static boolean allHave(List<Part> rows, int column, Predicate<Part> test) {
    return rows.stream()
        .allMatch(row -> column < row.children().size() && test.test(row.children().get(column)));
  }

  private static boolean hasDigit(Part cell) {
    return cell.text() <= 10 * LONGEST_HEADER
        && Nodes.text(cell.element(), Deadline.current()).chars().anyMatch(Character::isDigit);
  }

  private static boolean isHeader(Part row) {
    Part group = row.parent();
    return (group != null && (group.tag().equals("thead") || group.tag().equals("tfoot")))
        || row.children().stream()
            .noneMatch(cell -> cell.tag().equals("td") && cell.values() + cell.links() > 0);
  }
}

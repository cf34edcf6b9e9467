package dev.weir.output.terminal;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Draws rows for a terminal: side by side as a grid where that stays readable, and else each row as
 * a list of its fields. No line is wider than the terminal.
 */
public final class ScreenTable {
  private static final String GAP = "  ";

  /** A column that had to be cut below this width would say too little. */
  private static final int NARROWEST = 12;

  private static final int LINES_PER_VALUE = 4;

  /** One value, already free of control characters. Numbers are aligned to the right. */
  public record Cell(String text, boolean number) {}

  private final List<String> names;
  private final List<List<Cell>> rows;
  private final int width;
  private final List<String> lines = new ArrayList<>();
  private boolean cut;

  /** Each row has a cell for each name. */
  public ScreenTable(List<String> names, List<List<Cell>> rows, int width) {
    this.names = names;
    this.rows = rows;
    this.width = width;
    int[] widths = fit();
    if (rows.size() > 1 && widths != null) {
      grid(widths);
    } else {
      rows.forEach(this::list);
    }
  }

  public List<String> lines() {
    return lines;
  }

  /** Whether any value was too long to show in full. */
  public boolean isCut() {
    return cut;
  }

  /** Narrows the widest columns until the grid fits. Null if they would get too narrow. */
  private int @Nullable [] fit() {
    int[] widths = names.stream().mapToInt(TerminalText::width).toArray();
    for (List<Cell> row : rows) {
      Arrays.setAll(widths, i -> Math.max(widths[i], TerminalText.width(row.get(i).text())));
    }
    int room = width - GAP.length() * (widths.length - 1);
    for (int most = Math.max(width, NARROWEST); most >= NARROWEST; most--) {
      int limit = most;
      Arrays.setAll(widths, i -> Math.min(widths[i], limit));
      if (IntStream.of(widths).sum() <= room) {
        return widths;
      }
    }
    return null;
  }

  private void grid(int[] widths) {
    gridLine(names.stream().map(name -> new Cell(name, false)).toList(), widths);
    lines.add(IntStream.of(widths).mapToObj("-"::repeat).collect(joining(GAP)));
    rows.forEach(row -> gridLine(row, widths));
  }

  private void gridLine(List<Cell> cells, int[] widths) {
    StringJoiner line = new StringJoiner(GAP);
    for (int i = 0; i < widths.length; i++) {
      Cell cell = cells.get(i);
      String text = TerminalText.cut(cell.text(), widths[i]);
      String padding = TerminalText.padding(text, widths[i]);
      cut |= !text.equals(cell.text());
      line.add(cell.number() ? padding + text : text + padding);
    }
    lines.add(line.toString().stripTrailing());
  }

  private void list(List<Cell> row) {
    if (!lines.isEmpty()) {
      lines.add("");
    }
    int left = Math.min(names.stream().mapToInt(TerminalText::width).max().orElse(0), width / 3);
    for (int i = 0; i < names.size(); i++) {
      String name = TerminalText.cut(names.get(i), left);
      String value = row.get(i).text();
      List<String> parts = TerminalText.wrap(value, width - left - GAP.length(), LINES_PER_VALUE);
      cut |= !value.endsWith(parts.get(parts.size() - 1));
      for (String part : parts) {
        lines.add((name + TerminalText.padding(name, left) + GAP + part).stripTrailing());
        name = "";
      }
    }
  }
}

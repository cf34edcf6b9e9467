package dev.weir.document.tree;

import dev.weir.limit.Deadline;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/**
 * An HTML table as a browser lays it out: a cell that spans rows or columns stands in each of its
 * places.
 */
public final class TableGrid {
  /** The group of the rows in any {@code thead} but the first, which alone names the columns. */
  public static final String LATER_HEAD = "later thead";

  private static final int MOST_COLUMNS = 1000;
  private static final int MOST_ROWS_SPANNED = 65_534;

  /** A few bytes of spans could otherwise ask for gigabytes. */
  private static final int MOST_SPANNED_PLACES = 1_000_000;

  private static final Pattern SPAN = Pattern.compile("\\s*\\+?0*(\\d+)");

  private final List<Row> rows = new ArrayList<>();
  private final List<Element> titles = new ArrayList<>();
  private final Function<Element, List<Element>> children;
  private int spannedPlaces;
  private int width;

  /**
   * One {@code tr}.
   *
   * @param group the name of its parent, such as {@code thead}
   * @param cells by column; null where no cell stands
   * @param reach the column after the last in which one of its cells starts
   */
  public record Row(String group, List<@Nullable Element> cells, int reach) {
    /** Whether it has headings and nothing else, apart from an empty corner before them. */
    public boolean isHeading() {
      List<Element> rest =
          cells.stream()
              .filter(Objects::nonNull)
              .dropWhile(cell -> !cell.nameIs("th") && !cell.hasText())
              .toList();
      return !rest.isEmpty() && rest.stream().allMatch(cell -> cell.nameIs("th"));
    }

    /** Whether one cell covers all of several columns, as the title of a section does. */
    public boolean spans(int columns) {
      return columns > 1
          && reach == 1
          && cells.size() >= columns
          && cells.stream().limit(columns).distinct().count() == 1;
    }

    /** At the top of a table, it may also leave a later column without a name. */
    private boolean namesColumns() {
      List<Element> named =
          cells.stream()
              .filter(cell -> cell != null && (cell.nameIs("th") || cell.hasText()))
              .toList();
      return named.size() > 1 && named.stream().allMatch(cell -> cell.nameIs("th"));
    }
  }

  /** The table is past a limit. */
  public static final class TooLarge extends Exception {
    private static final long serialVersionUID = 1;

    TooLarge(String what) {
      super("the table has " + what, null, false, false);
    }
  }

  /** A cell that still reaches down into further rows. */
  private record Above(Element cell, int untilRow) {}

  /** {@code children} gives those of an element's children that take up a place. */
  public TableGrid(Element table, Function<Element, List<Element>> children) throws TooLarge {
    this.children = children;
    List<Element> loose = new ArrayList<>();
    boolean headed = false;
    for (Element child : children.apply(table)) {
      String group = child.normalName();
      if (child.nameIs("tr")) {
        loose.add(child);
      } else if (List.of("thead", "tbody", "tfoot").contains(group)) {
        int before = rows.size();
        addGroup(
            headed && group.equals("thead") ? LATER_HEAD : group,
            children.apply(child).stream().filter(row -> row.nameIs("tr")).toList());
        headed |= group.equals("thead") && rows.size() > before;
      }
    }
    addGroup("tbody", loose); // XML has no implied tbody.
    rows.sort(Comparator.comparing(row -> !row.group().equals("thead")));
    int spanning =
        (int) rows.stream().takeWhile(row -> row.spans(width) && !row.isHeading()).count();
    if (!headed && spanning < rows.size() && rows.get(spanning).namesColumns()) {
      rows.subList(0, spanning)
          .forEach(row -> titles.add(Objects.requireNonNull(row.cells().get(0))));
      rows.subList(0, spanning).clear();
    }
  }

  /** The cells that each span a row above the header. They are not among the {@link #rows}. */
  public List<Element> titles() {
    return titles;
  }

  /** Those with a cell, those of {@code thead} first. */
  public List<Row> rows() {
    return rows;
  }

  /**
   * Up to the last column in which a cell starts. Pages write a large span to mean "to the edge".
   */
  public int width() {
    return width;
  }

  /**
   * How many rows at the top name the columns: those of {@code thead}, or else those with only
   * headings.
   */
  public int headerRows() {
    int head = (int) rows.stream().takeWhile(row -> row.group().equals("thead")).count();
    int first = !rows.isEmpty() && rows.get(0).namesColumns() ? 1 : 0;
    int headings = first + (int) rows.stream().skip(first).takeWhile(Row::isHeading).count();
    // A heading across the whole table, below the others, already names a section.
    while (headings > 1 && width > 1 && rows.get(headings - 1).reach() == 1) {
      headings--;
    }
    return head > 0 ? head : headings == rows.size() ? Math.min(1, headings) : headings;
  }

  /** No cell spans beyond its group. */
  private void addGroup(String group, List<Element> lines) throws TooLarge {
    NavigableMap<Integer, Above> above = new TreeMap<>();
    for (int line = 0; line < lines.size(); line++) {
      int number = line;
      above.values().removeIf(span -> span.untilRow() <= number);
      List<@Nullable Element> cells = new ArrayList<>();
      for (Map.Entry<Integer, Above> span : above.entrySet()) {
        spanned(1 + span.getKey() - cells.size());
        place(cells, span.getKey(), span.getValue().cell());
      }
      int column = 0;
      int reach = 0;
      for (Element cell : children.apply(lines.get(line))) {
        Deadline.current().tick();
        if (!cell.nameIs("td") && !cell.nameIs("th")) {
          continue;
        }
        while (column < cells.size() && cells.get(column) != null) {
          column++;
        }
        reach = column + 1;
        int across = Math.max(1, span(cell, "colspan", MOST_COLUMNS));
        int down = span(cell, "rowspan", MOST_ROWS_SPANNED);
        if (reach > MOST_COLUMNS) {
          throw new TooLarge("more than the limit of 1,000 columns");
        }
        spanned(across - 1);
        for (int end = column + across; column < end; column++) {
          if (place(cells, column, cell) && down != 1) {
            above.put(column, new Above(cell, down == 0 ? lines.size() : line + down));
          }
        }
      }
      if (reach > 0) {
        rows.add(new Row(group, cells, reach));
        width = Math.max(width, reach);
      }
    }
  }

  /** Where two spans cross, the one from above keeps the place. */
  private static boolean place(List<@Nullable Element> cells, int column, Element cell) {
    while (cells.size() <= column) {
      cells.add(null);
    }
    boolean free = cells.get(column) == null;
    if (free) {
      cells.set(column, cell);
    }
    return free;
  }

  private void spanned(int places) throws TooLarge {
    spannedPlaces += places;
    if (spannedPlaces > MOST_SPANNED_PLACES) {
      throw new TooLarge("spans that fill more than the limit of 1,000,000 places");
    }
  }

  private static int span(Element cell, String attribute, int most) throws TooLarge {
    Matcher number = SPAN.matcher(cell.attr(attribute));
    if (!number.lookingAt()) {
      return 1;
    }
    if (number.group(1).length() > 9 || Integer.parseInt(number.group(1)) > most) {
      throw new TooLarge(
          String.format(Locale.ROOT, "a %s above the limit of %,d", attribute, most));
    }
    return Integer.parseInt(number.group(1));
  }
}

package dev.weir.document.table;

import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds where a table starts among the first rows of a file, below its titles and notes, and
 * whether it has a header.
 */
final class HeaderSearch {
  /** A blank row ends the notes only this near the top. */
  private static final int MOST_NOTES = 30;

  private static final Pattern YEAR = Pattern.compile("(18|19|20)\\d\\d");
  private static final Pattern DATE =
      Pattern.compile("\\d{4}-\\d\\d.*|\\d{1,4}([./-])\\d\\d?\\1\\d{1,4}\\b.*");
  private static final Pattern NUMBER =
      Pattern.compile("[-+]?\\p{Sc}?\\d[\\d., ]*+(E-?\\d+|%|\\p{Sc})?");

  private enum Kind {
    EMPTY,
    WORD,
    YEAR,
    DATE,
    NUMBER;

    boolean isValue() {
      return this != EMPTY && this != WORD;
    }
  }

  /** None is blank. */
  private final List<Grid.Line> rows;

  /** The rows that come straight after a blank one. */
  private final BitSet afterBlank;

  private final boolean countsCells;

  HeaderSearch(List<Grid.Line> rows, BitSet afterBlank, boolean countsCells) {
    this.countsCells = countsCells;
    this.rows = rows;
    this.afterBlank = afterBlank;
  }

  /**
   * The index of the table's first row: the first that fills most of the columns in use below it.
   */
  int start() {
    for (int index = 0; index < rows.size(); index++) {
      Grid.Line row = rows.get(index);
      BitSet used = usedFrom(index + 1);
      long named = used.stream().filter(row::isFilled).count();
      // Tools leave the corner above a column of row names empty.
      boolean lacksCorner =
          named == 1 && used.cardinality() == 2 && !row.isFilled(used.nextSetBit(0));
      if ((2 * named > used.cardinality() || lacksCorner || used.isEmpty())
          && !isNote(index, used)) {
        return withRowsAbove(index);
      }
    }
    return 0;
  }

  /**
   * Rows that fill fewer columns may belong to the table too. In doubt they do, since a note that
   * is taken for a row can be seen, and a row that is left out cannot.
   */
  private int withRowsAbove(int start) {
    int index = start;
    for (;
        index > 0
            && !afterBlank.get(index)
            && !isSureHeader(index)
            && !isLabelled(rows.get(index - 1));
        index--) {
      Grid.Line above = rows.get(index - 1);
      boolean isAsWide =
          !countsCells
              || IntStream.range(above.cells().size(), rows.get(index).cells().size())
                  .noneMatch(rows.get(index)::isFilled);
      // A single column of decimal commas looks like two columns below a title.
      boolean mayBeOneColumn = countsCells && above.cells().size() == 1 && !isHeader(index);
      if (!(above.filled() > 1 && isAsWide) && !mayBeOneColumn) {
        break;
      }
    }
    return index;
  }

  /** Such as "Source:" or a comment. */
  private static boolean isLabelled(Grid.Line row) {
    String first = row.cells().get(0).asText("");
    return first.endsWith(":") || first.startsWith("# ");
  }

  /** The columns that are in use from a row on. One row among several does not make a column. */
  BitSet usedFrom(int index) {
    BitSet once = new BitSet();
    BitSet twice = new BitSet();
    for (Grid.Line row : rows.subList(index, rows.size())) {
      for (int column = 0; column < row.cells().size(); column++) {
        if (row.isFilled(column)) {
          (once.get(column) ? twice : once).set(column);
        }
      }
    }
    return twice.cardinality() > 1 ? twice : once;
  }

  /** Such as "Updated, 2024-03-05" above a narrow table, or a comment with commas in it. */
  private boolean isNote(int index, BitSet used) {
    Grid.Line row = rows.get(index);
    String first = row.cells().get(0).asText("");
    boolean isFull = row.filled() == used.cardinality();
    if (used.isEmpty()) {
      return false;
    } else if ((first.startsWith("# ") && !isFull) || (first.endsWith(":") && !isWords(row))) {
      return true;
    }
    return standsAboveFullHeader(index, used) || standsAboveBlankAndHeader(index);
  }

  /** Several rows of notes may be spread over the cells above a header that names every column. */
  private boolean standsAboveFullHeader(int index, BitSet used) {
    int full = index;
    while (full < Math.min(MOST_NOTES, rows.size() - 1)
        && rows.get(full).filled() < used.cardinality()) {
      full++;
    }
    int header = full;
    return header > index
        && (header > 1 || rows.get(index).filled() < used.cardinality() - 1)
        && rows.get(header).filled() >= used.cardinality()
        && isWords(rows.get(header))
        && isSureHeader(header)
        && rows.subList(index, header).stream().noneMatch(note -> fitsTable(note, header));
  }

  private boolean standsAboveBlankAndHeader(int index) {
    Grid.Line row = rows.get(index);
    int next = afterBlank.nextSetBit(index + 1);
    if (next < 0 || next > MOST_NOTES || next >= rows.size() - 1 || !isWords(rows.get(next))) {
      return false;
    }
    int width = rows.get(next).filled();
    List<Grid.Line> block = rows.subList(index, next);
    return block.stream().allMatch(note -> note.filled() < width)
        || (row.filled() <= width
            && isSureHeader(next)
            && block.stream().noneMatch(note -> fitsTable(note, next)));
  }

  /** Whether the row names the columns, and is not like the rows below it. */
  boolean isHeader(int index) {
    return typedColumns(index, null) == 0 || isSureHeader(index) || countsUp(rows.get(index));
  }

  private boolean isSureHeader(int index) {
    return typedColumns(index, Kind.WORD) > typedColumns(index, null);
  }

  /**
   * In how many of the columns of numbers or dates below it the row has this kind; for null, the
   * column's own.
   */
  private long typedColumns(int index, @Nullable Kind wanted) {
    Grid.Line row = rows.get(index);
    return IntStream.range(0, row.cells().size())
        .filter(
            column -> {
              Kind below = usualKind(index + 1, column);
              return below.isValue() && kind(row, column) == (wanted == null ? below : wanted);
            })
        .count();
  }

  /** Whether a row is the header at this index once more, or has a value like those below that. */
  private boolean fitsTable(Grid.Line row, int header) {
    return row.cells().equals(rows.get(header).cells())
        || IntStream.range(0, row.cells().size())
            .anyMatch(
                column ->
                    kind(row, column).isValue()
                        && kind(row, column) == usualKind(header + 1, column));
  }

  /** Columns may be numbered, as weeks are. */
  private static boolean countsUp(Grid.Line row) {
    List<String> numbers =
        IntStream.range(0, row.cells().size())
            .filter(column -> kind(row, column) == Kind.NUMBER)
            .mapToObj(column -> row.cells().get(column).asText())
            .toList();
    int first = numbers.indexOf("0") == 0 ? 0 : 1;
    return numbers.size() > 2
        && IntStream.range(0, numbers.size())
            .allMatch(i -> numbers.get(i).equals(Integer.toString(first + i)));
  }

  private Kind usualKind(int from, int column) {
    Map<Kind, Integer> counts = new EnumMap<>(Kind.class);
    Kind usual = Kind.EMPTY;
    int most = 0;
    for (Grid.Line row : rows.subList(from, rows.size())) {
      Kind kind = kind(row, column);
      if (kind != Kind.EMPTY && counts.merge(kind, 1, Integer::sum) > most) {
        most++;
        usual = kind;
      }
    }
    return usual;
  }

  private static boolean isWords(Grid.Line row) {
    return IntStream.range(0, row.cells().size())
        .mapToObj(column -> kind(row, column))
        .noneMatch(kind -> kind == Kind.NUMBER || kind == Kind.DATE);
  }

  private static Kind kind(Grid.Line row, int column) {
    if (!row.isFilled(column)) {
      return Kind.EMPTY;
    }
    String text = row.cells().get(column).asText();
    if (YEAR.matcher(text).matches()) {
      return Kind.YEAR;
    }
    return DATE.matcher(text).matches()
        ? Kind.DATE
        : NUMBER.matcher(text).matches() ? Kind.NUMBER : Kind.WORD;
  }
}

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

  HeaderSearch(List<Grid.Line> rows, BitSet afterBlank) {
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
        return index;
      }
    }
    return 0;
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
    int next = afterBlank.nextSetBit(index + 1);
    if (next < 0 || next > MOST_NOTES || next >= rows.size() - 1 || !isWords(rows.get(next))) {
      return false;
    }
    int width = rows.get(next).filled();
    return rows.subList(index, next).stream().allMatch(note -> note.filled() < width)
        || (row.filled() <= width
            && !hasColumnOfValues(index + 1, next)
            && (!isWords(row) || typedColumns(next, Kind.WORD) > 0));
  }

  /** Whether the row names the columns, and is not like the rows below it. */
  boolean isHeader(int index) {
    long alike = typedColumns(index, null);
    return alike == 0 || typedColumns(index, Kind.WORD) > alike || countsUp(rows.get(index));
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

  /** Whether some rows are a table of their own, and no list of notes. */
  private boolean hasColumnOfValues(int from, int to) {
    return to - from > 1
        && IntStream.range(0, rows.get(from).cells().size())
            .anyMatch(
                column ->
                    rows.subList(from, to).stream().allMatch(row -> kind(row, column).isValue()));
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

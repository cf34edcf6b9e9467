package dev.weir.document.table;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The data rows of a {@link Grid}, each as an object with the headers as its keys. For one thread.
 */
public final class KeyedRows {
  /** The header is looked for among so many rows, or fewer if they are large. */
  private static final int SAMPLED_ROWS = 200;

  private static final int SAMPLED_SIZE = 1 << 20;
  private static final Pattern SPACES = Pattern.compile("[\\s\\h]+");

  private final Grid grid;
  private final Deque<Grid.Line> readAhead = new ArrayDeque<>();
  private final ColumnKeys unique = new ColumnKeys();
  private final List<String> keys = new ArrayList<>();

  /** The columns that every row has. Any other is in a row only if it has a value there. */
  private final BitSet columns = new BitSet();

  private List<JsonNode> header = List.of();
  private int width;

  /**
   * The fewest cells that a row may have. Some files leave out the empty ones at the end of a row.
   */
  private int fewestCells;

  /** A fault among the first rows, which comes after the good ones. */
  private @Nullable Fault fault;

  /** A data row; or else null, and why the row does not fit the header. */
  public record Keyed(@Nullable ObjectNode values, String ragged) {}

  public KeyedRows(Grid grid) throws IOException {
    this.grid = grid;
    List<Grid.Line> sample = new ArrayList<>();
    HeaderSearch search = new HeaderSearch(sample, readSample(sample), grid.countsCells());
    if (sample.isEmpty()) {
      return;
    }
    int start = search.start();
    Grid.Line first = sample.get(start);
    header = search.isHeader(start) ? first.cells() : List.of();
    width = first.cells().size();
    readAhead.addAll(sample.subList(header.isEmpty() ? start : start + 1, sample.size()));
    columns.or(search.usedFrom(start + 1));
    if (grid.countsCells()) {
      columns.clear(width, Grid.MOST_COLUMNS);
    }
    IntStream.range(0, width).filter(first::isFilled).forEach(columns::set);
    long shortRows =
        readAhead.stream()
            .filter(row -> row.cells().size() > 1 && row.cells().size() < columns.length())
            .count();
    fewestCells = shortRows > 1 && 5 * shortRows >= readAhead.size() ? 2 : columns.length();
  }

  /** Adds the rows that are not blank, and returns which of them come after a blank one. */
  private BitSet readSample(List<Grid.Line> sample) throws IOException {
    BitSet afterBlank = new BitSet();
    long size = 0;
    try {
      for (Grid.Line line;
          sample.size() < SAMPLED_ROWS && size < SAMPLED_SIZE && (line = grid.next()) != null; ) {
        if (line.filled() == 0) {
          afterBlank.set(sample.size());
        } else {
          sample.add(line);
          size += line.cells().stream().mapToLong(cell -> 16 + cell.asText().length()).sum();
        }
      }
    } catch (Fault later) {
      fault = later;
    }
    return afterBlank;
  }

  /** Null at the end. Blank rows and repeats of the header are left out. */
  public @Nullable Keyed next() throws IOException {
    while (true) {
      if (readAhead.isEmpty() && fault != null) {
        throw fault;
      }
      Grid.Line line = readAhead.isEmpty() ? grid.next() : readAhead.remove();
      if (line == null) {
        return null;
      } else if (line.filled() > 0 && !line.cells().equals(header)) {
        return keyed(line);
      }
    }
  }

  private Keyed keyed(Grid.Line line) {
    List<JsonNode> cells = line.cells();
    if (grid.countsCells()
        && cells.size() != width
        && (cells.size() < fewestCells
            || IntStream.range(width, cells.size()).anyMatch(line::isFilled))) {
      return new Keyed(
          null,
          "the row on line %d is ragged: it has %d cells, and the table has %d columns"
              .formatted(line.number(), cells.size(), width));
    }
    ObjectNode values = Json.object();
    for (int column = 0; column < Math.max(columns.length(), cells.size()); column++) {
      if (columns.get(column) || line.isFilled(column)) {
        values.set(
            key(column),
            column < cells.size()
                ? cells.get(column)
                : grid.countsCells() ? TextNode.valueOf("") : NullNode.instance);
      }
    }
    return new Keyed(values, "");
  }

  private String key(int column) {
    for (int next = keys.size(); next <= column; next++) {
      String name = next < header.size() ? header.get(next).asText("") : "";
      if (name.length() > ColumnKeys.LONGEST_HEADER) {
        throw new Fault(
            Reason.TOO_LARGE, "the table has a header longer than the limit of 1,000 characters");
      }
      keys.add(unique.of(next, SPACES.matcher(name).replaceAll(" ")));
    }
    return keys.get(column);
  }
}

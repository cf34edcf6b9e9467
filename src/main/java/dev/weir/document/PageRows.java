package dev.weir.document;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.weir.document.table.Grid;
import dev.weir.document.table.KeyedRows;
import dev.weir.event.Json;
import dev.weir.limit.Deadline;
import dev.weir.limit.HeapShare;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The rows of a CSV file or of a sheet that is read whole. */
final class PageRows {
  private PageRows() {}

  /** Each is a JSON object, or else unreadable. */
  static List<Match> of(Grid grid, HeapShare heap) throws IOException {
    List<Match> rows = new ArrayList<>();
    KeyedRows keyed = new KeyedRows(grid);
    for (KeyedRows.Keyed row; (row = keyed.next()) != null; ) {
      Deadline.current().tick();
      long size = 160;
      for (JsonNode cell : row.values() == null ? List.<JsonNode>of() : row.values()) {
        size += 112 + (cell.isTextual() ? cell.textValue().length() : 0);
      }
      heap.reserve("the table, which would stream with each: true,", size);
      rows.add(Match.of(row));
    }
    return rows;
  }

  /** The rows that can be read. */
  static ArrayNode json(List<Match> rows) {
    ArrayNode all = Json.array();
    rows.stream()
        .filter(Match.Value.class::isInstance)
        .forEach(row -> all.add(((Match.Value) row).json()));
    return all;
  }

  static Optional<Match.Unreadable> firstRagged(List<Match> rows) {
    return rows.stream()
        .filter(Match.Unreadable.class::isInstance)
        .map(Match.Unreadable.class::cast)
        .findFirst();
  }
}

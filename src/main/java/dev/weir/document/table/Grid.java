package dev.weir.document.table;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The cells of a CSV file or of a sheet, row by row. For one thread. */
public interface Grid {
  /** As many as Excel has. */
  int MOST_COLUMNS = 16_384;

  /**
   * A row.
   *
   * @param number of its line in a file, or of the row in a sheet
   * @param cells JSON values, where an empty cell is null or an empty text
   */
  record Line(long number, List<JsonNode> cells) {
    boolean isFilled(int column) {
      return column < cells.size()
          && !cells.get(column).isNull()
          && !"".equals(cells.get(column).textValue());
    }

    int filled() {
      int count = 0;
      for (int column = 0; column < cells.size(); column++) {
        count += isFilled(column) ? 1 : 0;
      }
      return count;
    }
  }

  /** Null at the end. Blank rows are given too. */
  @Nullable Line next() throws IOException;

  /**
   * Whether each row must have as many cells as the header. In a sheet, a cell has its own address.
   */
  boolean countsCells();
}

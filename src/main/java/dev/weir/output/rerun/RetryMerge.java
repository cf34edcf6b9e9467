package dev.weir.output.rerun;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.output.database.ResultField;
import dev.weir.output.file.KeyCounts;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Decides which rows stay when a retry answers a page that the output already has rows for. That
 * happens when one item of a page had failed, and when the same failures are run twice.
 *
 * <p>A row that both runs gave stays, once. The page's other earlier rows are outdated and go, but
 * only if the retry gave at least as many rows for it, with the same fields and no problems. So an
 * empty or cut page never costs a row.
 *
 * <p>Pass every row to {@link #noteEarlier} or {@link #noteFresh} before asking about any.
 */
public final class RetryMerge {
  private final RetriedFailures retried;
  private final KeyCounts earlierRows = new KeyCounts();
  private final KeyCounts earlierPages = new KeyCounts();
  private final KeyCounts freshRows = new KeyCounts();
  private final KeyCounts freshPages = new KeyCounts();

  public RetryMerge(RetriedFailures retried) {
    this.retried = retried;
  }

  /** A result as a row. */
  public static Map<ResultField, JsonNode> row(JsonNode result) {
    Map<ResultField, JsonNode> row = ResultField.of(result);
    row.put(ResultField.PROBLEMS, result.path("problems"));
    return row;
  }

  public void noteEarlier(Map<ResultField, JsonNode> row) {
    earlierRows.increment(content(row));
    earlierPages.increment(page(row));
  }

  public void noteFresh(Map<ResultField, JsonNode> row) {
    freshRows.increment(content(row));
    JsonNode id = row.get(ResultField.ID);
    if (isAbsent(row.get(ResultField.PROBLEMS)) && id != null && retried.repeats(id.asText())) {
      freshPages.increment(page(row));
    }
  }

  /** Whether this earlier row gives way to the retry's rows. */
  public boolean isOutdated(Map<ResultField, JsonNode> row) {
    String page = page(row);
    return freshPages.count(page) >= earlierPages.count(page) && !isInBoth(row);
  }

  public boolean isInBoth(Map<ResultField, JsonNode> row) {
    String content = content(row);
    return retried.mayRepeatResults()
        && earlierRows.contains(content)
        && freshRows.contains(content);
  }

  /** The id, the URL, the kept values, and the names of the fields that have a value. */
  private static String page(Map<ResultField, JsonNode> row) {
    return identity(row, false);
  }

  private static String content(Map<ResultField, JsonNode> row) {
    return identity(row, true);
  }

  private static String identity(Map<ResultField, JsonNode> row, boolean withValues) {
    ObjectNode cells = Json.object();
    row.forEach(
        (field, value) -> {
          if (!isAbsent(value) && !field.equals(ResultField.PROBLEMS)) {
            cells.set(
                field.part() + "." + field.name(), withValues || !field.isValue() ? value : null);
          }
        });
    // A database may give keys back in another order, and 1.0 as 1.
    return Json.canonical(cells);
  }

  private static boolean isAbsent(@Nullable JsonNode value) {
    return value == null || value.isNull() || value.isMissingNode();
  }
}

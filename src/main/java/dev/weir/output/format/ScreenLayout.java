package dev.weir.output.format;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Json;
import dev.weir.output.file.OutputFile;
import dev.weir.output.terminal.ScreenTable;
import dev.weir.output.terminal.ScreenTable.Cell;
import dev.weir.output.terminal.Terminal;
import dev.weir.output.terminal.TerminalText;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Results as a table for a person at a terminal. The widths depend on the values, so results are
 * collected first, and a long output comes as several tables.
 */
public final class ScreenLayout implements Layout {
  private static final int ROWS_PER_TABLE = 200;
  private static final int MOST_COLUMNS = 300;
  private static final int NARROWEST_SCREEN = 10;

  /** More characters than a table ever shows of one value. */
  private static final int LONGEST_TEXT = 4000;

  private static final Cell ABSENT = new Cell("", false);

  private final OutputFile file;
  private final List<String> declared;
  private final int width;
  private final List<JsonNode> results = new ArrayList<>();
  private long bytes;
  private long shown;
  private boolean cut;

  /** The last column stays free, since some terminals wrap on reaching it. */
  public ScreenLayout(OutputFile file, Columns columns, int screenWidth) {
    this.file = file;
    this.declared = requireNonNullElse(columns.fields(), List.of());
    this.width = Math.max(screenWidth, NARROWEST_SCREEN) - 1;
  }

  @Override
  public void result(byte[] json) {
    results.add(Json.read(json));
    bytes += json.length;
    if (results.size() == ROWS_PER_TABLE || bytes > OutputFile.MOST_WAITING) {
      print();
    }
  }

  @Override
  public void finish() {
    print();
    if (cut) {
      note("Long values are cut; --format jsonl shows them whole.");
    }
  }

  private void print() {
    if (results.isEmpty()) {
      return;
    }
    List<Column> columns = columns();
    List<String> names = new ArrayList<>(List.of("#"));
    columns.forEach(column -> names.add(plain(column.name())));
    List<List<Cell>> rows = new ArrayList<>();
    for (JsonNode result : results) {
      List<Cell> row = new ArrayList<>(List.of(new Cell("" + (shown + rows.size() + 1), true)));
      columns.forEach(column -> row.add(cell(column.read().apply(result))));
      rows.add(row);
    }
    if (shown > 0) {
      file.line("");
    }
    ScreenTable table = new ScreenTable(names, rows, width);
    table.lines().forEach(file::line);
    cut |= table.isCut();
    for (JsonNode result : results) {
      shown++;
      result.path("problems").forEach(this::problem);
    }
    results.clear();
    bytes = 0;
    file.flush();
  }

  private record Column(String name, UnaryOperator<JsonNode> read) {}

  /** The URL, if the results are from several pages; then what was kept, and the fields. */
  private List<Column> columns() {
    List<Column> columns = new ArrayList<>();
    if (results.stream().map(result -> result.path("url")).distinct().count() > 1) {
      columns.add(new Column("page", result -> result.path("url")));
    }
    Set<String> kept = new LinkedHashSet<>();
    Set<String> fields = new LinkedHashSet<>(declared);
    boolean plainValues = false;
    for (JsonNode result : results) {
      result.path("keep").fieldNames().forEachRemaining(kept::add);
      result.path("value").fieldNames().forEachRemaining(fields::add);
      plainValues |= result.hasNonNull("value") && !result.path("value").isObject();
    }
    for (String key : kept) {
      String name = fields.contains(key) ? "keep." + key : key;
      columns.add(new Column(name, result -> result.path("keep").path(key)));
    }
    fields.forEach(key -> columns.add(new Column(key, result -> result.path("value").path(key))));
    if (plainValues || fields.isEmpty()) {
      columns.add(new Column("value", result -> result.path("value")));
    }
    cut |= columns.size() > MOST_COLUMNS;
    return columns.subList(0, Math.min(columns.size(), MOST_COLUMNS));
  }

  private static Cell cell(JsonNode value) {
    return value.isMissingNode()
        ? ABSENT
        : new Cell(plain(value.isTextual() ? value.asText() : value.toString()), value.isNumber());
  }

  private void problem(JsonNode problem) {
    String path = problem.path("path").asText();
    note(
        "Problem in #%d%s: %s"
            .formatted(shown, path.isEmpty() ? "" : ", " + path, problem.path("message").asText()));
  }

  private void note(String text) {
    TerminalText.wrap(plain(text), width, 10).forEach(file::line);
  }

  private static String plain(String text) {
    return Terminal.plain(text.substring(0, Math.min(text.length(), LONGEST_TEXT)));
  }
}

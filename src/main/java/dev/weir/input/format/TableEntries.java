package dev.weir.input.format;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.document.table.CsvRecords;
import dev.weir.event.Json;
import dev.weir.event.UserObject;
import dev.weir.input.Entry;
import dev.weir.input.InputException;
import dev.weir.input.TextFile;
import dev.weir.input.UrlTemplate;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The rows of a CSV or TSV file. Only rows without data are skipped. */
public final class TableEntries implements EntryParser {
  private final String name;
  private final @Nullable UrlTemplate template;
  private final TableHeader header;
  private final CsvRecords rows;
  private final Map<String, Integer> urlColumns = new HashMap<>();
  private final int idColumn;

  public TableEntries(BufferedReader in, String name, TableHeader.Wanted wanted)
      throws IOException {
    TableHeader found = TableHeader.find(in, name, wanted);
    TextFile.dropMark(in);
    this.name = name;
    this.template = wanted.template();
    this.header = found != null ? found : new TableHeader(wanted.urlColumns(), ',', 0);
    this.rows = new CsvRecords(in, header.delimiter());
    Set<String> seen = new HashSet<>();
    for (String column : header.names()) {
      if (found != null && !column.isEmpty() && !seen.add(column)) {
        throw twice(column);
      }
    }
    if (found != null) {
      wanted.urlColumns().forEach(column -> urlColumns.put(column, column(column)));
    }
    this.idColumn = found == null || wanted.id() == null ? -1 : column(wanted.id());
  }

  private int column(String wanted) {
    List<Integer> matches = TableHeader.matches(header.names(), wanted);
    if (matches.isEmpty()) {
      throw InputException.at(
          name,
          Math.max(1, header.lines()),
          "no column is named \"" + wanted + "\"; " + UserObject.remedy(wanted, header.names()));
    } else if (matches.size() > 1) {
      throw twice(wanted);
    }
    return matches.get(0);
  }

  private InputException twice(String column) {
    return InputException.at(
        name,
        header.lines(),
        "two columns are named \"" + UserObject.shorten(column) + "\"; rename one");
  }

  @Override
  public @Nullable Entry next() throws IOException {
    while (true) {
      List<String> cells;
      try {
        cells = rows.next();
      } catch (CsvRecords.BadQuote e) {
        throw InputException.at(
            name,
            header.lines() + rows.line(),
            e.getMessage() + "; close its quote, and write a quote inside it as \"\"");
      }
      if (cells == null) {
        return null;
      }
      if (!cells.stream().allMatch(String::isEmpty)) {
        return entry(cells, header.lines() + rows.line());
      }
    }
  }

  private Entry entry(List<String> cells, long line) {
    List<String> names = header.names();
    if (cells.stream().skip(names.size()).anyMatch(cell -> !cell.isEmpty())) {
      throw InputException.at(
          name,
          line,
          "this row has %s cells and the header has %s; name every column, and put quotes around a cell that holds the separator"
              .formatted(cells.size(), names.size()));
    }
    Function<String, String> value = column -> cell(cells, requireNonNull(urlColumns.get(column)));
    Entry entry =
        Entry.ofUrl(
            template == null ? value.apply("url") : template.fill(value), name + ":" + line);
    if (idColumn >= 0 && !cell(cells, idColumn).isEmpty()) {
      entry.event().put("id", cell(cells, idColumn));
    }
    ObjectNode keep = Json.object();
    for (int i = 0; i < names.size(); i++) {
      if (template == null && urlColumns.containsValue(i)) {
        continue;
      }
      if (!names.get(i).isEmpty()) {
        keep.put(names.get(i), cell(cells, i));
      } else if (!cell(cells, i).isEmpty()) {
        String key = "column" + (i + 1);
        keep.put(names.contains(key) ? key + " (unnamed)" : key, cell(cells, i));
      }
    }
    if (!keep.isEmpty()) {
      entry.event().set("keep", keep);
    }
    return new Entry(entry.event(), entry.place(), true);
  }

  private static String cell(List<String> cells, int column) {
    return column < cells.size() ? cells.get(column) : "";
  }
}

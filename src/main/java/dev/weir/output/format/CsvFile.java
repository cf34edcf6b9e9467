package dev.weir.output.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.event.Json;
import dev.weir.output.database.ResultField;
import dev.weir.output.database.ResultField.Part;
import dev.weir.output.file.OutputFile;
import dev.weir.output.rerun.RetriedFailures;
import dev.weir.output.rerun.RetryMerge;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;

/** A file that {@link CsvLayout} has written. The user may have added columns to it. */
public record CsvFile(Path path) implements ResultFile {
  /** Every row pays for each column, so keys that differ from page to page must end somewhere. */
  private static final int MOST_COLUMNS = 300;

  private static final CSVFormat READER =
      CSVFormat.RFC4180.builder().setIgnoreEmptyLines(true).get();

  @Override
  public long rows() throws IOException {
    if (!header().containsAll(List.of("id", "url"))) {
      throw new IOException("its first line lacks the columns id and url, separated by commas");
    }
    AtomicLong rows = new AtomicLong();
    eachRow(row -> rows.incrementAndGet());
    return rows.get();
  }

  /**
   * A pipe does not tell its queries' fields beforehand, but the file shows that they have some.
   */
  @Override
  public Columns columnsFor(Columns expected) throws IOException {
    return new Columns(expected.type(), expected.fields(), !header().contains("value"));
  }

  /** Matches columns by their names. Those that only {@code added} fills go to the end. */
  @Override
  public void merge(Path added, RetriedFailures retried, OutputFile out) throws IOException {
    CsvFile more = new CsvFile(added);
    List<String> names = more.header();
    List<String> header = new ArrayList<>(header());
    more.eachRow(
        row ->
            names.stream()
                .filter(name -> !header.contains(name) && !cell(row, names, name).isEmpty())
                .forEach(header::add));
    List<String> shared = header.stream().filter(names::contains).toList();
    Map<String, ResultField> fields = new HashMap<>();
    shared.forEach(name -> fields.put(name, field(name, retried)));
    RetryMerge merge = new RetryMerge(retried);
    eachRow(row -> merge.noteEarlier(byField(row, header, fields)));
    more.eachRow(row -> merge.noteFresh(byField(row, names, fields)));
    out.line(mark() + CsvLayout.line(header));
    eachRow(
        row -> {
          while (row.size() < header.size()) {
            row.add("");
          }
          if (!merge.isOutdated(byField(row, header, fields))) {
            out.line(CsvLayout.line(row));
          }
        });
    more.eachRow(
        row -> {
          if (!merge.isInBoth(byField(row, names, fields))) {
            out.line(CsvLayout.line(header.stream().map(name -> cell(row, names, name)).toList()));
          }
        });
  }

  private static ResultField field(String column, RetriedFailures retried) {
    if (List.of("id", "url", "problems").contains(column)) {
      return new ResultField(Part.RESULT, column);
    }
    boolean kept = column.startsWith("keep.") || retried.keeps(column);
    return new ResultField(kept ? Part.KEEP : Part.VALUE, column);
  }

  /** The cells that are not empty, of the columns that {@code fields} names. */
  private static Map<ResultField, JsonNode> byField(
      List<String> row, List<String> header, Map<String, ResultField> fields) {
    Map<ResultField, JsonNode> cells = new HashMap<>();
    for (int i = 0; i < Math.min(row.size(), header.size()); i++) {
      ResultField field = fields.get(header.get(i));
      if (field != null && !row.get(i).isEmpty()) {
        cells.put(field, TextNode.valueOf(row.get(i)));
      }
    }
    return cells;
  }

  /**
   * Copies the file, with a column for each value that came too late for the header and therefore
   * stands among the problems.
   *
   * @return the number of rows that still have data without a column
   */
  public long widen(OutputFile out, boolean raw) throws IOException {
    List<String> header = new ArrayList<>(header());
    String last = header.remove(header.size() - 1);
    Set<String> taken =
        header().stream()
            .map(name -> name.strip().toLowerCase(Locale.ROOT))
            .collect(Collectors.toCollection(HashSet::new));
    Map<List<String>, String> late = new LinkedHashMap<>();
    eachRow(
        row -> {
          for (List<String> place : takeMisfits(problems(row)).keySet()) {
            if (!late.containsKey(place) && header.size() + late.size() < MOST_COLUMNS) {
              String name = place.get(place.size() - 1);
              late.put(place, Columns.unique(List.of(name), place.get(0) + ".", taken).get(0));
            }
          }
        });
    late.values().forEach(name -> header.add(CsvLayout.cell(name, raw)));
    header.add(last);
    out.line(mark() + CsvLayout.line(header));
    AtomicLong left = new AtomicLong();
    eachRow(
        row -> {
          ArrayNode problems = problems(row);
          Map<List<String>, JsonNode> misfits = takeMisfits(problems);
          row.remove(row.size() - 1);
          for (List<String> place : late.keySet()) {
            JsonNode value = misfits.remove(place);
            row.add(value == null ? "" : CsvLayout.cell(CsvLayout.text(value), raw));
          }
          misfits.forEach(
              (place, value) -> ResultField.addMisfit(problems, String.join(".", place), value));
          left.addAndGet(misfits.isEmpty() ? 0 : 1);
          row.add(problems.isEmpty() ? "" : problems.toString());
          out.line(CsvLayout.line(row));
        });
    return left.get();
  }

  private static ArrayNode problems(List<String> row) {
    String cell = row.get(row.size() - 1);
    return cell.isEmpty() ? Json.array() : (ArrayNode) Json.read(cell);
  }

  /** Removes the data that had no column, and gives it by its place, such as [keep, sku]. */
  private static Map<List<String>, JsonNode> takeMisfits(ArrayNode problems) {
    Map<List<String>, JsonNode> misfits = new LinkedHashMap<>();
    for (JsonNode problem : problems) {
      String part = problem.path("path").asText();
      JsonNode data = problem.path("value");
      data.forEachEntry((name, value) -> misfits.put(List.of(part, name), value));
      if (!data.isObject() && !data.isMissingNode()) {
        misfits.put(List.of(part), data);
      }
    }
    problems.removeIf(problem -> problem.has("value"));
    return misfits;
  }

  private static String cell(List<String> row, List<String> header, String name) {
    int column = header.indexOf(name);
    return column < 0 || column >= row.size() ? "" : row.get(column);
  }

  private List<String> header() throws IOException {
    try (CSVParser rows = open()) {
      return rows.stream().findFirst().map(row -> row.toList()).orElse(List.of());
    }
  }

  private void eachRow(Consumer<List<String>> reader) throws IOException {
    try (CSVParser rows = open()) {
      rows.stream().skip(1).forEach(row -> reader.accept(new ArrayList<>(row.toList())));
    }
  }

  /** The file's byte order mark, or "". */
  private String mark() throws IOException {
    try (BufferedReader text = Files.newBufferedReader(path)) {
      return text.read() == '\uFEFF' ? "\uFEFF" : "";
    }
  }

  private CSVParser open() throws IOException {
    return READER.parse(ResultFile.open(path));
  }
}

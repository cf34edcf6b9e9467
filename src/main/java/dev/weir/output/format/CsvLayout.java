package dev.weir.output.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.output.database.ResultField;
import dev.weir.output.file.OutputFile;
import dev.weir.output.report.Tally;
import dev.weir.output.terminal.Terminal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;

/** RFC 4180 rows: either such that a spreadsheet opens them as data, or raw. */
public final class CsvLayout implements Layout {
  /** Apostrophes count too, so that reading a cell back can always take one off. */
  private static final Pattern FORMULA = Pattern.compile("'*+\\s*+[-=+@]");

  private static final Pattern NEGATIVE = Pattern.compile("-[.,]?\\d[\\d.,]*+([eE][-+]?\\d++)?%?");

  private final OutputFile file;
  private final boolean raw;
  private final boolean lateKeep;
  private final Tally tally;
  private Columns columns;
  private boolean headerWritten;

  /** Results without a value, which came while the header still waited for the first with one. */
  private final List<byte[]> waiting = new ArrayList<>();

  private long waitingBytes;

  /**
   * Writes the header, unless that has to wait for the first result.
   *
   * @param lateKeep whether the first result may have further keys of {@code keep}
   * @param saved what {@link #remember} wrote, if the file goes on from an earlier run
   */
  public CsvLayout(
      OutputFile file,
      OutputFormat format,
      Columns columns,
      boolean lateKeep,
      JsonNode saved,
      Tally tally) {
    this.file = file;
    this.raw = format == OutputFormat.CSV_RAW;
    this.lateKeep = lateKeep;
    this.tally = tally;
    this.columns = columns.withFields(Json.texts(saved.path("fields")));
    headerWritten = file.length() > 0;
    if (!columns.fromFirstResult() && !lateKeep) {
      header();
    }
  }

  private void header() {
    if (!headerWritten) {
      headerWritten = true;
      // Without the mark Excel reads a legacy code page; in a pipe it would only trip programs.
      write(file.isFile() && !raw ? "\uFEFF" : "", columns.header());
      waiting.forEach(json -> row(Json.read(json)));
      waiting.clear();
    }
  }

  @Override
  public void result(byte[] json) {
    JsonNode result = Json.read(json);
    if (!headerWritten) {
      waitingBytes += json.length;
      if (columns.fromFirstResult()) {
        if (!result.hasNonNull("value") && waitingBytes <= OutputFile.MOST_WAITING) {
          waiting.add(json);
          return;
        }
        columns = columns.withFields(names(result.path("value")));
      }
      columns = lateKeep ? columns.withKeep(names(result.path("keep"))) : columns;
      header();
    }
    row(result);
  }

  private static List<String> names(JsonNode object) {
    return object.propertyStream().map(Map.Entry::getKey).toList();
  }

  @Override
  public boolean isWaiting() {
    return !waiting.isEmpty();
  }

  @Override
  public void remember(ObjectNode saved) {
    if (columns.fromFirstResult() && columns.fields() != null) {
      columns.fields().forEach(saved.putArray("fields")::add);
    }
  }

  @Override
  public void finish() {
    header();
  }

  private void row(JsonNode result) {
    ArrayNode problems = ResultField.problems(result);
    int reported = problems.size();
    List<String> row = new ArrayList<>(List.of(text(result.path("id")), text(result.path("url"))));
    spread(result.path("keep"), "keep", columns.keep(), row, problems);
    if (columns.fields() == null) {
      row.add(text(result.path("value")));
    } else {
      spread(result.path("value"), "value", columns.fields(), row, problems);
    }
    if (problems.size() > reported) {
      tally.add(Tally.MISFITS, 1);
    }
    row.add(problems.isEmpty() ? "" : problems.toString());
    write("", row);
  }

  /** Adds a cell for each name. What has no column goes to the problems, so that it is not lost. */
  private static void spread(
      JsonNode node, String path, List<String> names, List<String> row, ArrayNode problems) {
    JsonNode rest = node;
    if (node instanceof ObjectNode object) {
      names.forEach(name -> row.add(text(object.path(name))));
      rest = object.remove(names).isEmpty() ? NullNode.getInstance() : object;
    } else {
      row.addAll(Collections.nCopies(names.size(), ""));
    }
    if (!rest.isNull() && !rest.isMissingNode()) {
      ResultField.addMisfit(problems, path, rest);
    }
  }

  static String text(JsonNode value) {
    return value.isContainerNode() ? value.toString() : value.asText("");
  }

  /** The text as a cell, which unless {@code raw} no spreadsheet takes for a formula. */
  static String cell(String text, boolean raw) {
    String cell = text.replace('\0', '\uFFFD');
    boolean formula =
        !raw && FORMULA.matcher(cell).lookingAt() && !NEGATIVE.matcher(cell).matches();
    return formula ? "'" + cell : cell;
  }

  /** The text of a cell that was kept from passing for a formula. */
  public static String unguarded(String cell) {
    return cell.startsWith("'") && FORMULA.matcher(cell).lookingAt() ? cell.substring(1) : cell;
  }

  /** A row, up to its closing line feed. */
  static String line(List<String> cells) {
    StringBuilder line = new StringBuilder();
    try {
      for (int i = 0; i < cells.size(); i++) {
        CSVFormat.RFC4180.print(cells.get(i), line, i == 0);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return line.append('\r').toString();
  }

  private void write(String start, List<String> texts) {
    List<String> cells = new ArrayList<>(texts.size());
    for (String text : texts) {
      cells.add(cell(file.isTerminal() ? Terminal.plainLines(text) : text, raw));
    }
    file.line(start + line(cells));
  }
}

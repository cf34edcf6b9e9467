package dev.weir.input.format;

import dev.weir.document.table.CsvRecords;
import dev.weir.document.text.PastedText;
import dev.weir.event.UserObject;
import dev.weir.input.InputException;
import dev.weir.input.TextFile;
import dev.weir.input.UrlTemplate;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A table's header: the first row that holds the wanted columns, which also settles the delimiter.
 *
 * @param lines how many lines of the file end with the header; 0 for a bare column of URLs
 */
public record TableHeader(List<String> names, char delimiter, long lines) {
  /** How far down a header is looked for. */
  public static final int MAX_LINES = 100;

  private static final Pattern QUOTED_CELL = Pattern.compile("(^|[,;\t|]) *\"");

  /** The options that name columns. */
  public record Wanted(@Nullable UrlTemplate template, @Nullable String id) {
    List<String> urlColumns() {
      return template == null ? List.of("url") : template.names();
    }
  }

  /** Reads up to the first row of data. Null if the file is blank. */
  static @Nullable TableHeader find(BufferedReader in, String name, Wanted wanted)
      throws IOException {
    String delimiters = CsvRecords.DELIMITERS;
    List<String> widest = List.of();
    long widestLine = 0;
    for (long line = 1; line <= MAX_LINES; line++) {
      in.mark(TextFile.MAX_LINE + 2);
      String first = in.readLine();
      if (first == null) {
        break;
      }
      String named = CsvRecords.delimiterNamedBy(first);
      if (named != null) {
        delimiters = named;
        continue;
      }
      if (UrlTemplate.startsAsUrl(PastedText.trim(first.replace('"', ' ')))) {
        if (widest.isEmpty()
            && wanted.template() == null
            && widest(first, delimiters).stream().filter(c -> !c.isEmpty()).count() == 1) {
          in.reset();
          return new TableHeader(List.of("url"), first.contains(";") ? ';' : ',', line - 1);
        }
        if (widest.isEmpty()) {
          throw InputException.at(
              name,
              line,
              "the data starts without a header; add a first row that names the columns: %s and any others"
                  .formatted(String.join(", ", wanted.urlColumns())));
        }
        break;
      }
      String row = first;
      for (String more;
          line < MAX_LINES && endsInsideQuotes(row) && (more = in.readLine()) != null;
          line++) {
        row = String.join("\n", row, more);
      }
      Character delimiter = delimiter(row, wanted, delimiters);
      if (delimiter != null) {
        return new TableHeader(cells(row, delimiter), delimiter, line);
      }
      List<String> cells = widest(row, delimiters).stream().filter(c -> !c.isEmpty()).toList();
      if (cells.size() > widest.size()) {
        widest = cells;
        widestLine = line;
      }
    }
    if (widest.isEmpty() && in.read() < 0) {
      return null;
    }
    List<String> found = widest;
    String missing =
        wanted.urlColumns().stream()
            .filter(c -> matches(found, c).isEmpty())
            .findFirst()
            .orElse("url");
    throw InputException.at(
        name,
        Math.max(1, widestLine),
        "no column is named \""
            + missing
            + "\" among "
            + UserObject.shorten(found.toString())
            + "; "
            + (wanted.template() == null
                ? "name the column of URLs url, or build them with --url 'https://example.org/{COLUMN}'. To read the rows themselves, name the file as a file: URL"
                : "each {name} in --url must be a column of the header row"));
  }

  /** The delimiter under which this row is a header, if any. */
  public static @Nullable Character delimiter(String row, Wanted wanted, String delimiters) {
    Character best = null;
    int most = 0;
    for (int i = 0; i < delimiters.length(); i++) {
      List<String> cells = cells(row, delimiters.charAt(i));
      if (cells.size() > most
          && wanted.urlColumns().stream().noneMatch(column -> matches(cells, column).isEmpty())
          && cells.stream().noneMatch(UrlTemplate::startsAsUrl)) {
        best = delimiters.charAt(i);
        most = cells.size();
      }
    }
    // With a single column, a comma or semicolon in a row is part of its value.
    return most == 1 ? Character.valueOf('\t') : best;
  }

  /** The columns with exactly this name; if there are none, those that match ignoring case. */
  static List<Integer> matches(List<String> names, String name) {
    boolean exact = names.contains(name);
    return IntStream.range(0, names.size())
        .filter(i -> exact ? names.get(i).equals(name) : names.get(i).equalsIgnoreCase(name))
        .boxed()
        .toList();
  }

  private static List<String> cells(String row, char delimiter) {
    return CsvRecords.first(1, row, delimiter).stream().findFirst().orElse(List.of());
  }

  private static List<String> widest(String row, String delimiters) {
    return delimiters
        .chars()
        .mapToObj(d -> cells(row, (char) d))
        .max(Comparator.comparingInt(List::size))
        .orElseThrow();
  }

  private static boolean endsInsideQuotes(String row) {
    return row.chars().filter(c -> c == '"').count() % 2 == 1 && QUOTED_CELL.matcher(row).find();
  }
}

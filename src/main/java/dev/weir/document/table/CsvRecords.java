package dev.weir.document.table;

import static java.util.Objects.requireNonNull;

import dev.weir.document.text.PastedText;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** Splits CSV into records and cells, for Weir's input files and for pages alike. */
public final class CsvRecords {
  /** The separators that a file may have without saying so. */
  public static final String DELIMITERS = ",;\t|";

  private static final Pattern SEP = Pattern.compile("(?i)\"?sep=(.)\"?[,;]*");
  private static final Pattern GUARDED_FORMULA = Pattern.compile("'+\\s*[-=+@]");

  private final CSVParser parser;
  private final Iterator<CSVRecord> records;
  private long line;

  /** The text is not CSV under this delimiter. */
  public static final class BadQuote extends IOException {
    private static final long serialVersionUID = 1;

    BadQuote() {
      super("a quoted cell does not end where it should");
    }
  }

  public CsvRecords(Reader in, char delimiter) throws IOException {
    CSVFormat format =
        CSVFormat.RFC4180.builder().setDelimiter(delimiter).setIgnoreSurroundingSpaces(true).get();
    parser = CSVParser.parse(in, format);
    records = parser.iterator();
  }

  /** The delimiter that a line such as Excel's {@code sep=;} names; else null. */
  public static @Nullable String delimiterNamedBy(String line) {
    Matcher sep = SEP.matcher(line);
    return sep.matches() && !sep.group(1).equals("\"") ? sep.group(1) : null;
  }

  /** The first records of a text, as far as their quotes fit this delimiter. */
  public static List<List<String>> first(int count, String text, char delimiter) {
    List<List<String>> found = new ArrayList<>();
    try {
      CsvRecords records = new CsvRecords(new StringReader(text), delimiter);
      for (List<String> cells; found.size() < count && (cells = records.next()) != null; ) {
        found.add(cells);
      }
      return found;
    } catch (IOException badQuote) {
      return found;
    }
  }

  /** The cells of the next record; null at the end. */
  public @Nullable List<String> next() throws IOException {
    line = parser.getCurrentLineNumber() + 1;
    try {
      if (!records.hasNext()) {
        return null;
      }
    } catch (UncheckedIOException e) {
      throw e.getCause() instanceof CSVException ? new BadQuote() : requireNonNull(e.getCause());
    }
    String[] cells = records.next().values();
    Arrays.setAll(cells, i -> clean(cells[i]));
    return cells.length == 1 && PastedText.isFence(cells[0]) ? List.of("") : Arrays.asList(cells);
  }

  /** The line on which the latest record began. */
  public long line() {
    return line;
  }

  /** Without stray spaces, or the apostrophe that kept the cell from being a formula. */
  private static String clean(String written) {
    String cell = PastedText.trim(written);
    return cell.startsWith("'") && GUARDED_FORMULA.matcher(cell).lookingAt()
        ? cell.substring(1)
        : cell;
  }
}

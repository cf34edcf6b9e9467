package dev.weir.document.table;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.document.text.Damage;
import dev.weir.document.text.Encoding;
import dev.weir.document.text.PageFormat;
import dev.weir.event.Fault;
import dev.weir.event.Reason;
import dev.weir.event.Units;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.SequenceInputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.apache.commons.io.input.ProxyReader;
import org.jspecify.annotations.Nullable;

/** A page that is CSV, with any of the usual separators. */
public final class CsvGrid implements Grid {
  /** The charset and the separator are chosen by so many bytes. */
  private static final int SAMPLE = 1 << 20;

  private static final int SAMPLED_ROWS = 100;
  private static final int LONGEST_ROW = 4 << 20;

  private final Charset charset;
  private final CsvRecords records;
  private final boolean namesDelimiter;
  private long charactersOfRow;

  /** It never closes the stream. */
  public CsvGrid(InputStream bytes, @Nullable String contentType) throws IOException {
    byte[] start = bytes.readNBytes(SAMPLE);
    PageFormat.CSV.require(start);
    charset = Encoding.of(wholeLines(start), contentType, PageFormat.TEXT);
    String sample = Encoding.text(start, start.length, charset);
    String named = CsvRecords.delimiterNamedBy(sample.lines().findFirst().orElse(""));
    namesDelimiter = named != null;
    int text = Encoding.afterMark(start);
    InputStream all =
        new SequenceInputStream(
            new ByteArrayInputStream(start, text, start.length - text),
            CloseShieldInputStream.wrap(bytes));
    records =
        new CsvRecords(
            new RowLimit(new InputStreamReader(all, Damage.decoder(charset))),
            named != null ? named.charAt(0) : delimiterOf(sample));
  }

  /** A character that is cut in two would look like another charset. */
  private static byte[] wholeLines(byte[] start) {
    int end = start.length;
    while (start.length == SAMPLE && end > 0 && start[end - 1] != '\n') {
      end--;
    }
    return end == 0 ? start : Arrays.copyOf(start, end);
  }

  /**
   * The one under which most rows have the same number of cells. In a tie the comma loses, since
   * names and numbers hold commas too.
   */
  private static char delimiterOf(String sample) {
    char best = ',';
    long most = 0;
    for (int i = 0; i < CsvRecords.DELIMITERS.length(); i++) {
      char delimiter = CsvRecords.DELIMITERS.charAt(i);
      long alike =
          CsvRecords.first(SAMPLED_ROWS, sample, delimiter).stream()
              .filter(cells -> cells.size() > 1)
              .collect(Collectors.groupingBy(List::size, Collectors.counting()))
              .values()
              .stream()
              .reduce(0L, Math::max);
      if (alike > most || (alike == most && alike > 0 && delimiter != '|')) {
        best = delimiter;
        most = alike;
      }
    }
    return best;
  }

  public Charset charset() {
    return charset;
  }

  @Override
  public @Nullable Line next() throws IOException {
    charactersOfRow = 0;
    List<String> texts;
    try {
      texts = records.next();
    } catch (CsvRecords.BadQuote e) {
      throw new Fault(
          Reason.BAD_DOCUMENT,
          "the page is not well-formed CSV: line %d: %s".formatted(records.line(), e.getMessage()));
    }
    if (texts == null) {
      return null;
    } else if (texts.size() > MOST_COLUMNS) {
      throw tooLarge("has more than the limit of 16,384 cells");
    } else if (namesDelimiter && records.line() == 1) {
      return next();
    }
    List<JsonNode> cells = new ArrayList<>(texts.size());
    for (String text : texts) {
      cells.add(TextNode.valueOf(text));
    }
    return new Line(records.line(), cells);
  }

  @Override
  public boolean countsCells() {
    return true;
  }

  private Fault tooLarge(String what) {
    return new Fault(
        Reason.TOO_LARGE, "the row on line %d of the CSV %s".formatted(records.line(), what));
  }

  /** A quote that is never closed would make one cell of the whole file. */
  private final class RowLimit extends ProxyReader {
    RowLimit(Reader in) {
      super(in);
    }

    @Override
    protected void afterRead(int count) {
      charactersOfRow += count;
      if (charactersOfRow > LONGEST_ROW) {
        throw tooLarge(
            "is longer than the limit of %s; it may have a quote that is never closed"
                .formatted(Units.showSize(LONGEST_ROW)));
      }
    }
  }
}

package dev.weir.input.format;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.weir.document.text.PastedText;
import dev.weir.input.Entry;
import dev.weir.input.InputException;
import dev.weir.input.TextFile;
import dev.weir.input.UrlTemplate;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A URL or a JSON event on each line. Blank lines and {@code #} comments are skipped. */
public final class LineEntries implements EntryParser {
  private static final Pattern COMMENT = Pattern.compile("\\s#(\\s|$)");
  private static final Pattern SECOND_VALUE = Pattern.compile("\t| https?://");

  private final BufferedReader in;
  private final String name;
  private long number;

  public LineEntries(BufferedReader in, String name) {
    this.in = in;
    this.name = name;
  }

  @Override
  public @Nullable Entry next() throws IOException {
    for (String raw = in.readLine(); raw != null; raw = in.readLine()) {
      number++;
      String line = PastedText.trim(raw);
      if (!TextFile.isBlankOrComment(line)) {
        return entry(line, name + ":" + number);
      }
    }
    return null;
  }

  private Entry entry(String line, String place) {
    if (line.startsWith("{") || line.startsWith("\"")) {
      try {
        return Entry.ofItem(JsonEntries.STRICT.readTree(line), place);
      } catch (JsonProcessingException e) {
        throw JsonEntries.wrong(name, number, e);
      }
    }
    // Most lines are bare URLs, and the searches below would double the cost of a long list.
    if (line.indexOf(' ') < 0 && line.indexOf('\t') < 0 && line.indexOf('#') < 0) {
      return Entry.ofUrl(line, place);
    }
    Matcher comment = COMMENT.matcher(line);
    String url = comment.find() ? PastedText.trim(line.substring(0, comment.start())) : line;
    if (UrlTemplate.startsAsUrl(url) && SECOND_VALUE.matcher(url).find()) {
      throw new InputException(
          place
              + ": more follows the URL; write one URL a line, or add a header row with a url column");
    }
    return Entry.ofUrl(url, place);
  }
}

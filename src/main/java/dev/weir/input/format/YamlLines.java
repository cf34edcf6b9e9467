package dev.weir.input.format;

import dev.weir.document.text.PastedText;
import dev.weir.input.InputException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.regex.Pattern;

/**
 * Hands YAML to its parser line by line, refusing what the parser would silently misread: in {@code
 * css: div #main} the id starts a comment, and spaces copied from a web page do not indent.
 */
final class YamlLines extends Reader {
  private static final Pattern CUT_SELECTOR =
      Pattern.compile("[ -]*+css:\\s++(?![\"'|>])[^#]*+(?<=\\s)#[^\\s#]");
  private static final Pattern NO_BREAK_INDENT = Pattern.compile("[ -]*+(\\w++:)?\u00a0");

  private final BufferedReader in;
  private final String name;
  private Reader line = Reader.nullReader();
  private long number;

  YamlLines(BufferedReader in, String name) {
    this.in = in;
    this.name = name;
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    int count = line.read(buffer, offset, length);
    if (count >= 0) {
      return count;
    }
    String text = in.readLine();
    if (text == null) {
      return -1;
    }
    number++;
    if (CUT_SELECTOR.matcher(text).lookingAt()) {
      throw InputException.at(
          name, number, "YAML reads this # as the start of a comment; put the selector in quotes");
    } else if (NO_BREAK_INDENT.matcher(text).lookingAt()) {
      throw InputException.at(
          name, number, "YAML does not take the no-break space here as a space; type a plain one");
    }
    line = new StringReader(PastedText.isFence(text) ? "\n" : text + "\n");
    return line.read(buffer, offset, length);
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}

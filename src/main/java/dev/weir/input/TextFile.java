package dev.weir.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.document.text.PastedText;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** A user's file as text: UTF-8, or what its byte order mark says. Anything else is refused. */
public final class TextFile extends Reader {
  /** The most characters on one line of a list or table. */
  public static final int MAX_LINE = 16 << 20;

  private final Reader decoded;
  private final String name;
  private long line = 1;
  private long column;
  private char previous;
  private boolean limitLines;

  public TextFile(InputStream bytes, String name) throws IOException {
    BOMInputStream in =
        BOMInputStream.builder()
            .setInputStream(bytes)
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    Charset charset = in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : UTF_8;
    // No text holds NUL, so it can mark a bad byte in place, where its line is known.
    CharsetDecoder decoder =
        charset.newDecoder().onMalformedInput(CodingErrorAction.REPLACE).replaceWith("\0");
    this.decoded = new InputStreamReader(in, decoder);
    this.name = name;
  }

  /** For formats that hold a whole line in memory. JSON may be one line of any length. */
  public void limitLines() {
    limitLines = true;
  }

  /** A mark that is left makes the reader keep all that follows it, and move that at every read. */
  public static void dropMark(BufferedReader in) throws IOException {
    in.mark(0);
  }

  /** True for a trimmed line of a list that holds no entry. */
  public static boolean isBlankOrComment(String line) {
    return line.isEmpty()
        || line.startsWith("#")
        || line.startsWith("// ")
        || PastedText.isFence(line);
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    int count = decoded.read(buffer, offset, length);
    for (int i = offset; i < offset + count; i++) {
      char c = buffer[i];
      if (c == 0) {
        throw InputException.at(
            name,
            line,
            "this is not UTF-8 text, or holds a NUL byte; save the file as UTF-8 (in Excel, as \"CSV UTF-8\")");
      } else if (c == '\r' || c == '\n') {
        line += c == '\n' && previous == '\r' ? 0 : 1;
        column = 0;
      } else if (++column > MAX_LINE && limitLines) {
        throw InputException.at(
            name,
            line,
            "the line is longer than the limit of %s characters; write one event a line"
                .formatted(MAX_LINE));
      }
      previous = c;
    }
    return count;
  }

  @Override
  public void close() throws IOException {
    decoded.close();
  }
}

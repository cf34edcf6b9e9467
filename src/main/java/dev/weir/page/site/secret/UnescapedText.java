package dev.weir.page.site.secret;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.HexFormat;
import org.jsoup.nodes.Entities;

/**
 * A text with the escapes of URLs, forms, HTML, JSON and JavaScript undone, however they are mixed
 * and nested. So {@code a/b}, {@code a%252fb}, <code>a&amp;#x2F;b</code> and {@code a\/b} all read
 * the same. The outcome has one character for each byte of UTF-8, and serves only for comparing.
 *
 * <p>It takes linear time: each character goes on a stack, and an escape on top of the stack is at
 * once replaced by what it stands for, which may complete another.
 */
final class UnescapedText {
  private static final int LONGEST_ENTITY = 12;

  private final StringBuilder out;
  private final int length;

  /** For each character of the outcome, where it began in the text. */
  private int[] starts;

  /** With {@code bytes}, each character of the text is one byte already. */
  UnescapedText(String text, boolean bytes) {
    length = text.length();
    out = new StringBuilder(length);
    starts = new int[length + 1];
    for (int i = 0; i < length; i++) {
      if (bytes) {
        push(text.charAt(i), i);
      } else {
        pushCodePoint(text.charAt(i), i);
      }
    }
  }

  String text() {
    return out.toString();
  }

  /** The place in the original text of this place in the outcome. */
  int origin(int index) {
    return index < out.length() ? starts[index] : length;
  }

  /** Half a surrogate pair, as JSON escapes it, is encoded like any other character. */
  private void pushCodePoint(int point, int start) {
    if (point < 0x80) {
      push((char) point, start);
    } else if (point <= Character.MAX_VALUE && Character.isSurrogate((char) point)) {
      push((char) (0xE0 | (point >> 12)), start);
      push((char) (0x80 | ((point >> 6) & 0x3F)), start);
      push((char) (0x80 | (point & 0x3F)), start);
    } else {
      for (byte b : Character.toString(point).getBytes(UTF_8)) {
        push((char) (b & 0xFF), start);
      }
    }
  }

  private void push(char first, int firstStart) {
    int start = firstStart;
    // A NUL is the other half of an ASCII character in UTF-16.
    for (int next = first; next > 0; ) {
      if (fromEnd(1) == '\\' && next != 'u' && next != 'x') {
        start = pop(1);
      }
      if (out.length() == starts.length) {
        starts = Arrays.copyOf(starts, 2 * starts.length);
      }
      starts[out.length()] = start;
      out.append(next == '+' ? ' ' : (char) next);
      int entity = next == ';' ? entityLength() : 0;
      int point = entity > 0 ? entity(entity) : -1;
      if (point >= 0) {
        start = pop(entity);
      } else if (fromEnd(6) == '\\' && fromEnd(5) == 'u' && (point = hex(4)) >= 0) {
        start = pop(6);
      } else {
        int escape = fromEnd(3) == '%' ? 3 : fromEnd(4) == '\\' && fromEnd(3) == 'x' ? 4 : 0;
        next = escape > 0 ? hex(2) : -1;
        start = next >= 0 ? pop(escape) : start;
        continue;
      }
      if (point >= 0x80) {
        pushCodePoint(point, start);
        return;
      }
      next = point;
    }
  }

  private char fromEnd(int back) {
    return back <= out.length() ? out.charAt(out.length() - back) : '\0';
  }

  /** Removes the last characters, and returns where they began. */
  private int pop(int count) {
    out.setLength(out.length() - count);
    return starts[out.length()];
  }

  /** The number that the last characters spell, or -1. */
  private int hex(int digits) {
    for (int back = 1; back <= digits; back++) {
      if (!HexFormat.isHexDigit(fromEnd(back))) {
        return -1;
      }
    }
    return HexFormat.fromHexDigits(out, out.length() - digits, out.length());
  }

  private int entityLength() {
    for (int back = 4; back <= LONGEST_ENTITY; back++) {
      if (fromEnd(back) == '&') {
        return back;
      }
    }
    return 0;
  }

  /** The character for the last characters, which run from an ampersand to a semicolon, or -1. */
  private int entity(int count) {
    String name = out.substring(out.length() - count + 1, out.length() - 1);
    if (!name.startsWith("#")) {
      String named = Entities.getByName(name);
      return named.isEmpty() ? -1 : named.codePointAt(0);
    }
    boolean isHex = name.regionMatches(true, 0, "#x", 0, 2);
    try {
      int point = Integer.parseInt(name.substring(isHex ? 2 : 1), isHex ? 16 : 10);
      return Character.isValidCodePoint(point) ? point : -1;
    } catch (NumberFormatException e) {
      return -1;
    }
  }
}

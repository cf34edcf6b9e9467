package dev.weir.document.html;

import dev.weir.document.text.Damage;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Searches a page for HTML's delimiters without decoding it. A search that fails gives the end. */
final class MarkupScanner {
  private static final VarHandle EIGHT_BYTES =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;

  final byte[] bytes;
  private final Charset charset;
  private int arrow;

  MarkupScanner(byte[] bytes, Charset charset) {
    this.bytes = bytes;
    this.charset = charset;
  }

  int end() {
    return bytes.length;
  }

  /** The byte at a place. Beyond the end it is a bracket, which ends every search within a tag. */
  int at(int place) {
    return place < bytes.length ? bytes[place] : '>';
  }

  /** The text between two places, with every kind of line break as a line feed. */
  String decode(int start, int end) {
    String text = Damage.decode(bytes, start, end, charset).replace('\uFFFF', '\uFFFD');
    return text.indexOf('\r') < 0 ? text : text.replace("\r\n", "\n").replace('\r', '\n');
  }

  int find(int wanted, int from) {
    long pattern = ONES * wanted;
    int place = from;
    for (; place <= bytes.length - 8; place += 8) {
      long found = zeros((long) EIGHT_BYTES.get(bytes, place) ^ pattern);
      if (found != 0) {
        return place + Long.numberOfTrailingZeros(found) / 8;
      }
    }
    while (place < bytes.length && bytes[place] != wanted) {
      place++;
    }
    return Math.min(place, bytes.length);
  }

  int findBracketOrNul(int from) {
    int place = from;
    for (; place <= bytes.length - 8; place += 8) {
      long word = (long) EIGHT_BYTES.get(bytes, place);
      long found = zeros(word) | zeros(word ^ ONES * '<');
      if (found != 0) {
        return place + Long.numberOfTrailingZeros(found) / 8;
      }
    }
    while (place < bytes.length && bytes[place] != '<' && bytes[place] != 0) {
      place++;
    }
    return place;
  }

  /**
   * Tests eight bytes at a time: the lowest bit of the result lies in the first byte that is zero,
   * as that borrows when 1 is taken off.
   */
  private static long zeros(long word) {
    return below(word, 1);
  }

  /** The same for the first ASCII byte that is less than a limit. */
  private static long below(long word, int limit) {
    return (word - ONES * limit) & ~word & (ONES << 7);
  }

  /** The text between two places, if it is ASCII that stands for itself; else null. */
  @Nullable String simpleText(int start, int end) {
    for (int place = start; place < end; place += 8) {
      long word = firstEight(place, end);
      long odd = below(word, ' ') | zeros(word ^ ONES * '&') | (word & ONES << 7);
      if (place + Long.numberOfTrailingZeros(odd) / 8 < Math.min(end, place + 8)) {
        return null;
      }
    }
    return new String(bytes, start, end - start, StandardCharsets.ISO_8859_1);
  }

  /** The first eight bytes between two places, or all if there are fewer. */
  long firstEight(int start, int end) {
    int count = Math.min(8, end - start);
    if (start <= bytes.length - 8) {
      return (long) EIGHT_BYTES.get(bytes, start) & (-1L >>> (64 - 8 * count));
    }
    return (long)
        EIGHT_BYTES.get(Arrays.copyOf(Arrays.copyOfRange(bytes, start, start + count), 8), 0);
  }

  /**
   * False only if the text between two places, once decoded, lacks a word in every case. What
   * decoding may change counts as a match.
   */
  boolean mayHold(int start, int end, String word) {
    char first = word.charAt(0);
    for (int place = start; place < end; place++) {
      int c = bytes[place];
      if (c < ' ' || c == '&' || (lower(c) == first && spells(place, word))) {
        return true;
      }
    }
    return false;
  }

  /** Whether a word in lower case stands at a place, in any case. */
  boolean spells(int place, String word) {
    for (int i = 0; i < word.length(); i++) {
      if (lower(at(place + i)) != word.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  /** Whether a tag's whole name stands at a place. */
  boolean names(int place, String name) {
    return spells(place, name) && endsName(at(place + name.length()));
  }

  int afterSpaces(int from) {
    int place = from;
    while (isSpace(at(place))) {
      place++;
    }
    return place;
  }

  int endOfTagName(int from) {
    int place = findNameEnd(from);
    while (!endsName(at(place))) {
      place = findNameEnd(place + 1);
    }
    return place;
  }

  /** The first character belongs to the name even if it is an equals sign. */
  int endOfAttributeName(int start) {
    int place = findNameEnd(start + 1);
    while (at(place) != '=' && !endsName(at(place))) {
      place = findNameEnd(place + 1);
    }
    return place;
  }

  /** Passes over bytes that cannot end a name. It may stop at one that does not. */
  private int findNameEnd(int from) {
    int place = from;
    for (; place <= bytes.length - 8; place += 8) {
      long word = (long) EIGHT_BYTES.get(bytes, place);
      // With their two lowest bits set, < = and > are all question marks.
      long found =
          below(word, ' ' + 1) | zeros(word ^ ONES * '/') | zeros((word | ONES * 3) ^ ONES * '?');
      if (found != 0) {
        return place + Long.numberOfTrailingZeros(found) / 8;
      }
    }
    return place;
  }

  int endOfUnquoted(int from) {
    int place = from;
    while (at(place) != '>' && !isSpace(at(place))) {
      place++;
    }
    return place;
  }

  /**
   * The last bracket of the next {@code -->} whose dashes come at or after a place. Places must be
   * asked in order: the answer is kept, as it may lie far beyond each of many scripts that ask.
   */
  int endOfArrow(int from) {
    if (arrow < from + 2) {
      int place = find('>', from + 2);
      while (place < end() && !spells(place - 2, "--")) {
        place = find('>', place + 1);
      }
      arrow = place;
    }
    return arrow;
  }

  /**
   * The start of a text element's end tag. In a script, between {@code <!--} and {@code -->}, a
   * start tag for another script takes the next end tag for its own.
   */
  int endOfText(int from, String element) {
    boolean script = element.equals("script");
    int commentEnd = 0;
    boolean nested = false;
    int place = find('<', from);
    for (; place < end(); place = find('<', place + 1)) {
      nested &= place < commentEnd;
      if (at(place + 1) == '/' && names(place + 2, element)) {
        if (!nested) {
          break;
        }
        nested = false;
      } else if (place < commentEnd) {
        nested |= names(place + 1, element);
      } else if (script && at(place + 1) == '!' && spells(place, "<!--")) {
        commentEnd = endOfArrow(place + 2);
      }
    }
    return place;
  }

  static int lower(int c) {
    return c >= 'A' && c <= 'Z' ? c | 0x20 : c;
  }

  static boolean isLetter(int c) {
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
  }

  private static boolean endsName(int c) {
    return c <= '>' && (c == '>' || c == '/' || isSpace(c));
  }

  private static boolean isSpace(int c) {
    return c <= ' ' && (c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f');
  }
}

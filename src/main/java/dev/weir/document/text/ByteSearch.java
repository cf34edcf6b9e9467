package dev.weir.document.text;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Finds an ASCII word in a page's bytes, in either case, fast enough to run on every page. It tests
 * eight places at a time for two of the word's letters. Thread-safe.
 */
public final class ByteSearch {
  private static final VarHandle EIGHT_BYTES =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  private static final int SMALL_LETTER = 0x20;

  private final byte[] word;
  private final int one;
  private final int other;

  /** The two letters should be the word's rarest. */
  public ByteSearch(String word, char letter, char otherLetter) {
    this.word = word.getBytes(US_ASCII);
    for (int i = 0; i < word.length(); i++) {
      this.word[i] = (byte) (this.word[i] | SMALL_LETTER);
    }
    one = word.indexOf(letter);
    other = word.indexOf(otherLetter);
  }

  public boolean isIn(byte[] page) {
    return lastBefore(page, page.length) >= 0;
  }

  /** The last place before {@code end} at which the word starts, or -1. */
  public int lastBefore(byte[] page, int end) {
    int at = Math.min(end, page.length - word.length + 1);
    while (at > 0) {
      at = skip(page, at);
      for (int stop = Math.max(0, at - 8); at > stop; ) {
        if (startsAt(page, --at)) {
          return at;
        }
      }
    }
    return -1;
  }

  /** Goes back over the places at which the two letters do not fit. */
  private int skip(byte[] page, int from) {
    long ones = word[one] * ONES;
    long others = word[other] * ONES;
    int at = from - 8;
    for (; at >= 0; at -= 8) {
      long differences =
          (((long) EIGHT_BYTES.get(page, at + one) | SMALL_LETTER * ONES) ^ ones)
              | (((long) EIGHT_BYTES.get(page, at + other) | SMALL_LETTER * ONES) ^ others);
      if (((differences - ONES) & ~differences & ONES << 7) != 0) {
        break; // One of its bytes is zero.
      }
    }
    return at + 8;
  }

  private boolean startsAt(byte[] page, int start) {
    for (int i = 0; i < word.length; i++) {
      if ((page[start + i] | SMALL_LETTER) != word[i]) {
        return false;
      }
    }
    return true;
  }
}

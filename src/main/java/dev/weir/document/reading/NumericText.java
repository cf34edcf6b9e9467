package dev.weir.document.reading;

import dev.weir.limit.Deadline;
import java.util.BitSet;

/**
 * A text to read a number or a date from. It knows its seams: the places where two digits meet, or
 * have only a space between them, because an element begins or ends there. In {@code
 * $19<sup>99</sup>} the seam is all that tells 19.99 from 1999.
 *
 * @param seams the index of the digit after each seam; never changed
 */
public record NumericText(String text, BitSet seams) {

  /** A text with no seam. */
  public static NumericText of(String text) {
    return new NumericText(text, new BitSet(0));
  }

  /** The text with a space at each seam. */
  public String spaced() {
    StringBuilder spaced = new StringBuilder();
    int start = 0;
    for (int seam = seams.nextSetBit(0); seam >= 0; seam = seams.nextSetBit(seam + 1)) {
      spaced.append(text, start, seam).append(text.charAt(seam - 1) == ' ' ? "" : " ");
      start = seam;
    }
    return spaced.append(text, start, text.length()).toString();
  }

  /** Whether a part of the text has a seam within it, at any place where it occurs. */
  public boolean hasSeamIn(String part) {
    String digits = part.strip();
    int seam = digits.isEmpty() ? -1 : seams.nextSetBit(0);
    for (int at = text.indexOf(digits); at >= 0 && seam >= 0; at = text.indexOf(digits, at + 1)) {
      Deadline.current().tick();
      seam = seam > at ? seam : seams.nextSetBit(at + 1);
      if (seam >= 0 && seam < at + digits.length()) {
        return true;
      }
    }
    return false;
  }

  boolean hasSeam() {
    return !seams.isEmpty();
  }
}

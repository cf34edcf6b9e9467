package dev.weir.document.reading;

import dev.weir.document.tree.Nodes;
import java.util.BitSet;

/**
 * Builds one line of text with its white space collapsed, and notes where an element's edge falls
 * between two digits.
 */
final class TextLine {
  private final StringBuilder text = new StringBuilder();
  private final BitSet seams = new BitSet();
  private boolean gap;
  private boolean edge;

  void add(String part) {
    for (int at = 0; at < part.length(); at++) {
      char c = part.charAt(at);
      if (Nodes.isSpace(c)) {
        gap = true;
        continue;
      }
      boolean seam = edge && Character.isDigit(c) && Character.isDigit(lastWritten());
      if (gap && !text.isEmpty()) {
        text.append(' ');
      }
      if (seam) {
        seams.set(text.length());
      }
      text.append(c);
      gap = false;
      // Marks that have no width, as for the direction of writing, keep no digits apart.
      edge = edge && Character.getType(c) == Character.FORMAT;
    }
  }

  /** An element begins or ends here. */
  void edge() {
    edge = true;
  }

  /** The next digit belongs to no number with what stands before it, even with a space between. */
  void seam() {
    seams.set(text.length());
    gap = false;
  }

  /** A space, if white space has come since. */
  char last() {
    return gap ? ' ' : lastWritten();
  }

  char lastWritten() {
    int at = text.length() - 1;
    while (at > 0
        && at > text.length() - 4
        && Character.getType(text.charAt(at)) == Character.FORMAT) {
      at--;
    }
    return at < 0 ? ' ' : text.charAt(at);
  }

  /** Whether it ends in a digit and a point or a comma. */
  boolean endsInPoint() {
    return (last() == '.' || last() == ',')
        && text.length() > 1
        && Character.isDigit(text.charAt(text.length() - 2));
  }

  NumericText figures() {
    return new NumericText(text.toString(), seams);
  }

  @Override
  public String toString() {
    return text.toString();
  }
}

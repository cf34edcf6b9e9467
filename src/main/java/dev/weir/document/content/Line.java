package dev.weir.document.content;

import dev.weir.limit.Deadline;
import java.util.Arrays;
import java.util.Set;

/** The text of one block without its nested blocks, such as a paragraph, a heading or a cell. */
final class Line {
  /** A line's first characters tell enough about its style and its subject. */
  private static final int OPENING = 160;

  /** In a longer line, a word such as "share" is part of a sentence, and no label. */
  private static final int LONGEST_LABEL = 60;

  final Box box;
  final String text;

  /** Whether the rules have put this line into the content. */
  final boolean drafted;

  final boolean hasPrice;
  final boolean endsSentence;
  final float digitShare;
  final float capitalShare;

  /** The shares of the line that the page's title and its descriptions repeat. */
  final float inTitle;

  final float inDescription;

  /** The {@link Topic}s of a short line's words. */
  final int topics;

  Line(Box box, String text, boolean drafted, Declarations declared, Deadline deadline) {
    this.box = box;
    this.text = text;
    this.drafted = drafted;
    int digits = 0;
    int capitals = 0;
    boolean currency = false;
    int length = Math.min(text.length(), OPENING);
    for (int i = 0; i < length; i++) {
      int type = Character.getType(text.charAt(i));
      digits += type == Character.DECIMAL_DIGIT_NUMBER ? 1 : 0;
      capitals += type == Character.UPPERCASE_LETTER ? 1 : 0;
      currency |= type == Character.CURRENCY_SYMBOL;
    }
    boolean label = box.lineText <= LONGEST_LABEL;
    this.hasPrice = currency && digits > 0 && label;
    this.endsSentence = length > 0 && ".!?。！？”\"".indexOf(text.charAt(text.length() - 1)) >= 0;
    this.digitShare = (float) digits / Math.max(1, length);
    this.capitalShare = (float) capitals / Math.max(1, length);
    int[] pairs = pairsOf(text, OPENING);
    this.inTitle = shareIn(pairs, declared.title);
    this.inDescription = shareIn(pairs, declared.description);
    this.topics = label ? Topic.allIn(text, deadline) : 0;
  }

  boolean isLink() {
    return 2 * box.lineLinkText > box.lineText;
  }

  /** A hash of each two words in a row among the first characters of a text, in any case. */
  static int[] pairsOf(String text, int limit) {
    int length = Math.min(text.length(), limit);
    int[] pairs = new int[length / 2 + 1];
    int count = 0;
    int previous = 0;
    int word = 0;
    for (int i = 0; i <= length; i++) {
      if (i < length && Character.isLetterOrDigit(text.charAt(i))) {
        word = word * 31 + Character.toLowerCase(text.charAt(i));
      } else if (word != 0) {
        if (previous != 0) {
          pairs[count++] = previous * 1_000_003 + word;
        }
        previous = word;
        word = 0;
      }
    }
    return Arrays.copyOf(pairs, count);
  }

  private static float shareIn(int[] pairs, Set<Integer> known) {
    int found = 0;
    for (int pair : pairs) {
      found += known.contains(pair) ? 1 : 0;
    }
    return found / (pairs.length + 1f);
  }
}

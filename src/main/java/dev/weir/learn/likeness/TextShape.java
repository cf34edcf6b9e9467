package dev.weir.learn.likeness;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The look of a value, which stays when the value changes: {@code $24.50} and {@code $7.00} are
 * both {@code $9}.
 *
 * @param pattern the text with {@code 9} for each number and {@code a} for each run of words
 */
public record TextShape(String pattern, int length) {
  private static final Pattern NUMBER = Pattern.compile("\\p{Nd}++(?:[.,]\\p{Nd}++)*+");
  private static final Pattern WORDS = Pattern.compile("\\p{L}[\\p{L}\\p{M} .,'’&-]*+");
  private static final Pattern ADDRESS = Pattern.compile("(?:https?:|file:|www\\.|\\.{0,2}/)\\S*");
  private static final Pattern FOLDER =
      Pattern.compile("(?:\\w+:)?+(?://[^/]*+)?+[./]*+(\\p{Alpha}*+)[/?]");

  /** The pattern of a link is this, and then the first folder of its path. */
  private static final String LINK = "link ";

  private static final int LONGEST_PATTERN = 60;

  public static TextShape of(String text) {
    if (ADDRESS.matcher(text).matches()) {
      Matcher folder = FOLDER.matcher(text);
      return new TextShape(LINK + (folder.lookingAt() ? folder.group(1) : ""), text.length());
    } else if (text.length() > LONGEST_PATTERN) {
      return new TextShape("a", text.length());
    }
    String pattern = WORDS.matcher(NUMBER.matcher(text).replaceAll("9")).replaceAll("a");
    return new TextShape(pattern.replace(" ", "").replaceAll("\\p{Sc}", "\\$"), text.length());
  }

  /**
   * Points for a new value: about -3 if it is of another kind, and up to 3.5 for a pattern like
   * this.
   */
  public double likeness(TextShape other) {
    double ratio = (Math.min(length, other.length) + 4.0) / (Math.max(length, other.length) + 4.0);
    if (isLink() || other.isLink()) {
      return pattern.equals(other.pattern) ? 2 : isLink() == other.isLink() ? 0 : -2;
    } else if (pattern.equals(other.pattern) && !pattern.equals("a")) {
      return (pattern.equals("9") ? 0.5 : pattern.length() < 5 ? 1.5 : 2.5) + ratio;
    } else if (pattern.contains("@") != other.pattern.contains("@")) {
      return -2;
    } else if (isFigure() != other.isFigure()) {
      return pattern.equals("a") || other.pattern.equals("a") ? -3 : -1;
    } else if (isFigure()) {
      return pattern.contains("$") && other.pattern.contains("$") ? 1.5 : ratio - 1;
    }
    // A text with a label of its own, such as "Size: large", is likely to be a whole row.
    return Math.min(1, 8 * ratio - 2.5)
        + (length > 2 * LONGEST_PATTERN ? ratio : 0)
        - (!hasLabel() && other.hasLabel() ? 2 : 0);
  }

  /** Whether it starts with words and a colon. */
  public boolean hasLabel() {
    return pattern.startsWith("a:");
  }

  private boolean isLink() {
    return pattern.startsWith(LINK);
  }

  /** Whether it is a number, a price, a measure or a date rather than a name or a sentence. */
  public boolean isFigure() {
    return pattern.contains("9") && (!pattern.contains("a") || length <= 12);
  }
}

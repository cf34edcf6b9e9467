package dev.weir.document.reading;

import java.util.regex.Pattern;

/** Writes superscripts and subscripts as plain text, as for a table's value or in code. */
public final class SuperscriptText {
  private static final String PLAIN = "0123456789+-−";
  private static final String RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻";
  private static final String LOWERED = "₀₁₂₃₄₅₆₇₈₉₊₋₋";
  private static final Pattern NUMBER = Pattern.compile("[-+−]?\\d++");

  /** Not the ending of an ordinal, a footnote in brackets, or cents with their own point. */
  private static final Pattern EXPONENT =
      Pattern.compile("[-−]?[nkxi]|[-−(]?\\w[^\\d+/−-]*+[\\d+/−-].*");

  private SuperscriptText() {}

  /**
   * The text as it is, unless it would then read as more of the number before it: {@code 2³¹} and
   * {@code 2^(n+1)}, but {@code 1st} and {@code m2}.
   */
  public static String write(char before, String text, boolean raised) {
    if (!Character.isDigit(before)) {
      return text;
    } else if (NUMBER.matcher(text).matches()) {
      StringBuilder small = new StringBuilder();
      text.chars().forEach(c -> small.append((raised ? RAISED : LOWERED).charAt(PLAIN.indexOf(c))));
      return small.toString();
    } else if (!EXPONENT.matcher(text).matches()) {
      return text;
    }
    return (raised ? "^" : "_") + (text.length() == 1 ? text : "(" + text + ")");
  }
}

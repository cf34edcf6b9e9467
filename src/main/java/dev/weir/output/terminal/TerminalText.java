package dev.weir.output.terminal;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Measures and cuts text by the cells that it takes on a terminal. */
public final class TerminalText {
  /** Combining marks and invisible formatting, which join the character before them. */
  private static final Pattern NO_WIDTH =
      Pattern.compile("[\\p{Mn}\\p{Me}\\p{Cf}\\x{1160}-\\x{11FF}&&[^\\xAD]]");

  /** East Asian scripts, full-width forms and emoji, which take two cells. */
  private static final Pattern WIDE =
      Pattern.compile(
          "[\\x{1100}-\\x{115F}\\x{231A}\\x{231B}\\x{2329}\\x{232A}\\x{23E9}-\\x{23EC}\\x{23F0}"
              + "\\x{23F3}\\x{25FD}\\x{25FE}\\x{2614}\\x{2615}\\x{2648}-\\x{2653}\\x{267F}\\x{2693}"
              + "\\x{26A1}\\x{26AA}\\x{26AB}\\x{26BD}\\x{26BE}\\x{26C4}\\x{26C5}\\x{26CE}\\x{26D4}"
              + "\\x{26EA}\\x{26F2}\\x{26F3}\\x{26F5}\\x{26FA}\\x{26FD}\\x{2705}\\x{270A}\\x{270B}"
              + "\\x{2728}\\x{274C}\\x{274E}\\x{2753}-\\x{2755}\\x{2757}\\x{2795}-\\x{2797}\\x{27B0}"
              + "\\x{27BF}\\x{2B1B}\\x{2B1C}\\x{2B50}\\x{2B55}\\x{2E80}-\\x{303E}\\x{3041}-\\x{A4CF}"
              + "\\x{A960}-\\x{A97F}\\x{AC00}-\\x{D7A3}\\x{F900}-\\x{FAFF}\\x{FE10}-\\x{FE19}"
              + "\\x{FE30}-\\x{FE6F}\\x{FF01}-\\x{FF60}\\x{FFE0}-\\x{FFE6}\\x{1F191}-\\x{1F19A}"
              + "\\x{1F200}-\\x{1FAFF}\\x{20000}-\\x{3FFFD}]");

  static final String ELLIPSIS = "…";

  private TerminalText() {}

  public static int width(String text) {
    return text.codePoints().map(TerminalText::cells).sum();
  }

  private static int cells(int codePoint) {
    if (codePoint < 0x80) {
      return 1;
    }
    String character = Character.toString(codePoint);
    return NO_WIDTH.matcher(character).matches() ? 0 : WIDE.matcher(character).matches() ? 2 : 1;
  }

  /** The longest start of the text that fits the width. */
  static String start(String text, int width) {
    int end = 0;
    for (int used = 0; end < text.length(); end = text.offsetByCodePoints(end, 1)) {
      used += cells(text.codePointAt(end));
      if (used > width) {
        break;
      }
    }
    return text.substring(0, end);
  }

  /** The text, or as much of it as fits before an ellipsis. */
  static String cut(String text, int width) {
    return width(text) <= width ? text : start(text, width - 1) + ELLIPSIS;
  }

  static String padding(String text, int width) {
    return " ".repeat(Math.max(0, width - width(text)));
  }

  /** Breaks the text, at spaces where it can, and cuts the last line. The width is at least 2. */
  public static List<String> wrap(String text, int width, int mostLines) {
    List<String> lines = new ArrayList<>();
    String rest = text;
    while (lines.size() < mostLines - 1 && width(rest) > width) {
      String line = start(rest, width);
      int space = rest.lastIndexOf(' ', line.length());
      boolean atSpace = space > line.length() / 2;
      lines.add(atSpace ? rest.substring(0, space) : line);
      rest = rest.substring(atSpace ? space + 1 : line.length());
    }
    lines.add(cut(rest, width));
    return lines;
  }
}

package dev.weir.document.pdf;

import java.util.ArrayList;
import java.util.List;

/**
 * A line of a PDF's page. All measures are in points.
 *
 * @param text has a tab between the cells of a table's row
 * @param firstWord the width of that word
 * @param endsInSpace some programs draw the space at which they have wrapped a line
 * @param afterBreak a gap or an indent sets it off from the line before
 */
record TextLineBox(
    String text,
    double left,
    double right,
    double firstWord,
    double firstSize,
    double lastSize,
    boolean endsInSpace,
    boolean afterBreak) {

  /** Joins lines into paragraphs, which a PDF does not mark. */
  static List<String> paragraphs(List<TextLineBox> lines) {
    double pageRight = lines.stream().mapToDouble(TextLineBox::right).max().orElse(0);
    List<String> paragraphs = new ArrayList<>();
    for (int start = 0, end = 1; start < lines.size(); start = end++) {
      while (end < lines.size() && !lines.get(end).afterBreak) {
        end++;
      }
      addBlock(lines.subList(start, end), pageRight, paragraphs);
    }
    return paragraphs;
  }

  private static void addBlock(List<TextLineBox> block, double pageRight, List<String> paragraphs) {
    double blockRight = block.stream().mapToDouble(TextLineBox::right).max().orElse(0);
    double left = block.get(0).left;
    // Prose fills a column. What is narrower than any is a list or an address.
    double margin = blockRight - left < (pageRight - left) / 4 ? pageRight : blockRight;
    boolean marksWraps = block.stream().anyMatch(TextLineBox::endsInSpace);
    StringBuilder paragraph = new StringBuilder();
    for (int i = 0; i < block.size(); i++) {
      TextLineBox line = block.get(i);
      paragraph.append(line.text);
      boolean endsSentence =
          !line.endsInSpace && ".!?:".indexOf(line.text.charAt(line.text.length() - 1)) >= 0;
      if (i == block.size() - 1
          || (marksWraps && endsSentence)
          || !line.wrapsTo(block.get(i + 1), margin)) {
        paragraphs.add(paragraph.toString());
        paragraph.setLength(0);
      } else if (!line.endsInHyphen()) {
        paragraph.append('\n');
      }
    }
  }

  /**
   * The word goes on in the next line. Nothing says whether the hyphen belongs to it, so that
   * stays.
   */
  private boolean endsInHyphen() {
    return text.length() > 1
        && text.endsWith("-")
        && Character.isLetter(text.charAt(text.length() - 2));
  }

  /** A line is wrapped only if the next word would not have fitted. */
  private boolean wrapsTo(TextLineBox next, double margin) {
    boolean resized =
        Math.abs(firstSize - next.firstSize) > 1 && Math.abs(lastSize - next.firstSize) > 1;
    return !resized
        && text.indexOf('\t') < 0
        && next.text.indexOf('\t') < 0
        && right + next.firstWord + 2 * next.firstSize > margin;
  }
}

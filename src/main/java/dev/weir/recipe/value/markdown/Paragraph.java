package dev.weir.recipe.value.markdown;

import dev.weir.document.tree.Nodes;
import dev.weir.recipe.value.markdown.InlineMarkup.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Gathers the text of one block as runs with a style each, which {@link InlineMarkup} then writes.
 */
final class Paragraph {
  private static final String BREAK = "  \n";
  private static final Pattern OPEN_ENTITY = Pattern.compile("&#?\\w*$");
  private static final int LONGEST_ENTITY = 34;

  private final OutputBudget output;
  private final List<Run> runs = new ArrayList<>();

  /** What stands between the last run and the next, if that ever comes. */
  private String gap = "";

  /** Whether all of the gap is code. If not, it parts two code spans. */
  private boolean gapInCode;

  private List<InlineStyle.Tag> openTags = List.of();
  private boolean hasFormula;

  Paragraph(OutputBudget output) {
    this.output = output;
  }

  void text(String text, InlineStyle style) {
    output.reserve(text.length());
    for (int at = 0; at < text.length(); ) {
      int end = at;
      while (end < text.length() && !Nodes.isSpace(text.charAt(end))) {
        end++;
      }
      if (end > at) {
        add(text.substring(at, end), style, false);
      }
      if (end < text.length()) {
        gapInCode = style.code() && (gap.isEmpty() || gapInCode);
        gap = gap.isEmpty() ? " " : gap;
      }
      at = end + 1;
    }
  }

  void image(String alt, String source, InlineStyle style) {
    String words = Escapes.inline(alt.strip().replaceAll("\\s+", " "));
    raw("![" + words + "]" + Escapes.address(source), style);
  }

  void formula(String markdown, InlineStyle style) {
    hasFormula = true;
    raw(markdown, style);
  }

  /** Adds what is Markdown already. */
  void raw(String markdown, InlineStyle style) {
    output.reserve(markdown.length());
    add(markdown, style.withCode(false), true);
  }

  boolean isEmpty() {
    return runs.isEmpty();
  }

  /** Returns false if the line is empty, so that the paragraph should end here. */
  boolean lineBreak() {
    boolean first = !gap.equals(BREAK);
    gap = BREAK;
    return first;
  }

  private void add(String text, InlineStyle given, boolean raw) {
    if (!openTags.equals(given.tags())) {
      changeTags(given.tags());
    }
    InlineStyle style = given;
    Run last = runs.isEmpty() ? null : runs.get(runs.size() - 1);
    if (last == null || !gap.isEmpty()) {
      writeGap(style);
    } else if (!raw && mustJoin(last, given)) {
      style = last.style();
    } else if (last.style().bold() != style.bold() && last.style().isBeside(style)) {
      // Whether an italic mark works here would depend on whether the bold one does.
      runs.set(runs.size() - 1, new Run(last.text(), last.style().upright(), last.raw()));
      style = style.upright();
    }
    append(text, style, raw);
  }

  private void writeGap(InlineStyle next) {
    if (!runs.isEmpty() && !gap.isEmpty()) {
      boolean breaks = gap.equals(BREAK);
      InlineStyle shared = runs.get(runs.size() - 1).style().sharedWith(next);
      append(gap, shared.withCode(shared.code() && gapInCode && !breaks), breaks);
    }
    gap = "";
  }

  private void changeTags(List<InlineStyle.Tag> tags) {
    int shared = 0;
    while (shared < Math.min(tags.size(), openTags.size())
        && tags.get(shared).equals(openTags.get(shared))) {
      shared++;
    }
    for (int i = openTags.size() - 1; i >= shared; i--) {
      append("</" + openTags.get(i).name() + ">", openTags.get(i).around(), true);
    }
    for (InlineStyle.Tag tag : tags.subList(shared, tags.size())) {
      output.reserve("<sup></sup>".length());
      writeGap(tag.around());
      append("<" + tag.name() + ">", tag.around(), true);
    }
    openTags = tags;
  }

  /**
   * Two code spans that touch would read as one with backticks inside, and two texts could spell an
   * entity together.
   */
  private static boolean mustJoin(Run last, InlineStyle next) {
    InlineStyle style = last.style();
    if (last.raw() || style.code() != next.code() || !style.isBeside(next)) {
      return false;
    }
    return style.code()
        || OPEN_ENTITY
            .matcher(last.text())
            .region(Math.max(0, last.text().length() - LONGEST_ENTITY), last.text().length())
            .find();
  }

  private void append(String text, InlineStyle style, boolean raw) {
    Run last = runs.isEmpty() ? null : runs.get(runs.size() - 1);
    if (last != null && !raw && !last.raw() && last.style().equals(style)) {
      last.text().append(text);
    } else {
      runs.add(new Run(new StringBuilder(text), style, raw));
    }
  }

  /**
   * Writes what has been gathered, and starts over. In a heading or a cell, a line's start means
   * nothing.
   */
  String take(boolean oneLine) {
    changeTags(List.of());
    String text = runs.isEmpty() ? "" : new InlineMarkup(output, hasFormula).write(runs);
    runs.clear();
    gap = "";
    hasFormula = false;
    return oneLine || text.isEmpty() ? text : Escapes.lineStarts(text);
  }
}

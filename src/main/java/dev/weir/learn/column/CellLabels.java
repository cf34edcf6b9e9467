package dev.weir.learn.column;

import dev.weir.learn.guess.Texts;
import dev.weir.learn.outline.Part;
import dev.weir.learn.outline.Spread;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jsoup.nodes.TextNode;

/** Reads the label that stands before a value, as in {@code <b>Author:</b> Ann}. */
final class CellLabels {
  private static final int LONGEST = 40;
  private static final int SAMPLE = 6;
  private static final int LONGEST_LABELLED = 400;
  private static final Pattern LEADING = Pattern.compile("(\\p{L}[^:：\\d]{0,30}?) ?[:：](?!//)");

  private CellLabels() {}

  /** Whether the element is a label and nothing else. */
  static boolean isLabel(Part part) {
    if (part.text() == 0 || part.text() > LONGEST || part.values() > 2) {
      return false;
    }
    String text = Texts.of(part.element());
    return text.endsWith(":")
        || text.endsWith("：")
        || ((part.tag().equals("dt") || part.tag().equals("th")) && part.links() == 0);
  }

  /** The label in the sibling before it, or else at the start of its text; or empty. */
  static String of(Part part) {
    if (isLabel(part)) {
      return "";
    }
    Part before = part.sibling(-1);
    if (before != null && isLabel(before)) {
      return bare(Texts.of(before.element()));
    }
    if (part.element().previousSibling() instanceof TextNode words
        && words.text().strip().endsWith(":")) {
      String label = leading(words.text().replaceFirst("^\\P{L}+", ""));
      if (!label.isEmpty()) {
        return label;
      }
    }
    // All headlines of a page may start alike, as in "Review: …".
    boolean isHeadline = part.linkText() == part.text() || part.tag().matches("h[1-6]");
    return part.text() > LONGEST_LABELLED || isHeadline ? "" : leading(Texts.of(part.element()));
  }

  /** The words that stand alone beside the value in all items, as "votes" does; or empty. */
  static String caption(Column column) {
    Set<String> captions = new HashSet<>();
    for (Part cell : Spread.of(List.copyOf(column.slot.cells.values()), SAMPLE)) {
      Part pair = column.reading == Column.Reading.OWN_TEXT ? cell : cell.parent();
      while (pair != null && pair.text() == cell.text() && !pair.equals(cell)) {
        pair = pair.parent();
      }
      if (pair == null || pair.values() > 3 || pair.text() > LONGEST_LABELLED) {
        return "";
      }
      String value = pair.equals(cell) ? cell.element().ownText() : Texts.of(cell.element());
      captions.add(Texts.of(pair.element()).replace(value, "").strip());
    }
    String caption = Collections.max(captions, Comparator.comparingInt(String::length));
    boolean same =
        captions.stream().allMatch(one -> caption.equals(one) || caption.equals(one + "s"));
    if (!same || !caption.matches("\\p{L}[\\p{L} ]{1,20}:?")) {
      return "";
    }
    return caption.matches("(?i)(?:.* )?by:?") ? "author" : caption;
  }

  /** The words up to a colon at the start of a text, or empty. */
  static String leading(String text) {
    Matcher label = LEADING.matcher(text);
    return label.lookingAt() ? label.group(1) : "";
  }

  static String bare(String label) {
    return label.replaceFirst(" ?[:：]$", "");
  }
}

package dev.weir.learn.column;

import dev.weir.learn.guess.Texts;
import dev.weir.learn.outline.Part;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jspecify.annotations.Nullable;

/** Decides whether all the text in a slot is one value, or its children are values of their own. */
final class WholeTexts {
  private static final Set<String> EMPHASIS =
      Set.of("b", "strong", "i", "em", "mark", "u", "sup", "sub", "code", "font", "abbr", "bdi");

  private static final Pattern HIGHLIGHT = Pattern.compile("(?i)highlight|search.?(?:match|hit)");

  /** So many characters in a row are a sentence, and no label or single value. */
  private static final int SENTENCE = 40;

  private static final int LONGEST_SPLIT_VALUE = 24;

  private final TemplateSlot slot;

  /** The children that have text in some item. */
  private final List<TemplateSlot> worded;

  WholeTexts(TemplateSlot slot, List<TemplateSlot> children) {
    this.slot = slot;
    worded = children.stream().filter(child -> child.share(cell -> cell.text() > 0) > 0).toList();
  }

  boolean isOneText() {
    if (worded.stream().filter(child -> child.mostly(CellLabels::isLabel)).count() > 1) {
      return false;
    }
    return worded.isEmpty()
        || isFormatted()
        || isRunningText()
        || isParagraphs()
        || isSplitHeading()
        || isSplitValue();
  }

  /**
   * Whether the slot's own text is not whole without its children: they stand within its sentences,
   * or hold all the text of most cells.
   */
  static boolean needsChildren(TemplateSlot slot) {
    return slot.share(cell -> !cell.hasBlocks() && hasInnerWords(cell)) > 0.1
        || slot.share(cell -> cell.ownText() == 0 && cell.text() > 0) > 0.5;
  }

  private static boolean hasInnerWords(Part cell) {
    return cell.children().stream()
        .filter(child -> child.text() > 0)
        .map(Part::element)
        .anyMatch(child -> isWords(child.previousSibling()) && isWords(child.nextSibling()));
  }

  private static boolean isWords(@Nullable Node node) {
    return node instanceof TextNode text && !text.isBlank();
  }

  /** A price with the old one struck out in some items. As a number, it reads as the new one. */
  boolean isReducedPrice() {
    return worded.stream().anyMatch(TemplateSlot::isStruck)
        && slot.mostly(
            cell -> cell.text() < 2 * SENTENCE && Texts.arePrices(Texts.of(cell.element())));
  }

  /** It has words of its own, and its children only label or stress some of them. */
  private boolean isFormatted() {
    return slot.share(cell -> cell.ownText() > 3 && !Texts.isPrice(cell.element().ownText())) > 0.25
        && worded.stream().allMatch(this::isFormatting);
  }

  /** A label, a search's highlight, or an element that many items lack and that has no name. */
  private boolean isFormatting(TemplateSlot child) {
    Part first = child.first();
    double share = (double) child.cells.size() / slot.cells.size();
    boolean unnamed = EMPHASIS.contains(first.tag()) || first.classes().isEmpty();
    return child.mostly(CellLabels::isLabel)
        || share <= (unnamed ? 0.8 : 0.3)
        || first.classes().stream().anyMatch(HIGHLIGHT.asPredicate())
        || first.tag().equals("mark")
        || first.tag().equals("em");
  }

  /** Sentences with links in them, or a post with whatever its author has put in. */
  private boolean isRunningText() {
    boolean sentences =
        slot.mostly(
            cell ->
                cell.ownText() > SENTENCE && 2 * cell.ownText() > cell.text() && !cell.hasBlocks());
    return sentences
        || (slot.share(cell -> cell.ownText() > SENTENCE) > 0.4
            && worded.stream().noneMatch(this::isInAll));
  }

  /** Paragraphs whose number differs between the items, with no fixed part among them. */
  private boolean isParagraphs() {
    Predicate<Part> hasSeveral =
        cell -> cell.children().stream().filter(WholeTexts::isParagraph).count() > 1;
    long lengths =
        slot.cells.values().stream().map(cell -> cell.children().size()).distinct().count();
    return slot.share(hasSeveral) > 0.15
        && lengths > 1
        && worded.stream().filter(this::isInAll).allMatch(child -> isParagraph(child.first()));
  }

  /** A heading with each word or line in a span of its own. */
  private boolean isSplitHeading() {
    return worded.size() > 2
        && slot.first().tag().matches("h[1-6]|a")
        && worded.stream()
            .map(TemplateSlot::first)
            .allMatch(part -> part.classes().isEmpty() && part.tag().equals("span"));
  }

  /** A price or a date in pieces, as in {@code <b>$</b><b>19</b>}. */
  private boolean isSplitValue() {
    return slot.mostly(
        cell ->
            cell.values() > 1
                && cell.text() < LONGEST_SPLIT_VALUE
                && Texts.isOneValue(Texts.of(cell.element())));
  }

  private boolean isInAll(TemplateSlot child) {
    return child.cells.size() == slot.cells.size();
  }

  private static boolean isParagraph(Part part) {
    return part.tag().equals("p") && part.classes().isEmpty();
  }
}

package dev.weir.learn.column;

import dev.weir.document.tree.Nodes;
import dev.weir.learn.column.Column.Reading;
import dev.weir.learn.guess.Texts;
import dev.weir.learn.outline.Part;
import dev.weir.limit.Deadline;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.TextNode;

/** Walks down the aligned items, and proposes a column for each place that holds a value. */
final class ColumnSearch {
  private static final int DEEPEST = 40;
  private static final int MOST_SLOTS = 1500;

  /** A place that a smaller share of the items has is an accident of their content. */
  private static final double RARE = 0.1;

  private static final int PARAGRAPH = 80;
  private static final Set<String> CONTROLS = Set.of("button", "input", "label");

  private final Items items;
  private final List<Column> columns = new ArrayList<>();
  private int slots;

  private ColumnSearch(Items items) {
    this.items = items;
  }

  /** In the order of the page. Many are constant, or repeat another. */
  static List<Column> in(Items items) {
    ColumnSearch search = new ColumnSearch(items);
    List<TemplateSlot> roots = items.roots();
    List<TemplateSlot> table = roots.size() == 1 ? HeadedColumns.of(items) : List.of();
    if (table.isEmpty()) {
      roots.forEach(root -> search.visit(root, "", true, 0));
    }
    table.forEach(search::visitTableColumn);
    return search.columns;
  }

  /** A cell with a header is one value, unless it holds a whole card. */
  private void visitTableColumn(TemplateSlot slot) {
    boolean whole = !slot.mostly(cell -> cell.values() > 2 && cell.hasBlocks());
    if (whole) {
      Column column = add(text(slot), slot.label);
      column.headed = true;
    }
    visit(slot, whole ? slot.label : "", !whole, 0);
  }

  /** Below a slot whose whole text is a column, only links and pictures are {@code withTexts}. */
  private void visit(TemplateSlot slot, String outerLabel, boolean withTexts, int depth) {
    Deadline.current().check();
    if (depth > DEEPEST
        || ++slots > MOST_SLOTS
        || slot.cells.size() < RARE * items.size()
        || (CONTROLS.contains(slot.first().tag()) && depth > 0 && slot.first().values() < 3)) {
      return;
    }
    String label = slot.label.isEmpty() ? outerLabel : slot.label;
    AttributeColumns.of(slot).forEach(column -> add(column, label));
    if (!slot.repeats.isEmpty() && slot.mostly(cell -> cell.text() > 0)) {
      if (withTexts && hasVariedEntries(slot)) {
        add(list(slot), label);
      }
      return;
    }
    List<TemplateSlot> children = Alignment.childrenOf(slot);
    WholeTexts texts = new WholeTexts(slot, children);
    boolean reduced = withTexts && texts.isReducedPrice();
    boolean whole = reduced || (withTexts && texts.isOneText());
    if (whole) {
      add(text(slot), label);
      if (slot.mostly(cell -> cell.text() > PARAGRAPH && 2 * cell.linkText() < cell.text())) {
        return; // The links and pictures of a running text are no columns.
      }
    } else if (withTexts) {
      addOwnText(slot, children, label);
    }
    long valued = children.stream().filter(child -> child.mostly(ColumnSearch::isValue)).count();
    for (TemplateSlot child : children) {
      boolean wanted = (withTexts && !whole) || (reduced && child.isStruck());
      visit(child, valued <= 1 ? label : "", wanted, depth + 1);
    }
  }

  private static boolean isValue(Part part) {
    return part.values() > 0 && !CellLabels.isLabel(part);
  }

  private void addOwnText(TemplateSlot slot, List<TemplateSlot> children, String label) {
    List<TemplateSlot> labels =
        children.stream().filter(child -> child.mostly(CellLabels::isLabel)).toList();
    if (labels.isEmpty()) {
      Column own = new Column(slot, Reading.OWN_TEXT, "", slot.texts(Element::ownText));
      // Words such as "Posted by" only join the values around them.
      if (own.distinct() > Math.min(3, own.values.size() / 2)
          || own.usually(text -> text.chars().anyMatch(Character::isDigit))) {
        add(WholeTexts.needsChildren(slot) ? text(slot) : own, label);
      }
    }
    Map<String, TemplateSlot> byLabel = new LinkedHashMap<>();
    for (TemplateSlot one : labels) {
      one.cells.forEach(
          (item, cell) ->
              byLabel
                  .computeIfAbsent(Texts.of(cell.element()), absent -> new TemplateSlot())
                  .cells
                  .put(item, cell));
    }
    byLabel.forEach(
        (words, one) ->
            add(
                new Column(one, Reading.TEXT_AFTER, "", one.texts(ColumnSearch::textAfter)),
                CellLabels.bare(words)));
  }

  private static String textAfter(Element label) {
    return label.nextSibling() instanceof TextNode words
        ? Nodes.text(words, Deadline.current())
        : "";
  }

  /** A text that is cut short may stand whole in a {@code title} attribute. */
  private static Column text(TemplateSlot slot) {
    Column shown = new Column(slot, Reading.TEXT, "", slot.texts(Texts::of));
    Column titles = Column.ofAttribute(slot, Reading.TEXT, "title");
    boolean cut = false;
    for (Map.Entry<Integer, String> entry : shown.values.entrySet()) {
      String start = entry.getValue().replaceFirst(" ?(?:\\.\\.\\.?|…)$", "");
      if (!titles.values.getOrDefault(entry.getKey(), "").startsWith(start)) {
        return shown;
      }
      cut |= start.length() < entry.getValue().length();
    }
    return cut ? titles : shown;
  }

  /** The same entries in nearly all items are a menu, such as "Reply" and "Quote". */
  private static boolean hasVariedEntries(TemplateSlot slot) {
    Set<String> entries = new HashSet<>();
    slot.repeats
        .values()
        .forEach(parts -> parts.forEach(part -> entries.add(Texts.of(part.element()))));
    return entries.size() > 1 && 10 * list(slot).distinct() > slot.repeats.size();
  }

  private static Column list(TemplateSlot slot) {
    NavigableMap<Integer, String> values = new TreeMap<>();
    slot.repeats.forEach(
        (item, parts) ->
            values.put(
                item,
                parts.stream()
                    .map(part -> Texts.of(part.element()))
                    .collect(Collectors.joining(" "))
                    .strip()));
    return new Column(slot, Reading.LIST, "", values);
  }

  private Column add(Column column, String label) {
    column.label = label;
    if (!column.values.isEmpty()) {
      columns.add(column);
    }
    return column;
  }
}

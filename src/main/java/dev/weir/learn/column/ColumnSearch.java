package dev.weir.learn.column;

import dev.weir.document.reading.Images;
import dev.weir.document.tree.Nodes;
import dev.weir.learn.column.Column.Reading;
import dev.weir.learn.outline.Part;
import dev.weir.limit.Deadline;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jsoup.nodes.Attribute;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.TextNode;

/** Walks down the aligned items, and proposes a column for each place that holds a value. */
final class ColumnSearch {
  private static final int DEEPEST = 40;
  private static final int MOST_SLOTS = 1500;
  private static final int MOST_ATTRIBUTES = 40;

  /** A place that a smaller share of the items has is an accident of their content. */
  private static final double RARE = 0.1;

  private static final int SMALLEST_PICTURE = 30;
  private static final Pattern RATED = Pattern.compile("(?i)rating|stars?(?![a-z])");
  private static final List<String> RATING_ATTRIBUTES =
      List.of("data-rating", "data-score", "content", "aria-label", "title", "alt");
  private static final Set<String> EMPHASIS =
      Set.of("b", "strong", "i", "em", "mark", "u", "sup", "sub", "code", "font", "abbr", "bdi");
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
    List<Slot> roots = items.roots();
    List<Slot> table = roots.size() == 1 ? TableColumns.of(items) : List.of();
    if (table.isEmpty()) {
      roots.forEach(root -> search.visit(root, "", true, 0));
    }
    table.forEach(search::visitTableColumn);
    return search.columns;
  }

  /** A cell with a header is one value, unless it holds a whole card. */
  private void visitTableColumn(Slot slot) {
    boolean whole = !slot.mostly(cell -> cell.values() > 2 && hasBlocks(cell));
    if (whole) {
      Column column = add(text(slot), slot.label);
      column.headed = true;
    }
    visit(slot, whole ? slot.label : "", !whole, 0);
  }

  private static boolean hasBlocks(Part cell) {
    return cell.children().stream().anyMatch(child -> Nodes.isBlock(child.element()));
  }

  /** Below a slot whose whole text is a column, only links and pictures are {@code withTexts}. */
  private void visit(Slot slot, String outerLabel, boolean withTexts, int depth) {
    Deadline.current().check();
    if (depth > DEEPEST
        || ++slots > MOST_SLOTS
        || slot.cells.size() < RARE * items.size()
        || (CONTROLS.contains(slot.first().tag()) && depth > 0 && slot.first().values() < 3)) {
      return;
    }
    String label = slot.label.isEmpty() ? outerLabel : slot.label;
    addAttributes(slot, label);
    if (!slot.repeats.isEmpty() && slot.mostly(cell -> cell.text() > 0)) {
      if (withTexts
          && slot.repeats.values().stream()
                  .flatMap(List::stream)
                  .map(part -> Texts.of(part.element()))
                  .distinct()
                  .limit(2)
                  .count()
              > 1) {
        add(list(slot), label);
      }
      return;
    }
    List<Slot> children = Alignment.childrenOf(slot);
    boolean whole = withTexts && isOneText(slot, children);
    if (whole) {
      add(text(slot), label);
      if (slot.mostly(cell -> cell.text() > 80 && 2 * cell.linkText() < cell.text())) {
        return; // The links and pictures of a running text are no columns.
      }
    } else if (withTexts) {
      addOwnText(slot, children, label);
    }
    long valued = children.stream().filter(child -> child.mostly(ColumnSearch::isValue)).count();
    for (Slot child : children) {
      visit(child, valued <= 1 ? label : "", withTexts && !whole, depth + 1);
    }
  }

  private static boolean isValue(Part part) {
    return part.values() > 0 && !Labels.isLabel(part);
  }

  /** Whether the children only format the text, or split it in a way that differs between items. */
  private static boolean isOneText(Slot slot, List<Slot> children) {
    List<Slot> worded =
        children.stream().filter(child -> child.share(cell -> cell.text() > 0) > 0).toList();
    if (worded.isEmpty()) {
      return true;
    }
    if (worded.stream().filter(child -> child.mostly(Labels::isLabel)).count() > 1) {
      return false;
    }
    boolean ownWords = slot.share(cell -> cell.ownText() > 3) > 0.25;
    boolean irregular = worded.stream().allMatch(child -> isFormatting(child, slot));
    boolean paragraphs =
        slot.share(cell -> cell.children().stream().filter(ColumnSearch::isParagraph).count() > 1)
                > 0.15
            && slot.cells.values().stream().map(cell -> cell.children().size()).distinct().count()
                > 1
            && worded.stream()
                .noneMatch(
                    child ->
                        child.cells.size() == slot.cells.size() && !isParagraph(child.first()));
    boolean splitValue =
        slot.mostly(
            cell ->
                cell.values() > 1
                    && cell.text() < 24
                    && Texts.isOneValue(Texts.of(cell.element())));
    boolean splitHeading =
        worded.size() > 2
            && slot.first().tag().matches("h[1-6]|a")
            && worded.stream()
                .allMatch(
                    child ->
                        child.first().classes().isEmpty() && child.first().tag().equals("span"));
    boolean post =
        slot.share(cell -> cell.ownText() > 40) > 0.4
            && worded.stream().allMatch(child -> child.cells.size() < slot.cells.size());
    return (ownWords && irregular)
        || slot.mostly(
            cell -> cell.ownText() > 60 && 2 * cell.ownText() > cell.text() && !hasBlocks(cell))
        || paragraphs
        || post
        || splitHeading
        || splitValue;
  }

  private static boolean isParagraph(Part part) {
    return part.tag().equals("p") && part.classes().isEmpty();
  }

  /** Emphasis, a label, or an inline element that many items lack and that has no name. */
  private static boolean isFormatting(Slot child, Slot parent) {
    Part first = child.first();
    boolean regular = child.cells.size() > 0.8 * parent.cells.size();
    return child.mostly(Labels::isLabel)
        || (!regular && (EMPHASIS.contains(first.tag()) || first.classes().isEmpty()))
        || (!regular && child.cells.size() < 0.3 * parent.cells.size())
        || first.tag().equals("mark")
        || first.tag().equals("em");
  }

  private void addOwnText(Slot slot, List<Slot> children, String label) {
    List<Slot> labels = children.stream().filter(child -> child.mostly(Labels::isLabel)).toList();
    if (labels.isEmpty()) {
      Column own = new Column(slot, Reading.OWN_TEXT, "", slot.texts(Element::ownText));
      // Words such as "Posted by" only join the values around them.
      if (own.distinct() > Math.min(3, own.values.size() / 2)
          || own.usually(text -> text.chars().anyMatch(Character::isDigit))) {
        add(own, label);
      }
    }
    Map<String, Slot> byLabel = new LinkedHashMap<>();
    for (Slot one : labels) {
      one.cells.forEach(
          (item, cell) ->
              byLabel
                  .computeIfAbsent(Texts.of(cell.element()), absent -> new Slot())
                  .cells
                  .put(item, cell));
    }
    byLabel.forEach(
        (words, one) ->
            add(
                new Column(one, Reading.TEXT_AFTER, "", one.texts(ColumnSearch::textAfter)),
                Labels.bare(words)));
  }

  private static String textAfter(Element label) {
    return label.nextSibling() instanceof TextNode words
        ? Nodes.text(words, Deadline.current())
        : "";
  }

  /** A text that is cut short may stand whole in a {@code title} attribute. */
  private static Column text(Slot slot) {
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

  private static Column list(Slot slot) {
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

  private void addAttributes(Slot slot, String label) {
    Element first = slot.first().element();
    if (first.nameIs("a") && (slot.repeats.isEmpty() || !slot.mostly(cell -> cell.text() > 0))) {
      Column link = Column.ofAttribute(slot, Reading.LINK, "href");
      if (link.usually(href -> !href.startsWith("#") && !href.startsWith("javascript:"))) {
        add(link, label);
      }
    } else if (first.nameIs("img") && !slot.mostly(cell -> isIcon(cell.element()))) {
      addressAttributes(slot).stream()
          .findFirst()
          .ifPresent(name -> add(Column.ofAttribute(slot, Reading.IMAGE, name), label));
    }
    if (RATED.matcher(first.className()).find() && !slot.mostly(cell -> cell.text() > 0)) {
      RATING_ATTRIBUTES.stream()
          .map(name -> Column.ofAttribute(slot, Reading.RATING, name))
          .filter(rating -> rating.usually(text -> text.chars().anyMatch(Character::isDigit)))
          .findFirst()
          .ifPresentOrElse(rating -> add(rating, label), () -> addRatingInClass(slot, label));
    }
  }

  /** As in {@code class="star-rating Three"}, where only the last word tells the items apart. */
  private void addRatingInClass(Slot slot, String label) {
    Column rating = Column.ofAttribute(slot, Reading.RATING, "class");
    if (rating.values.values().stream()
        .allMatch(name -> Conversions.RATING_IN_CLASS.matcher(name).find())) {
      add(rating, label);
    }
  }

  private static boolean isIcon(Element image) {
    String width = image.attr("width");
    return width.matches("\\d{1,2}")
        && Integer.parseInt(width) < SMALLEST_PICTURE
        && Images.address(image).equals(image.attr("src"));
  }

  /** The attributes in which the pictures keep their addresses, those of lazy loaders first. */
  static List<String> addressAttributes(Slot slot) {
    Set<String> names = new LinkedHashSet<>();
    for (Part cell : slot.cells.values()) {
      String address = Images.address(cell.element());
      Stream.concat(
              Stream.concat(names.stream(), Stream.of("src")),
              cell.element().attributes().asList().stream()
                  .limit(MOST_ATTRIBUTES)
                  .map(Attribute::getKey))
          .filter(name -> !address.isEmpty() && cell.element().attr(name).contains(address))
          .findFirst()
          .ifPresent(names::add);
    }
    return names.stream()
        .sorted(Comparator.comparing(name -> name.equals("src")))
        .limit(3)
        .toList();
  }

  private Column add(Column column, String label) {
    column.label = label;
    if (!column.values.isEmpty()) {
      columns.add(column);
    }
    return column;
  }
}

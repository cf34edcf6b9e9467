package dev.weir.learn.column;

import dev.weir.learn.column.Column.Reading;
import dev.weir.learn.guess.Texts;
import dev.weir.learn.outline.Part;
import dev.weir.limit.Deadline;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Drops the columns that tell nothing, and orders the others by how much a user would miss them.
 */
final class ColumnChoice {
  /** A column that a smaller share of the items fills is left out, unless a header names it. */
  private static final double SPARSE = 0.2;

  private ColumnChoice() {}

  /** Those that are worth a field, in the order of the page. */
  static List<Column> useful(List<Column> proposed, Items items) {
    List<Column> columns =
        joined(proposed, items).stream()
            .filter(column -> column.headed || tellsSomething(column, items.size()))
            .toList();
    List<Column> kept = new ArrayList<>();
    for (Column column : columns) {
      if (column.headed
          || columns.stream().noneMatch(other -> supersedes(other, column, columns))) {
        kept.add(column);
      }
    }
    return kept;
  }

  /** Higher for a column to keep when there are too many. */
  static double worth(Column column, int items) {
    double filled = (double) column.values.size() / items;
    double varied = (double) column.distinct() / column.values.size();
    double kind =
        !column.role.isEmpty()
            ? 3
            : column.isText() ? 1 : column.reading == Reading.LIST ? 0.8 : 0.2;
    return kind + filled + varied / 2 + (column.label.isEmpty() ? 0 : 0.5);
  }

  /** Joins the columns of one element that items have under different wrappers, as a price is. */
  private static List<Column> joined(List<Column> columns, Items items) {
    List<Column> joined = new ArrayList<>();
    for (Column column : columns) {
      Column same =
          joined.stream()
              .filter(earlier -> areOne(earlier, column, items))
              .findFirst()
              .orElse(null);
      if (same == null) {
        joined.add(column);
      } else {
        joined.set(joined.indexOf(same), same.plus(column));
      }
    }
    return joined;
  }

  private static boolean areOne(Column one, Column other, Items items) {
    Deadline.current().tick();
    Part first = one.example();
    Part second = other.example();
    return one.reading == other.reading
        && one.reading != Reading.LIST
        && !one.headed
        && one.label.equals(other.label)
        && first.tag().equals(second.tag())
        && first.classes().equals(second.classes())
        && (!first.classes().isEmpty() || !Set.of("div", "span", "td").contains(first.tag()))
        && Collections.disjoint(one.values.keySet(), other.values.keySet())
        && ColumnRoles.isOld(one, items) == ColumnRoles.isOld(other, items);
  }

  private static boolean tellsSomething(Column column, int items) {
    int filled = column.values.size();
    if (filled < SPARSE * items
        || (filled < 2 && items > 1)
        || !column.usually(Texts::saysSomething)) {
      return false;
    }
    if (column.reading == Reading.IMAGE && 3 * column.distinct() < filled) {
      return false; // A few pictures that all items share are icons.
    }
    // One price or one date for all items is a coincidence, and one word is a button or a label.
    boolean isData =
        column.isText() && column.usually(text -> Texts.isPrice(text) || Texts.hasDate(text));
    return (column.distinct() > 1 || isData || isLabelledValue(column) || items == 1)
        && !(column.reading == Reading.TEXT && column.slot.mostly(CellLabels::isLabel));
  }

  private static boolean isLabelledValue(Column column) {
    return column.isText()
        && !column.label.isEmpty()
        && column.usually(text -> !CellLabels.bare(text).equals(column.label));
  }

  /** Whether one has all the values of the other, and more of them or in a better place. */
  private static boolean supersedes(Column one, Column other, List<Column> all) {
    Deadline.current().tick();
    if (one.equals(other) || one.values.size() < other.values.size()) {
      return false;
    }
    boolean labelsDiffer =
        other.isText() && !other.label.isEmpty() && !other.label.equals(one.label);
    for (Map.Entry<Integer, String> entry : other.values.entrySet()) {
      String value = one.values.get(entry.getKey());
      if (labelsDiffer
          || value == null
          || !comparable(value, one).equals(comparable(entry.getValue(), other))) {
        return false;
      }
    }
    int byPlace = Boolean.compare(isInHeading(one), isInHeading(other));
    return one.values.size() > other.values.size()
        || byPlace > 0
        || (byPlace == 0 && all.indexOf(one) < all.indexOf(other));
  }

  /** Links to parts of one page are one link. */
  private static String comparable(String value, Column column) {
    int fragment = column.reading == Reading.LINK ? value.indexOf('#') : -1;
    return fragment > 0 ? value.substring(0, fragment) : value;
  }

  private static boolean isInHeading(Column column) {
    return column.example().element().closest("h1, h2, h3, h4, h5, h6") != null;
  }
}

package dev.weir.learn.column;

import dev.weir.document.reading.VisibleText;
import dev.weir.learn.column.Column.Reading;
import dev.weir.learn.guess.Texts;
import dev.weir.learn.outline.Part;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Finds which columns are an item's title, link, picture, price, date, rating and description. */
final class ColumnRoles {
  private static final Set<String> TITLE_WORDS =
      Set.of("title", "name", "headline", "heading", "subject");
  private static final Set<String> PERSON_WORDS =
      Set.of("author", "user", "username", "poster", "member", "avatar", "byline", "profile");
  private static final Set<String> OLD_WORDS =
      Set.of("old", "was", "original", "compare", "strike", "rrp", "before");

  /** A text that is this long on average describes the item, and does not name it. */
  private static final int DESCRIPTION = 60;

  private static final int LONGEST_TITLE = 160;

  private final List<Column> columns;
  private final Items items;

  private ColumnRoles(List<Column> columns, Items items) {
    this.columns = columns;
    this.items = items;
  }

  /** Each role goes to one column at most. */
  static void assign(List<Column> columns, Items items) {
    ColumnRoles roles = new ColumnRoles(columns, items);
    if (columns.stream().anyMatch(column -> roles.isPrice(column) && !isOld(column, items))) {
      roles.give("old_price", column -> roles.isPrice(column) && isOld(column, items) ? 1 : 0);
    }
    roles.give(
        "price",
        column ->
            roles.isPrice(column)
                ? roles.filled(column) + (column.usually(Texts::isPrice) ? 0.2 : 0)
                : 0);
    roles.give("date", column -> isDate(column) ? roles.filled(column) : 0);
    roles.give("rating", column -> column.reading == Reading.RATING ? 1 : 0);
    Column title = roles.give("title", roles::asTitle);
    roles.give("link", column -> roles.asLink(column, title));
    roles.give(
        "image",
        column ->
            column.reading == Reading.IMAGE && !roles.isOfPerson(column)
                ? roles.variety(column)
                : 0);
    roles.give(
        "description",
        column ->
            column.isText() && column.meanLength() > DESCRIPTION
                ? column.meanLength() * roles.filled(column)
                : 0);
  }

  /** To the first of the free columns that fit best, if any fits by more than 0. */
  private @Nullable Column give(String role, ToDoubleFunction<Column> fit) {
    Column best = null;
    double most = 0;
    for (Column column : columns) {
      double score = column.role.isEmpty() ? fit.applyAsDouble(column) : 0;
      if (score > most * 1.1) {
        best = column;
        most = score;
      }
    }
    if (best != null) {
      best.role = role;
    }
    return best;
  }

  private boolean isPrice(Column column) {
    return column.isText() && column.usually(Texts::hasPrice);
  }

  /** Whether it is marked as the price before a reduction. */
  static boolean isOld(Column column, Items items) {
    return items.lineUp(column.example(), column.values.firstKey()).stream()
            .anyMatch(part -> VisibleText.isStruck(part.element()))
        || !Collections.disjoint(ClassNames.wordsAround(column, items), OLD_WORDS);
  }

  static boolean isDate(Column column) {
    return column.isText()
        && (column.example().tag().equals("time") || column.usually(Texts::hasDate));
  }

  private double asTitle(Column column) {
    if (!column.isText()
        || filled(column) < 0.6
        || !column.usually(text -> text.codePoints().anyMatch(Character::isLetter))
        || isDate(column)
        || isOfPerson(column)) {
      return 0;
    }
    if (!column.label.isEmpty() && !column.headed) {
      return TITLE_WORDS.contains(column.label.toLowerCase(Locale.ROOT)) ? 5 * variety(column) : 0;
    }
    List<Part> line = line(column);
    double marks =
        (line.stream().anyMatch(part -> part.tag().matches("h[1-6]|dt")) ? 2 : 0)
            + (Collections.disjoint(words(column), TITLE_WORDS) ? 0 : 1.5)
            + (line.stream().anyMatch(Part::isLink)
                    || column.slot.mostly(cell -> 2 * cell.linkText() > cell.text())
                ? 1
                : 0);
    double length = column.meanLength();
    if (marks == 0 && (length > DESCRIPTION || !ClassNames.of(column, items).isEmpty())) {
      return 0;
    }
    if (length > LONGEST_TITLE || (marks < 2 && variety(column) < 0.6)) {
      return 0;
    }
    // Texts that differ only in a number, as "12 reviews" and "7 reviews" do, seldom name an item.
    boolean counts =
        column.values.values().stream()
                .map(text -> text.replaceAll("[\\d.,]", ""))
                .distinct()
                .count()
            == 1;
    return variety(column) * (marks + Math.min(length, 30) / 20) * (counts ? 0.3 : 1);
  }

  private double asLink(Column column, @Nullable Column title) {
    if (column.reading != Reading.LINK
        || isOfPerson(column)
        || column.usually(href -> href.matches("(?s)(mailto|tel):.*"))) {
      return 0;
    }
    boolean ofTitle =
        title != null
            && title.values.keySet().stream()
                .limit(3)
                .anyMatch(item -> touches(column, title, item));
    return variety(column) * (ofTitle ? 3 : 1);
  }

  /** Whether one column's element is the other's, or holds it, in this item. */
  private boolean touches(Column one, Column other, int item) {
    Part first = one.slot.cells.get(item);
    Part second = other.slot.cells.get(item);
    return first != null
        && second != null
        && (items.lineUp(first, item).contains(second)
            || items.lineUp(second, item).contains(first));
  }

  /** Whether it stands in a small part of the item that is about who wrote it. */
  private boolean isOfPerson(Column column) {
    List<Part> line = line(column);
    int itemText = line.get(line.size() - 1).text();
    return line.stream()
        .takeWhile(part -> 2 * part.text() < itemText)
        .anyMatch(part -> !Collections.disjoint(ClassNames.wordsOf(part), PERSON_WORDS));
  }

  private Set<String> words(Column column) {
    return ClassNames.wordsAround(column, items);
  }

  private List<Part> line(Column column) {
    return items.lineUp(column.example(), column.values.firstKey());
  }

  private double filled(Column column) {
    return (double) column.values.size() / items.size();
  }

  private double variety(Column column) {
    return (double) column.distinct() / items.size();
  }
}

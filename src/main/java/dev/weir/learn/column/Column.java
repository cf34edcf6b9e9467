package dev.weir.learn.column;

import dev.weir.learn.guess.Texts;
import dev.weir.learn.outline.Part;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A value that the items of a list have in the same place. It may become a field. */
final class Column {
  /** What the column takes from its elements. */
  enum Reading {
    TEXT,
    /** The text without that of the children. */
    OWN_TEXT,
    /** The text that follows the element, which is its label. */
    TEXT_AFTER,
    /** The texts of all the elements of a slot that repeats. */
    LIST,
    LINK,
    IMAGE,
    RATING
  }

  final TemplateSlot slot;
  final Reading reading;

  /** The attribute that holds the value, or empty. */
  final String attribute;

  /** By the index of the item, before any conversion. None is empty. */
  final NavigableMap<Integer, String> values;

  /** The header or the label that the page gives it, or empty. */
  String label = "";

  /** Whether it is a whole column of a table that has a header. */
  boolean headed;

  /**
   * What it is for the item, such as {@code title} or {@code price}; empty if that is not known.
   */
  String role = "";

  /** If it was joined from columns that different items have, those; or else none. */
  List<Column> halves = List.of();

  Column(
      TemplateSlot slot, Reading reading, String attribute, NavigableMap<Integer, String> values) {
    this.slot = slot;
    this.reading = reading;
    this.attribute = attribute;
    this.values = values;
    values.values().removeIf(String::isEmpty);
  }

  static Column ofAttribute(TemplateSlot slot, Reading reading, String name) {
    return new Column(slot, reading, name, slot.texts(element -> element.attr(name).strip()));
  }

  /** One column of this and another, which no item has both of. */
  Column plus(Column other) {
    TemplateSlot places = new TemplateSlot();
    NavigableMap<Integer, String> all = new TreeMap<>();
    for (Column half : List.of(this, other)) {
      half.values.keySet().forEach(item -> places.cells.put(item, half.slot.cells.get(item)));
      all.putAll(half.values);
    }
    Column both = new Column(places, reading, attribute, all);
    both.label = label;
    both.halves =
        Stream.concat(halves.isEmpty() ? Stream.of(this) : halves.stream(), Stream.of(other))
            .toList();
    return both;
  }

  boolean isText() {
    return reading == Reading.TEXT || reading == Reading.OWN_TEXT || reading == Reading.TEXT_AFTER;
  }

  boolean usually(Predicate<String> test) {
    return Texts.usually(values.values(), test);
  }

  int distinct() {
    return new HashSet<>(values.values()).size();
  }

  double meanLength() {
    return values.values().stream().mapToInt(String::length).average().orElse(0);
  }

  /** The element of a usual item: the first one that has a value. */
  Part example() {
    return Objects.requireNonNull(slot.cells.get(values.firstKey()));
  }
}

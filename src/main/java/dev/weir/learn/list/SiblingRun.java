package dev.weir.learn.list;

import dev.weir.learn.outline.Part;
import dev.weir.learn.outline.Records;
import dev.weir.learn.outline.Shape;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** Like elements that may be the items of a list, with their measures. */
final class SiblingRun {
  private static final Set<String> PROSE =
      Set.of("p", "pre", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6", "figure");

  private static final int GLOSSARY_TERMS = 20;
  private static final int DEFINITION = 80;

  final List<Part> items;

  /** How many siblings after each item belong to its record. */
  final int followers;

  /** How like the usual item the items are on average, up to 1. */
  final double likeness;

  /** How many elements the items are children of. */
  final int parents;

  private final boolean headed;

  SiblingRun(List<Part> parts) {
    boolean areRows = parts.get(0).tag().equals("tr");
    List<Part> alike = areRows ? DataRows.among(parts) : parts;
    followers = Records.followerTags(alike).size();
    items = followers == 0 ? withFellows(alike) : alike;
    headed = areRows && (DataRows.isPlainHeader(parts) || DataRows.standsUnderHeader(items.get(0)));
    Shape usual = Shape.usual(items.stream().map(Part::shape).toList());
    likeness = items.stream().mapToDouble(item -> item.shape().likeness(usual)).average().orElse(0);
    parents = (int) items.stream().map(Part::parent).distinct().count();
  }

  /** A row or a list item is one of its list whatever it holds, unless its outside is unlike. */
  private static List<Part> withFellows(List<Part> alike) {
    Part first = alike.get(0);
    boolean areRows = first.tag().equals("tr") && first.children().size() > 1;
    if (!areRows && !first.tag().equals("li")) {
      return alike;
    }
    Set<Part> known = new HashSet<>(alike);
    List<Part> all =
        alike.stream()
            .map(part -> Objects.requireNonNull(part.parent()))
            .distinct()
            .flatMap(parent -> parent.children().stream())
            .filter(other -> known.contains(other) || isFellow(other, first))
            .toList();
    List<Part> items = areRows ? DataRows.among(all) : all;
    return 2 * alike.size() > items.size() ? items : alike;
  }

  private static boolean isFellow(Part other, Part item) {
    return other.tag().equals(item.tag())
        && other.text() > 0
        && !other.isHidden()
        && (item.tag().equals("tr")
            ? other.children().size() == item.children().size()
            : other.classes().equals(item.classes()));
  }

  int size() {
    return items.size();
  }

  String tag() {
    return items.get(0).tag();
  }

  /** An item and the siblings that belong to it. */
  List<Part> recordOf(Part item) {
    return IntStream.rangeClosed(0, followers)
        .mapToObj(item::sibling)
        .filter(Objects::nonNull)
        .toList();
  }

  double share(Predicate<Part> test) {
    return (double) items.stream().filter(test).count() / size();
  }

  /** A measure of one item, with the siblings that belong to it. */
  int measure(Part item, ToIntFunction<Part> measure) {
    return followers == 0
        ? measure.applyAsInt(item)
        : recordOf(item).stream().mapToInt(measure).sum();
  }

  double total(ToIntFunction<Part> measure) {
    return items.stream().mapToDouble(item -> measure(item, measure)).sum();
  }

  int median(ToIntFunction<Part> measure) {
    return items.stream().mapToInt(item -> measure(item, measure)).sorted().toArray()[size() / 2];
  }

  /** Whether the items are the paragraphs or sections of a text. */
  boolean isProse() {
    boolean linked = share(item -> 3 * item.linkText() > item.text()) > 0.5;
    return !linked && (PROSE.contains(tag()) || median(Part::values) < 2);
  }

  /** Whether each item is a label and its value, and so all of them describe one thing. */
  boolean isProperties() {
    boolean pairs =
        tag().equals("tr") ? median(row -> row.children().size()) == 2 : tag().equals("dt");
    long labelled =
        items.stream()
            .map(
                item ->
                    tag().equals("tr") && !item.children().isEmpty()
                        ? item.children().get(0)
                        : item)
            .filter(label -> label.links() == 0)
            .count();
    return pairs && 2 * labelled > size() && !hasHeaderRow() && !isGlossary();
  }

  /** A thing has seldom so many properties, nor so long ones. */
  boolean isGlossary() {
    return tag().equals("dt") && size() >= GLOSSARY_TERMS && median(Part::text) > DEFINITION;
  }

  /** Whether the items are the cells of table rows, and not cards that a table lays out. */
  boolean isCells() {
    return (tag().equals("td")
            || tag().equals("th")
            || items.get(0).element().attr("role").endsWith("cell"))
        && (likeness < 0.9 || median(Part::values) < 3);
  }

  /** Whether the items are the rows of a table that names its columns. */
  boolean hasHeaderRow() {
    return headed;
  }
}

package dev.weir.learn.example;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.learn.outline.Spread;
import dev.weir.learn.page.Scope;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Learns a list from examples of its items. It tries each list around the first example's values:
 * finds the item of every example, and learns the fields within those items.
 */
final class ItemLearner {
  private static final int MOST_LISTS = 10;
  private static final int MOST_OTHERS = 24;

  /** What a list costs more for each field that lies outside its items. */
  private static final double OUTSIDE = 3;

  /** Items whose selector costs more are parts of the layout, if each page has only one example. */
  private static final double UNNAMED = 4;

  /**
   * A learned list.
   *
   * @param items those on the first example's page
   * @param own the item of that example
   */
  record Listed(Learning learning, List<Scope> items, Scope own) {}

  private final String path;
  private final List<Example> rows;
  private final Enclosure list;
  private final Map<Scope, List<Scope>> itemsByPage = new LinkedHashMap<>();
  private final Set<Scope> taken = new HashSet<>();
  private final List<Example> placed = new ArrayList<>();
  private int outside;

  /** How many of the first example's values its item must hold. */
  private final int least;

  private ItemLearner(String path, List<Example> rows, Enclosure list, int least) {
    this.least = least;
    this.path = path;
    this.rows = rows;
    this.list = list;
  }

  /**
   * @param rows each is one item, in the scope that holds its list
   * @param count the key {@code each} or {@code all}
   */
  static Learning learn(String path, List<Example> rows, String count) {
    return best(path, rows, count, false)
        .map(Listed::learning)
        .orElseGet(() -> unlisted(path, rows));
  }

  /** A list with {@code each}, if one of its items holds all the values of the first example. */
  static Optional<Listed> guess(List<Example> rows) {
    return best("", rows, "each", true);
  }

  private static Optional<Listed> best(
      String path, List<Example> rows, String count, boolean whole) {
    Example first = rows.get(0);
    List<Enclosure> lists = new ArrayList<>();
    Set<Object> seen = new HashSet<>();
    // The value that stands in the fewest places tells best where the item is.
    List<List<Find>> finds =
        values(first.wanted()).stream()
            .map(value -> Find.all(first.with(value)))
            .filter(some -> !some.isEmpty())
            .sorted(Comparator.comparingInt(List::size))
            .toList();
    for (List<Find> some : finds.subList(0, Math.min(whole ? 1 : 3, finds.size()))) {
      for (int i = 0; i < some.size() && i < 6 && lists.size() < MOST_LISTS; i++) {
        lists.addAll(Enclosure.around(some.get(i).spot(), first.scope(), seen));
      }
    }
    return lists.stream()
        .filter(list -> !whole || rows.size() == 1 || list.selector().cost() < UNNAMED)
        .map(list -> new ItemLearner(path, rows, list, whole ? finds.size() : 1).learn(count))
        .filter(Objects::nonNull)
        .min(
            Comparator.comparingInt((Listed one) -> -one.learning().spots().size())
                .thenComparingDouble(one -> one.learning().cost()));
  }

  private static Learning unlisted(String path, List<Example> rows) {
    for (Example row : rows) {
      Learning alone = ValueLearner.learn(path, List.of(row), List.of());
      if (alone.query() == null) {
        return alone;
      }
    }
    return Learning.failed(
        List.of(
            "%s is left out: no list of like items has %s"
                .formatted(
                    path.isEmpty() ? "the list" : path,
                    rows.stream()
                        .limit(3)
                        .map(row -> row.wanted() + " in " + row.origin())
                        .collect(Collectors.joining(" and ")))));
  }

  /** The plain values within a value. */
  private static List<Wanted> values(Wanted wanted) {
    return wanted.value().isContainerNode()
        ? wanted
            .value()
            .valueStream()
            .flatMap(part -> values(new Wanted(part, wanted.typed())).stream())
            .limit(12)
            .toList()
        : wanted.members();
  }

  private @Nullable Listed learn(String count) {
    for (Example row : rows) {
      Scope item = itemOf(row);
      if (item == null) {
        return null;
      }
      taken.add(item);
      placed.add(row.in(item));
    }
    List<Scope> others =
        Spread.of(pageItems().filter(item -> !taken.contains(item)).toList(), MOST_OTHERS);
    boolean objects = rows.stream().allMatch(row -> row.wanted().value().isObject());
    Learning inner =
        objects
            ? ValueLearner.object(path, placed, (name, examples) -> field(name, examples, others))
            : ValueLearner.learn(path, placed, others);
    ObjectNode query = inner.query() == null ? null : joined(inner.query(), count);
    if (query == null) {
      return null;
    }
    double cost = inner.cost() + list.selector().cost() / 2 - list.prominence() + OUTSIDE * outside;
    return new Listed(
        inner.with(query, cost),
        Objects.requireNonNull(itemsByPage.get(rows.get(0).scope())),
        placed.get(0).scope());
  }

  /** The item that has most of an example's values, among those that no other example has taken. */
  private @Nullable Scope itemOf(Example row) {
    List<Scope> items =
        itemsByPage.computeIfAbsent(
            row.scope(),
            page -> page.matches(list.selector().query()).stream().map(page::at).toList());
    List<Readings> values =
        values(row.wanted()).stream().map(value -> new Readings(row.with(value))).toList();
    Scope best = null;
    double most = 0;
    for (int i = 0; i < items.size() && most < values.size(); i++) {
      Scope item = items.get(i);
      double held =
          taken.contains(item)
              ? 0
              : values.stream().mapToDouble(value -> value.presence(item)).sum();
      if (held > most) {
        best = item;
        most = held;
      }
    }
    return placed.isEmpty() && most < 0.9 * least - 0.01 ? null : best;
  }

  /** A field may also be the same for a whole page, as the name of its category is. */
  private Learning field(String name, List<Example> examples, List<Scope> others) {
    Learning within = ValueLearner.learn(name, examples, others);
    if (within.query() != null) {
      return within;
    }
    List<Example> onPage =
        examples.stream().map(one -> one.in(one.scope().page().whole())).toList();
    if (onPage.stream().anyMatch(Mismatch::isAbsent)) {
      return Learning.failed(Mismatch.explain(name, onPage));
    }
    Example elsewhere = examples.stream().filter(Mismatch::isAbsent).findFirst().orElse(null);
    if (elsewhere == null) {
      return within;
    }
    Learning around = FieldLearner.learnXPath(name, onPage);
    JsonNode query = around.query();
    if (query != null
        && examples.stream().allMatch(one -> one.isGivenBy(query))
        && around.spots().stream()
            .noneMatch(spot -> pageItems().anyMatch(item -> spot.isIn(item.element())))) {
      outside++;
      return around;
    }
    return Learning.failed(
        List.of(
            "%s is left out: the values of %s contradict each other, since %s stands in another item than the rest"
                .formatted(name, elsewhere.origin(), elsewhere.wanted())));
  }

  private Stream<Scope> pageItems() {
    return itemsByPage.values().stream().flatMap(List::stream);
  }

  /** The items' selector and the query within an item as one query, or null if they cannot be. */
  private @Nullable ObjectNode joined(JsonNode inner, String count) {
    ObjectNode query = list.selector().query().deepCopy();
    if (!(inner instanceof ObjectNode keys) || keys.has("all") || keys.has("xpath")) {
      return null;
    }
    ObjectNode rest = keys.deepCopy();
    if (rest.has("css") && query.has("css") && !query.get("css").asText().contains(",")) {
      query.put("css", query.get("css").asText() + " " + rest.remove("css").asText());
    } else if (rest.has("jsonpath") && query.has("jsonpath")) {
      query.put(
          "jsonpath",
          query.get("jsonpath").asText() + rest.remove("jsonpath").asText().substring(1));
    }
    return rest.has("css") ? null : query.put(count, true).setAll(rest);
  }
}

package dev.weir.learn.column;

import dev.weir.learn.outline.Part;
import dev.weir.learn.selector.Names;
import dev.weir.limit.Deadline;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jsoup.nodes.Element;

/**
 * Aligns the children of one slot's elements into slots of their own.
 *
 * <p>The children are first sorted into <em>kinds</em> by their tag and their usual classes. Where
 * an item has several of one kind, they are told apart by their labels, or else by their order.
 */
final class Alignment {
  /** Further children of an element are left out, which bounds the slots. */
  private static final int MOST_CHILDREN = 100;

  /** A class or a label that fewer items than this share have is a part of their content. */
  private static final double COMMON = 0.2;

  /** Like children, by the index of their item. */
  private record Kind(Set<String> classes, NavigableMap<Integer, List<Part>> members) {
    Part first() {
      return members.firstEntry().getValue().get(0);
    }
  }

  private Alignment() {}

  /** In the order in which they usually stand. */
  static List<TemplateSlot> childrenOf(TemplateSlot parent) {
    List<TemplateSlot> slots = new ArrayList<>();
    for (Kind kind : merged(kinds(parent))) {
      slots.addAll(slotsOf(kind));
    }
    Map<TemplateSlot, Double> places = new HashMap<>();
    for (TemplateSlot slot : slots) {
      places.put(slot, slot.cells.values().stream().mapToInt(Part::position).average().orElse(0));
    }
    slots.sort(Comparator.comparing(places::get));
    return slots;
  }

  private static List<Part> shown(Part parent) {
    return parent.children().stream()
        .filter(child -> !child.isHidden())
        .limit(MOST_CHILDREN)
        .toList();
  }

  private static List<Kind> kinds(TemplateSlot parent) {
    Map<String, Integer> uses = new HashMap<>();
    for (Part cell : parent.cells.values()) {
      shown(cell).stream()
          .flatMap(child -> child.classes().stream())
          .distinct()
          .forEach(name -> uses.merge(name, 1, Integer::sum));
    }
    Set<String> usual = new HashSet<>();
    uses.forEach(
        (name, count) -> {
          if (count == parent.cells.size()
              || (isCommon(count, parent.cells.size()) && Names.kind(name) != Names.Kind.STATE)) {
            usual.add(name);
          }
        });
    Map<String, Kind> kinds = new LinkedHashMap<>();
    parent.cells.forEach(
        (item, cell) -> {
          for (Part child : shown(cell)) {
            Deadline.current().tick();
            Set<String> classes = new TreeSet<>(child.classes());
            if (!Collections.disjoint(classes, usual)) {
              classes.retainAll(usual);
            }
            // The cells of a row keep their columns, whatever their classes say about the value.
            String key =
                cell.tag().equals("tr")
                    ? child.position() + " of " + cell.children().size()
                    : child.tag() + classes + nameOf(child.element());
            kinds
                .computeIfAbsent(key, absent -> new Kind(classes, new TreeMap<>()))
                .members()
                .computeIfAbsent(item, absent -> new ArrayList<>())
                .add(child);
          }
        });
    return kinds.values().stream()
        .sorted(Comparator.comparingInt(kind -> -kind.members().size()))
        .limit(MOST_CHILDREN)
        .toList();
  }

  private static String nameOf(Element element) {
    return element.attr("itemprop") + element.attr("data-testid").replaceAll("\\d", "");
  }

  private static boolean isCommon(int count, int of) {
    return count > 1 && count >= COMMON * of;
  }

  /** Joins kinds that never meet in an item and differ only by a state, as "up" and "down" do. */
  private static List<Kind> merged(List<Kind> kinds) {
    List<Kind> merged = new ArrayList<>();
    for (Kind kind : kinds) {
      merged.stream()
          .filter(earlier -> areVariants(earlier, kind))
          .findFirst()
          .ifPresentOrElse(
              earlier -> earlier.members().putAll(kind.members()), () -> merged.add(kind));
    }
    return merged;
  }

  private static boolean areVariants(Kind one, Kind other) {
    Deadline.current().tick();
    Part first = one.first();
    Part second = other.first();
    boolean samePlace = first.position() == second.position();
    boolean shareName = !Collections.disjoint(one.classes(), other.classes());
    boolean alike =
        first.tag().equals("td")
            ? samePlace && shareName
            : shareName || (samePlace && first.children().size() == second.children().size());
    return alike
        && first.tag().equals(second.tag())
        && Collections.disjoint(one.members().keySet(), other.members().keySet());
  }

  private static List<TemplateSlot> slotsOf(Kind kind) {
    Map<Part, String> labels = commonLabels(kind);
    IntSummaryStatistics counts =
        kind.members().values().stream().mapToInt(List::size).summaryStatistics();
    boolean varies = counts.getMin() != counts.getMax();
    if (labels.size() <= kind.members().size()
        && new HashSet<>(labels.values()).size() <= 1
        && counts.getMax() > 1
        && repeats(kind, varies)) {
      TemplateSlot slot = new TemplateSlot();
      slot.label = labels.values().stream().findAny().orElse("");
      slot.repeats.putAll(kind.members());
      kind.members().forEach((item, parts) -> slot.cells.put(item, parts.get(0)));
      return List.of(slot);
    }
    Map<String, TemplateSlot> slots = new LinkedHashMap<>();
    kind.members()
        .forEach(
            (item, parts) -> {
              Map<String, Integer> seen = new HashMap<>();
              for (Part part : parts) {
                String label = labels.getOrDefault(part, "");
                String mark = label.isEmpty() && varies ? opening(part) : label;
                TemplateSlot slot =
                    slots.computeIfAbsent(
                        seen.merge(mark, 1, Integer::sum) + " " + mark,
                        absent -> new TemplateSlot());
                slot.label = label;
                slot.cells.put(item, part);
              }
            });
    return slots.values().stream()
        .sorted(Comparator.comparingInt(slot -> -slot.cells.size()))
        .limit(MOST_CHILDREN)
        .toList();
  }

  /** A title may have a colon too, so a label must recur, and be how most of its kind start. */
  private static Map<Part, String> commonLabels(Kind kind) {
    Map<Part, String> labels = new HashMap<>();
    Map<String, Integer> uses = new HashMap<>();
    for (List<Part> parts : kind.members().values()) {
      for (Part part : parts) {
        String label = CellLabels.of(part);
        labels.put(part, label);
        uses.merge(label, 1, Integer::sum);
      }
    }
    int all = labels.size();
    int items = kind.members().size();
    labels
        .values()
        .removeIf(label -> label.isEmpty() || !isCommon(uses.getOrDefault(label, 0), items));
    return labels.size() == all || (all > items && labels.size() > items / 2) ? labels : Map.of();
  }

  /** Whether the kind is a list of single values within each item, such as its tags. */
  private static boolean repeats(Kind kind, boolean varies) {
    List<Part> all = kind.members().values().stream().flatMap(List::stream).toList();
    Part first = kind.first();
    boolean named =
        kind.classes().stream().anyMatch(name -> Names.kind(name) == Names.Kind.MEANING);
    boolean listed = first.isLink() || first.tag().equals("li") || first.tag().equals("img");
    // Two or three in every item are more likely different things, such as a year and a town.
    boolean many = all.size() > 4 * kind.members().size();
    return all.stream().allMatch(part -> part.values() <= 1)
        && (varies ? listed || named : listed && many);
  }

  /** How an element starts, which tells unnamed wrappers apart where some are missing. */
  private static String opening(Part part) {
    return part.children().isEmpty()
        ? ""
        : part.children().get(0).tag() + part.children().get(0).classes().stream().findFirst();
  }
}

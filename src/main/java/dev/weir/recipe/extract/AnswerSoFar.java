package dev.weir.recipe.extract;

import dev.weir.document.Match;
import dev.weir.event.Fault;
import dev.weir.recipe.query.NodeOutput;
import dev.weir.recipe.query.QueryNode;
import dev.weir.recipe.value.Draft;
import dev.weir.recipe.value.Drafts;
import dev.weir.recipe.value.Link;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a query finds on a page that may still change. Two are equal if the query finds the same.
 *
 * @param values what each part of the query has taken, by the part's path
 * @param listed the paths of the parts that take a value for each item of a list
 * @param lacksField a part has no value, other than a pager or a field with {@code required: false}
 */
public record AnswerSoFar(
    Extent extent, Map<String, List<Draft>> values, Set<String> listed, boolean lacksField) {

  /** How much of the answer is there. */
  public enum Extent {
    /** No value, or not all that are required. */
    NONE,
    SOME,
    /** Every part of the query has found a value. */
    ALL
  }

  /**
   * A page that the query fails on, or that {@code blockedIf} matches, may yet turn into the real
   * one.
   */
  static AnswerSoFar of(Fault fault) {
    return new AnswerSoFar(
        Extent.SOME,
        Map.of("", List.of(new Draft.Broken(fault.reason(), fault.getMessage()))),
        Set.of(),
        true);
  }

  /** How many values it has. */
  public int size() {
    return values.values().stream().mapToInt(List::size).sum();
  }

  /** Whether some part has several values that differ, which those of a skeleton do not. */
  public boolean hasVariedList() {
    return values.values().stream()
        .anyMatch(taken -> taken.stream().distinct().skip(1).findAny().isPresent());
  }

  /** Whether a field is missing, or holds only what pages show in place of a value. */
  public boolean hasGap() {
    return extent == Extent.NONE
        || lacksField
        || placeholder() != null
        || values.values().stream()
            .anyMatch(
                taken ->
                    texts(taken).findAny().isPresent()
                        && texts(taken).allMatch(LoadingTexts::isBlank));
  }

  /** A value that says that the real one is still loading; null if there is none. */
  public @Nullable String placeholder() {
    return values.values().stream()
        .flatMap(taken -> LoadingTexts.loading(texts(taken).toList()).stream())
        .findFirst()
        .orElse(null);
  }

  /** Whether it has a value for a part for which the other has none. */
  public boolean fillsGapOf(AnswerSoFar other) {
    return values.keySet().stream()
        .anyMatch(path -> hasValue(values, path) && !hasValue(other.values, path));
  }

  /** Its values that are texts. */
  public Stream<String> texts() {
    return values.values().stream().flatMap(AnswerSoFar::texts);
  }

  private static Stream<String> texts(List<Draft> taken) {
    return taken.stream()
        .map(value -> value instanceof Draft.Known known ? known.value().textValue() : null)
        .filter(text -> text != null && !text.isEmpty());
  }

  /** Pages show 0 where a number has yet to load, and {@code count()} gives it for nothing. */
  private static boolean hasValue(Map<String, List<Draft>> values, String path) {
    return values.getOrDefault(path, List.of()).stream()
        .anyMatch(value -> value instanceof Draft.Known known && Drafts.isTruthy(known.value()));
  }

  public boolean hasList() {
    return values.values().stream().anyMatch(taken -> taken.size() > 1);
  }

  /**
   * Whether an earlier list has lost items, as when a page keeps only those in view. Most of its
   * fields must have lost values, since one of them may be a time that goes on.
   */
  public boolean lacksItemsOf(AnswerSoFar earlier) {
    int votes = 0;
    for (String path : earlier.listed) {
      Set<Draft> lost = new HashSet<>(earlier.values.getOrDefault(path, List.of()));
      int had = lost.size();
      values.getOrDefault(path, List.of()).forEach(lost::remove);
      // A field with one value for all items says nothing, and a placeholder may go.
      boolean tells = had > 1 || earlier.values.getOrDefault(path, List.of()).size() == 1;
      votes += !tells ? 0 : lost.size() > 1 || 2 * lost.size() >= had ? 1 : -1;
    }
    return votes > 0;
  }

  /** Watches a query run. */
  static final class Recorder implements QueryObserver {
    private final Map<String, List<Draft>> values = new HashMap<>();
    private final Map<String, Boolean> matched = new HashMap<>();

    @Override
    public void selected(QueryNode node, Match from, boolean found) {
      matched.merge(node.path(), found, Boolean::logicalOr);
    }

    @Override
    public void took(QueryNode node, Match match, Draft value) {
      values.computeIfAbsent(node.path(), path -> new ArrayList<>()).add(value);
    }

    @Override
    public void linked(QueryNode node, Link link) {
      values
          .computeIfAbsent(node.path(), path -> new ArrayList<>())
          .add(Drafts.text(link.url().toString()));
    }

    AnswerSoFar at(QueryNode root) {
      List<QueryNode> lacking = lacking(root, true).toList();
      boolean any =
          root.alternatives().stream().anyMatch(this::hasFound)
              && values.keySet().stream().anyMatch(path -> hasValue(values, path));
      Extent extent =
          !any
                  || lacking.stream()
                      .flatMap(node -> node.alternatives().stream())
                      .anyMatch(QueryNode::isRequired)
              ? Extent.NONE
              : lacking.isEmpty() ? Extent.ALL : Extent.SOME;
      return new AnswerSoFar(
          extent,
          values,
          listed(root, false).collect(Collectors.toSet()),
          lacking(root, false).anyMatch(node -> node.required() != QueryNode.Required.NO));
    }

    private static Stream<String> listed(QueryNode node, boolean inList) {
      boolean many = inList || node.count() != QueryNode.Count.FIRST;
      return Stream.concat(
          many ? Stream.of(node.path()) : Stream.empty(),
          Stream.concat(node.choices().stream(), node.children().stream())
              .flatMap(part -> listed(part, many)));
    }

    /** The parts that have found nothing, in any item. */
    private Stream<QueryNode> lacking(QueryNode node, boolean withPager) {
      List<QueryNode> found = node.alternatives().stream().filter(this::hasFound).toList();
      if (found.isEmpty()) {
        return Stream.of(node);
      }
      QueryNode chosen = found.get(0);
      QueryNode pager = chosen.next() == null || !withPager ? null : chosen.next().selector();
      return Stream.concat(chosen.children().stream(), Stream.ofNullable(pager))
          .flatMap(part -> lacking(part, withPager));
    }

    private boolean hasFound(QueryNode node) {
      return node.output() instanceof NodeOutput.Fields
          ? matched.getOrDefault(node.path(), false)
          : hasValue(values, node.path());
    }
  }
}

package dev.weir.learn.column;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.document.Match;
import dev.weir.document.reading.Images;
import dev.weir.event.Json;
import dev.weir.learn.column.Column.Reading;
import dev.weir.learn.guess.Texts;
import dev.weir.learn.outline.Part;
import dev.weir.learn.outline.Spread;
import dev.weir.learn.selector.Candidate;
import dev.weir.learn.selector.CssPaths;
import dev.weir.learn.selector.CssSteps;
import dev.weir.learn.selector.CssSteps.Step;
import dev.weir.learn.selector.Literals;
import dev.weir.learn.selector.Names;
import dev.weir.recipe.value.MatchText;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** Finds the selector that gives each item its own cell of a column, and nothing if it has none. */
final class CellSelector {
  private static final int EXAMPLES = 3;
  private static final int MOST_TRIED = 150;
  private static final int MOST_STEPS = 4;
  private static final double LABEL = 1.5;

  /** These hold on all items of one page more often than they say what a cell is. */
  private static final Pattern INCIDENTAL =
      Pattern.compile("\\[href\\*=|\\[rel='?no|\\[id\\^=|:first-|:last-");

  private final Column column;
  private final Items items;
  private final Map<ObjectNode, Double> costs = new LinkedHashMap<>();

  /** The item on which the last selector failed is likely to refute the next one too. */
  private int hardest;

  private CellSelector(Column column, Items items) {
    this.column = column;
    this.items = items;
  }

  /** The selector's keys, or null if none is right on all items. */
  static @Nullable ObjectNode of(Column column, String name, Items items) {
    List<String> words = Names.words(name);
    CellSelector search = new CellSelector(column, items);
    Spread.of(List.copyOf(column.values.keySet()), EXAMPLES).forEach(search::propose);
    return search.costs.entrySet().stream()
        .map(entry -> new Candidate(entry.getKey(), entry.getValue()))
        // Of an element's classes, the one that has the field's name is the least likely to go.
        .map(
            one ->
                one.plus(
                    Collections.disjoint(Names.words(one.query().path("css").asText()), words)
                        ? 0.06
                        : 0))
        .sorted(Candidate.CHEAPEST_FIRST)
        .limit(MOST_TRIED)
        .map(Candidate::query)
        .filter(search::isRight)
        .findFirst()
        .map(ObjectNode::deepCopy)
        .orElse(null);
  }

  private void propose(int item) {
    Part cell = Objects.requireNonNull(column.slot.cells.get(item));
    List<Part> line = items.lineUp(cell, item);
    Part root = line.get(line.size() - 1);
    int distance = root.position() - items.parts().get(item).position();
    if (distance < 0) {
      return; // The cell spans down from an earlier row, which proposes the selectors.
    }
    String start =
        distance == 0
            ? "."
            : "following-sibling::*[%d][self::%s]"
                .formatted(distance, CssSteps.tag(root.element()).xpath());
    if (column.reading == Reading.TEXT_AFTER) {
      add(
          "xpath",
          "%s//%s[normalize-space()=%s]/following-sibling::node()[1][self::text()]"
              .formatted(
                  start,
                  CssSteps.tag(cell.element()).xpath(),
                  Literals.xpath(Texts.of(cell.element()))),
          LABEL);
      return;
    }
    if (distance == 0) {
      CssPaths.to(cell.element(), root.element()).forEach(this::addPath);
      addByTags(line);
      addByLabel(line);
      addByColumn(line);
    } else {
      String near = "following-sibling::%s[1]".formatted(CssSteps.tag(root.element()).xpath());
      addXPaths(distance == 1 ? near : start, line, 0);
    }
    addXPaths(start, line, distance == 0 ? 4 : 0.1);
  }

  private void addPath(Candidate candidate) {
    long doubts = INCIDENTAL.matcher(candidate.query().path("css").asText()).results().count();
    costs.merge(candidate.query(), candidate.cost() + doubts, Math::min);
  }

  /** Within an item, {@code img} and {@code h3 a} say all that is needed. */
  private void addByTags(List<Part> line) {
    String tag = line.get(0).tag();
    if (line.size() > 1 && tag.equals("img")) {
      add("css", tag, 1.25);
    } else if (line.size() > 1 && tag.equals("a")) {
      add("css", tag, line.get(line.size() - 1).links() == 1 ? 1.35 : 2.5);
      for (Part outer : line.subList(1, line.size() - 1)) {
        Step step = CssSteps.of(outer.element()).get(0);
        if (outer.tag().matches("h[1-6]")) {
          add("css", outer.tag() + " a", 1.3);
        } else if (outer.links() == 1) {
          add("css", step.css() + " a", step.cost() + 0.25);
        } else if (outer.equals(line.get(1))) {
          add("css", step.css() + " > a", step.cost() + 0.5);
        }
      }
    }
  }

  /** As in {@code dt:contains(Author) + dd} and {@code li:contains(Author) a}. */
  private void addByLabel(List<Part> line) {
    if (column.headed || !column.label.matches("[\\p{L}\\p{N} .#/&-]+")) {
      return;
    }
    String test = ":contains(" + column.label + ")";
    String own = CssSteps.of(line.get(0).element()).get(0).css();
    for (int level = 0; level < Math.min(MOST_STEPS, line.size() - 1); level++) {
      Part part = line.get(level);
      String below = level == 0 ? "" : " " + own;
      String tag = CssSteps.tag(part.element()).css();
      Part before = part.sibling(-1);
      if (before != null && CellLabels.isLabel(before)) {
        add(
            "css",
            CssSteps.tag(before.element()).css() + test + " + " + tag + below,
            LABEL + 0.1 * level);
      }
      add(
          "css",
          CssSteps.of(part.element()).get(0).css() + test + below,
          LABEL + 0.1 + 0.1 * level);
    }
  }

  /** In a table, the column's position holds on every page, and the tags within a cell may not. */
  private void addByColumn(List<Part> line) {
    if (line.size() > 1 && line.get(line.size() - 1).tag().equals("tr")) {
      Element cell = line.get(line.size() - 2).element();
      String position = ":nth-child(" + (cell.elementSiblingIndex() + 1) + ")";
      String below = line.size() == 2 ? "" : " " + CssSteps.tag(line.get(0).element()).css();
      add("css", cell.normalName() + position + below, column.label.isEmpty() ? 2.8 : 1.85);
      add("css", "> " + position + below, 3);
      // Where cells on the left span several rows, only the positions from the right are fixed.
      int fromEnd = line.get(line.size() - 1).element().childrenSize() - cell.elementSiblingIndex();
      add("css", "> :nth-last-child(" + fromEnd + ")" + below, 3.2);
      add(
          "xpath",
          "(preceding-sibling::tr[*[%1$d]][1] | .)[*[%1$d]][last()]/*[last() - %2$d]%3$s"
              .formatted(fromEnd, fromEnd - 1, below.replace(" ", "//")),
          4);
    }
  }

  /** CSS cannot reach a later sibling of the item. The path of positions is the last resort. */
  private void addXPaths(String start, List<Part> line, double cost) {
    if (line.size() == 1) {
      add("xpath", start, cost + 1);
      return;
    }
    List<Step> steps = CssSteps.of(line.get(0).element()).stream().limit(MOST_STEPS).toList();
    for (Step step : steps) {
      add("xpath", start + "//" + step.xpath(), cost + step.cost());
      for (Part outer : line.subList(1, Math.min(MOST_STEPS, line.size() - 1))) {
        Step anchor = CssSteps.of(outer.element()).get(0);
        add(
            "xpath",
            start
                + "//"
                + anchor.xpath()
                + "/"
                + (outer.equals(line.get(1)) ? "" : "/")
                + step.xpath(),
            cost + 1 + step.cost());
      }
    }
    if (line.size() <= MOST_STEPS + 1) {
      StringBuilder path = new StringBuilder(start);
      for (int level = line.size() - 2; level >= 0; level--) {
        Part part = line.get(level);
        long earlier =
            IntStream.rangeClosed(1, part.position())
                .mapToObj(back -> part.sibling(-back))
                .filter(before -> before != null && before.tag().equals(part.tag()))
                .count();
        path.append('/')
            .append(CssSteps.tag(part.element()).xpath())
            .append(earlier == 0 ? "" : "[" + (earlier + 1) + "]");
      }
      add("xpath", path.toString(), cost + 5);
    }
  }

  private void add(String key, String selector, double cost) {
    String plain = selector.replaceFirst("^\\./(?!/)", "");
    costs.merge(Json.object().put(key, plain), cost, Math::min);
  }

  private boolean isRight(ObjectNode query) {
    for (int tried = 0, first = hardest; tried < items.size(); tried++) {
      hardest = (first + tried) % items.size();
      if (!isRightOn(hardest, query)) {
        return false;
      }
    }
    return true;
  }

  private boolean isRightOn(int item, ObjectNode query) {
    List<Match> found = items.scope(item).matches(query);
    String value = column.values.get(item);
    Element first = found.isEmpty() ? null : found.get(0).holder();
    if (column.reading == Reading.LIST) {
      return found.stream()
          .map(Match::holder)
          .toList()
          .equals(
              column.slot.repeats.getOrDefault(item, List.of()).stream()
                  .map(Part::element)
                  .toList());
    } else if (first == null) {
      return value == null;
    } else if (column.reading == Reading.TEXT_AFTER) {
      return MatchText.plain(found.get(0)).equals(value == null ? "" : value);
    }
    Part cell = column.slot.cells.get(item);
    if (cell != null && first.equals(cell.element())) {
      return true;
    }
    // Another element may do, such as the picture's link to the same page, but not by coincidence.
    String given =
        column.reading == Reading.IMAGE
            ? Images.address(first)
            : column.attribute.isEmpty() ? Texts.of(first) : first.attr(column.attribute).strip();
    return value == null
        ? given.isEmpty()
        : given.equals(value) && !column.headed && column.reading != Reading.OWN_TEXT;
  }
}

package dev.weir.select;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.document.Match;
import dev.weir.document.Matches;
import dev.weir.document.Nodes;
import dev.weir.document.TableGrid;
import dev.weir.event.Json;
import dev.weir.limit.Deadline;
import dev.weir.value.Drafts;
import dev.weir.value.Texts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jsoup.nodes.Element;
import org.jsoup.select.NodeFilter;
import org.jspecify.annotations.Nullable;

/**
 * The data rows of a table, each as an object with the headers as its keys. A row that does not fit
 * them is a problem.
 */
public record TableRows() implements Finder {
  /** Every row repeats its keys. */
  private static final int LONGEST_HEADER = 1000;

  @Override
  public Input input() {
    return Input.MARKUP;
  }

  /** The selector may match a wrapper around one table or several. */
  @Override
  public Matches find(Match from, PageContext context) {
    List<Match> rows = new ArrayList<>();
    if (Texts.node(from) instanceof Element root) {
      root.filter(
          (node, depth) -> {
            if (!node.nameIs("table")) {
              return NodeFilter.FilterResult.CONTINUE;
            }
            try {
              rows.addAll(rows(new TableGrid((Element) node), context));
            } catch (TableGrid.TooLarge e) {
              rows.add(new Match.Unreadable(String.valueOf(e.getMessage())));
            }
            return NodeFilter.FilterResult.SKIP_ENTIRELY;
          });
    }
    return Matches.of(rows.iterator());
  }

  private static List<Match> rows(TableGrid grid, PageContext context) {
    // A second row with input fields filters the table, and names nothing.
    List<TableGrid.Row> header =
        IntStream.range(0, grid.headerRows())
            .filter(i -> i == 0 || !hasInput(grid.rows().get(i)))
            .mapToObj(grid.rows()::get)
            .toList();
    List<TableGrid.Row> body =
        grid.rows().stream()
            .skip(grid.headerRows())
            .filter(row -> !row.group().equals("tfoot"))
            .toList();
    Map<Element, String> known = new HashMap<>();
    Function<@Nullable Element, String> text =
        cell ->
            cell == null
                ? ""
                : known.computeIfAbsent(cell, absent -> Nodes.text(absent, Deadline.current()));
    if (header.stream()
        .flatMap(row -> row.cells().stream())
        .anyMatch(cell -> text.apply(cell).length() > LONGEST_HEADER)) {
      return List.of(
          new Match.Unreadable("the table has a header longer than the limit of 1,000 characters"));
    }
    List<String> keys =
        keys(
            header,
            Math.min(
                grid.width(),
                header.isEmpty()
                    ? usualWidth(body, grid.width())
                    : header.stream().mapToInt(row -> row.cells().size()).max().orElse(0)),
            text);
    Set<List<String>> headings =
        header.stream()
            .map(row -> row.cells().stream().map(text).toList())
            .collect(Collectors.toSet());
    List<Match> rows = new ArrayList<>();
    for (TableGrid.Row row : body) {
      // Long tables repeat their header, and name their sections in a heading that spans the row.
      boolean isSection = keys.size() > 1 && row.reach() == 1 && row.cells().size() >= keys.size();
      if (row.isHeading()
          && (isSection || headings.contains(row.cells().stream().map(text).toList()))) {
        continue;
      }
      if (row.isHeading()
          && row.cells().stream().map(text).collect(Collectors.toSet()).equals(Set.copyOf(keys))) {
        rows.add(
            new Match.Unreadable(
                "the table repeats its header in another order, so the rows below that are left out"));
        break;
      }
      long filled =
          row.cells().stream()
              .limit(Math.max(row.reach(), keys.size()))
              .filter(Objects::nonNull)
              .count();
      if (filled != keys.size() || row.reach() > keys.size()) {
        rows.add(
            new Match.Unreadable(
                "row %d of the table is ragged: it has %d cells, and the table has %d columns"
                    .formatted(rows.size() + 1, filled, keys.size())));
        continue;
      }
      ObjectNode object = Json.object();
      for (int column = 0; column < keys.size(); column++) {
        object.put(keys.get(column), text.apply(row.cells().get(column)));
      }
      context.heap().addValue(Drafts.weight(object));
      rows.add(new Match.Value(object));
    }
    return rows;
  }

  private static boolean hasInput(TableGrid.Row row) {
    return row.cells().stream()
        .filter(Objects::nonNull)
        .distinct()
        .anyMatch(cell -> cell.selectFirst("select, input") != null);
  }

  /** The most common, and of those the largest. */
  private static int usualWidth(List<TableGrid.Row> rows, int most) {
    return rows.stream()
        .collect(
            Collectors.groupingBy(row -> Math.min(most, row.cells().size()), Collectors.counting()))
        .entrySet()
        .stream()
        .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
        .map(Map.Entry::getKey)
        .orElse(0);
  }

  /** A column with no header has its number, and a name that is taken gets one. */
  private static List<String> keys(
      List<TableGrid.Row> header, int width, Function<@Nullable Element, String> text) {
    Set<String> keys = new LinkedHashSet<>();
    for (int i = 0; i < width; i++) {
      int column = i;
      String stacked =
          header.stream()
              .filter(row -> column < row.cells().size())
              .map(row -> row.cells().get(column))
              .distinct()
              .map(text)
              .filter(part -> !part.isEmpty())
              .collect(Collectors.joining(" "));
      String name = stacked.isEmpty() ? Integer.toString(column + 1) : stacked;
      for (int copy = 1; !keys.add(copy == 1 ? name : name + " " + copy); copy++) {
        Deadline.current().tick();
      }
    }
    return List.copyOf(keys);
  }

  @Override
  public String toString() {
    return "(its rows)";
  }
}

package dev.weir.recipe.select;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.document.Match;
import dev.weir.document.Matches;
import dev.weir.document.reading.VisualReader;
import dev.weir.document.table.ColumnKeys;
import dev.weir.document.tree.TableGrid;
import dev.weir.event.Json;
import dev.weir.recipe.value.CellText;
import dev.weir.recipe.value.Drafts;
import dev.weir.recipe.value.MatchText;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/**
 * The data rows of a table, each as an object with the headers as its keys. A row that does not fit
 * them is a problem.
 */
public final class TableRows extends Finder {
  public TableRows() {
    super("(its rows)", Input.MARKUP, Reads.HTML_PAGE);
  }

  @Override
  MatchType type() {
    return MatchType.TABLE_ROW;
  }

  /** The selector may match a wrapper around one table or several. */
  @Override
  public Matches find(Match from, PageContext context) {
    if (!(MatchText.node(from) instanceof Element root)) {
      return Matches.none();
    }
    VisualReader.Viewer viewer = context.reading().viewer(root);
    List<Element> tables = tables(root, viewer::shownChildren);
    List<Match> rows = new ArrayList<>();
    // Where all are hidden, a script shows the table once it has dressed it up.
    for (Element table : tables.isEmpty() ? tables(root, Element::children) : tables) {
      try {
        rows.addAll(rows(new TableGrid(table, viewer::shownChildren), viewer, context));
      } catch (TableGrid.TooLarge e) {
        rows.add(new Match.Unreadable(String.valueOf(e.getMessage())));
      }
    }
    return Matches.of(rows.iterator());
  }

  /** The outermost tables at or below an element. */
  private static List<Element> tables(Element root, Function<Element, List<Element>> children) {
    List<Element> tables = new ArrayList<>();
    Deque<Element> waiting = new ArrayDeque<>(List.of(root));
    while (!waiting.isEmpty()) {
      Element next = waiting.pop();
      List<Element> inner = next.nameIs("table") ? List.of() : children.apply(next);
      for (int i = inner.size() - 1; i >= 0; i--) {
        waiting.push(inner.get(i));
      }
      if (next.nameIs("table")) {
        tables.add(next);
      }
    }
    return tables;
  }

  private static List<Match> rows(TableGrid grid, VisualReader.Viewer viewer, PageContext context) {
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
    Map<Element, TextNode> known = new HashMap<>();
    Function<@Nullable Element, TextNode> value =
        cell ->
            cell == null
                ? TextNode.valueOf("")
                : known.computeIfAbsent(cell, absent -> CellText.of(viewer.textOf(absent)));
    // A box that ticks all rows names no column.
    Function<@Nullable Element, String> text =
        value.andThen(cell -> cell.asText().equals("[ ]") ? "" : cell.asText());
    if (IntStream.range(0, grid.width()).anyMatch(column -> isTooLong(header, column, text))) {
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
    long keyLength = keys.stream().mapToLong(String::length).sum();
    List<Match> rows = new ArrayList<>();
    for (TableGrid.Row row : body) {
      // Long tables repeat their header, and name their sections in a cell that spans the row.
      boolean inHead = row.group().equals(TableGrid.LATER_HEAD);
      List<String> texts =
          inHead || row.isHeading() ? row.cells().stream().map(text).toList() : null;
      if (row.spans(keys.size()) || (texts != null && headings.contains(texts))) {
        continue;
      }
      if (texts != null && Set.copyOf(texts).equals(Set.copyOf(keys)) && !texts.equals(keys)) {
        rows.add(
            new Match.Unreadable(
                "the table repeats its header in another order, so the rows below that are left out"));
        break;
      } else if (inHead || keys.equals(texts)) {
        continue;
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
        object.set(keys.get(column), value.apply(row.cells().get(column)));
      }
      context.heap().addValue(Drafts.weight(object) + keyLength);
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

  private static List<String> keys(
      List<TableGrid.Row> header, int width, Function<@Nullable Element, String> text) {
    ColumnKeys keys = new ColumnKeys();
    return IntStream.range(0, width)
        .mapToObj(
            column -> keys.of(column, stack(header, column, text).collect(Collectors.joining(" "))))
        .toList();
  }

  private static boolean isTooLong(
      List<TableGrid.Row> header, int column, Function<@Nullable Element, String> text) {
    return stack(header, column, text).mapToLong(String::length).sum() > ColumnKeys.LONGEST_HEADER;
  }

  /** The texts above a column. */
  private static Stream<String> stack(
      List<TableGrid.Row> header, int column, Function<@Nullable Element, String> text) {
    return header.stream()
        .filter(row -> column < row.cells().size())
        .map(row -> row.cells().get(column))
        .distinct()
        .map(text)
        .filter(part -> !part.isEmpty());
  }
}

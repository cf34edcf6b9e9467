package dev.weir.learn.column;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.learn.column.Column.Reading;
import dev.weir.learn.guess.FieldNames;
import dev.weir.learn.guess.Texts;
import dev.weir.learn.outline.Outline;
import dev.weir.learn.outline.Part;
import dev.weir.learn.outline.Spread;
import dev.weir.learn.page.Scope;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** Writes the {@code fields} for the items of a list on an HTML page. */
public final class ItemFields {
  /** Of a longer list, so many items are aligned and checked. */
  private static final int MOST_ITEMS = 1000;

  /** Of large items, fewer are taken, so that they hold so many values in all. */
  private static final int MOST_VALUES = 20_000;

  private static final int MOST_FIELDS = 12;
  private static final int MOST_LINKS = 3;
  private static final int MOST_IMAGES = 2;

  /** The markup's words that say more than "date" or "description" does. */
  private static final Set<String> EXACT_WORDS =
      Set.of(
          "published",
          "updated",
          "created",
          "modified",
          "deadline",
          "summary",
          "excerpt",
          "abstract",
          "message",
          "comment",
          "quote",
          "address");

  private final Items items;
  private final List<Column> columns;
  private final Set<List<@Nullable JsonNode>> numbers = new HashSet<>();

  private ItemFields(Items items) {
    this.items = items;
    columns = ColumnChoice.useful(ColumnSearch.in(items), items);
    ColumnRoles.assign(columns, items);
  }

  /**
   * The fields by their names. Empty if the items have no value that a query can take.
   *
   * @param followers how many siblings after each item belong to its record
   */
  public static ObjectNode of(List<Part> parts, int followers, Outline outline, Scope page) {
    double values = parts.stream().mapToInt(Part::values).average().orElse(0);
    int most = (int) Math.max(2, Math.min(MOST_ITEMS, MOST_VALUES / Math.max(1, values)));
    return new ItemFields(new Items(page, outline, Spread.of(parts, most), followers)).fields();
  }

  private ObjectNode fields() {
    List<Column> byWorth = new ArrayList<>(columns);
    byWorth.sort(Comparator.comparingDouble(column -> -ColumnChoice.worth(column, items.size())));
    FieldNames names = new FieldNames();
    Map<Column, JsonNode> queries = new LinkedHashMap<>();
    int tries = 0;
    for (Column column : byWorth) {
      if (column.headed || (hasRoom(column, queries.keySet()) && tries++ < 3 * MOST_FIELDS)) {
        JsonNode query = ColumnQuery.of(column, String.join(" ", wishes(column)), items);
        if (query != null && !repeatsNumbers(column, query)) {
          queries.put(column, query);
        }
      }
    }
    List<Column> chosen = new ArrayList<>(columns.stream().filter(queries::containsKey).toList());
    Map<Column, String> named = new HashMap<>();
    chosen.stream()
        .sorted(Comparator.comparing(column -> !column.headed && column.role.isEmpty()))
        .forEach(column -> named.put(column, names.take(wishes(column))));
    if (chosen.stream().noneMatch(column -> column.headed)) {
      chosen.sort(
          Comparator.comparing(
              column -> column.role.equals("title") ? 0 : column.role.equals("link") ? 1 : 2));
    }
    ObjectNode fields = Json.object();
    chosen.forEach(column -> fields.set(named.get(column), queries.get(column)));
    return fields;
  }

  /** A page may write one price twice in different words, once for screen readers. */
  private boolean repeatsNumbers(Column column, JsonNode query) {
    return query.path("as").asText().equals("number")
        && column.label.isEmpty()
        && column.distinct() > 2
        && !numbers.add(items.scopes().stream().map(item -> item.value(query)).toList());
  }

  /** A further link is kept only beside a field with its words, such as the author's name. */
  private boolean isWantedLink(Column link, Set<Column> taken) {
    return !link.role.isEmpty()
        || link.usually(address -> address.startsWith("mailto:") || address.startsWith("tel:"))
        || (!link.label.isEmpty() && link.slot.mostly(cell -> cell.element().closest("td") != null))
        || taken.stream()
            .anyMatch(
                text ->
                    text.slot.equals(link.slot)
                        && text.role.isEmpty()
                        && !wishes(text).get(0).equals("text")
                        && text.usually(words -> !words.matches(".*\\d.*")));
  }

  private boolean hasRoom(Column column, Set<Column> taken) {
    long alike = taken.stream().filter(other -> other.reading == column.reading).count();
    return taken.stream().filter(other -> !other.headed).count() < MOST_FIELDS
        && (column.reading != Reading.LINK || (alike < MOST_LINKS && isWantedLink(column, taken)))
        && (column.reading != Reading.IMAGE || alike < MOST_IMAGES);
  }

  /** The names that would suit it, the best first. */
  private List<String> wishes(Column column) {
    String marked = String.join("_", ClassNames.of(column, items));
    if (column.reading == Reading.LINK || column.reading == Reading.IMAGE) {
      return List.of(column.role.isEmpty() ? addressName(column, marked) : column.role);
    }
    if (column.reading == Reading.LIST && marked.matches("tag|author|topic|genre|label|keyword")) {
      return List.of(marked + "s");
    }
    String unit =
        FieldNames.plain(
            ColumnQuery.unitOf(column).replace("#", " ").replaceAll("(?:out )?of \\d+|\\d", ""));
    boolean markedFirst = !column.role.equals("title") && EXACT_WORDS.contains(marked);
    List<String> wishes =
        Stream.of(
                column.label,
                markedFirst ? marked : "",
                column.role,
                unit.length() > 3 ? unit : "",
                marked,
                CellLabels.caption(column))
            .filter(wish -> !FieldNames.plain(wish).isEmpty())
            .toList();
    return wishes.isEmpty()
        ? List.of(kindOf(column))
        : column.headed ? wishes.subList(0, 1) : wishes;
  }

  /** A further link is named after its text's column, as in {@code author_link}. */
  private String addressName(Column column, String marked) {
    if (column.usually(address -> address.startsWith("mailto:"))) {
      return "email";
    } else if (column.usually(address -> address.startsWith("tel:"))) {
      return "phone";
    }
    String kind = column.reading == Reading.LINK ? "link" : "image";
    String owner =
        columns.stream()
            .filter(other -> other.isText() && other.slot.equals(column.slot))
            .map(other -> wishes(other).get(0))
            .findFirst()
            .orElse(column.label.isEmpty() ? marked : column.label);
    return owner.matches(".*(?:image|img|logo|avatar|photo|thumb|thumbnail)")
            && kind.equals("image")
        ? owner
        : owner + " " + kind;
  }

  private static String kindOf(Column column) {
    if (column.reading == Reading.LIST) {
      return "tags";
    } else if (column.usually(Texts::hasPrice)) {
      return "price";
    } else if (ColumnRoles.isDate(column)) {
      return "date";
    }
    Element cell = column.example().element();
    if (cell.nameIs("td")) {
      return "column " + (cell.elementSiblingIndex() + 1);
    }
    return column.usually(text -> text.matches("\\W?" + Texts.NUMBER + "\\W?")) ? "number" : "text";
  }
}

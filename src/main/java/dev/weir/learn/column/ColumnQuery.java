package dev.weir.learn.column;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.learn.guess.FieldTypes;
import dev.weir.learn.page.Scope;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes the whole query of a column: its selector, and how to read what that matches. */
final class ColumnQuery {
  /** A number between words that are the same in every item, as in "12 comments" or "(12)". */
  private static final Pattern COUNT =
      Pattern.compile(
          "(\\D{0,24}?)(\\d+(?:[.,]\\d+)*)((?: out of \\d+| of \\d+| ?/ ?\\d+)?\\D{0,24})");

  private static final int LONGEST_COUNT = 80;

  /** It takes the k of "1.2k" too, which is then a problem and does not pass as 1.2. */
  private static final String FIRST_NUMBER = "\\d+(?:[.,]\\d+)*[kKM]?";

  private ColumnQuery() {}

  /** Null if no query is right on all items. */
  static @Nullable JsonNode of(Column column, String name, Items items) {
    ObjectNode selector = CellSelector.of(column, name, items);
    if (selector != null) {
      return with(selector, column, name, items);
    }
    ArrayNode fallbacks = Json.array();
    for (Column half : column.halves) {
      half.role = column.role;
      JsonNode query = of(half, name, items);
      if (query == null) {
        return null;
      }
      fallbacks.addAll(Json.oneOrMany(query));
    }
    return fallbacks.isEmpty() ? null : fallbacks;
  }

  private static @Nullable JsonNode with(
      ObjectNode query, Column column, String name, Items items) {
    List<Scope> scopes = items.scopes();
    JsonNode whole =
        switch (column.reading) {
          case LINK -> query.put("as", "link");
          case IMAGE -> image(query, column);
          case LIST -> query.put("all", true);
          case RATING ->
              column.attribute.equals("class")
                  ? query.put("attr", "class").put("regex", AttributeColumns.RATING_IN_CLASS)
                  : text(query.put("attr", column.attribute), column, name, scopes);
          case OWN_TEXT -> text(query.put("without", "*"), column, name, scopes);
          case TEXT, TEXT_AFTER ->
              text(
                  column.attribute.isEmpty() ? query : query.put("attr", column.attribute),
                  column,
                  name,
                  scopes);
        };
    if (whole.isEmpty()) {
      return Json.object().put("xpath", ".");
    }
    return FieldTypes.works(whole, scopes) ? whole : null;
  }

  /** The words around the number in all values, such as "comments", or empty. */
  static String unitOf(Column column) {
    Set<String> units = new HashSet<>();
    for (String value : column.values.values()) {
      Matcher count = COUNT.matcher(value);
      if (value.length() > LONGEST_COUNT || !count.matches()) {
        return "";
      }
      units.add((count.group(1) + "#" + count.group(3)).toLowerCase(Locale.ROOT));
    }
    String longest = Collections.max(units, Comparator.comparingInt(String::length));
    boolean same =
        units.stream().allMatch(unit -> unit.replace("s", "").equals(longest.replace("s", "")));
    // A letter that touches the number scales it, as in "5k", or makes it a code.
    // After several words, it is a part of a sentence.
    return same
            && !longest.matches("(?s).*\\p{L} \\p{L}+ #")
            && !longest.matches(
                "(?s).*(?:\\p{Alpha}[-:]?#|#\\p{Alpha}|# ?(?:k|m|bn|[mb]illion|ago)\\b|ago).*")
        ? longest
        : "";
  }

  /**
   * A lazy loader may leave the first pictures of a page as they are, so {@code src} is a fallback.
   */
  private static JsonNode image(ObjectNode selector, Column column) {
    ArrayNode choices = Json.array();
    for (String name : AttributeColumns.addressAttributes(column.slot)) {
      ObjectNode choice = selector.deepCopy();
      if (!name.equals("src")) {
        choice.put("attr", name);
      }
      if (name.endsWith("srcset")) {
        choice.put("regex", "\\S*[^\\s,]");
      }
      choices.add(choice.put("as", "link"));
    }
    return choices.size() == 1 ? choices.get(0) : choices;
  }

  private static ObjectNode text(ObjectNode query, Column column, String name, List<Scope> items) {
    Collection<String> texts = column.values.values();
    String label = column.label;
    if (!label.isEmpty()
        && texts.stream().allMatch(text -> CellLabels.leading(text).equals(label))) {
      query.put("regex", "[:：]\\s*(.+)");
      texts =
          texts.stream()
              .map(text -> text.replaceFirst("^.*?[:：]\\s*", ""))
              .filter(text -> !text.isEmpty())
              .toList();
    }
    if (column.example().element().hasAttr("datetime")) {
      return Objects.requireNonNullElse(FieldTypes.asDate(query, items), query);
    }
    ObjectNode typed =
        column.role.equals("title") ? query : FieldTypes.typed(query, name, texts, items);
    if (typed.has("as")
        || column.role.equals("title")
        || unitOf(column).length() < 2
        || FieldTypes.isCode(name)) {
      return typed;
    }
    boolean signed = texts.stream().anyMatch(text -> text.matches(".*[-−]\\d.*"));
    ObjectNode number = query.deepCopy().put("regex", (signed ? "[-−]?" : "") + FIRST_NUMBER);
    return Objects.requireNonNullElse(FieldTypes.inSomeLocale(number, "number", items), query);
  }
}

package dev.weir.learn.guess;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.learn.page.Scope;
import dev.weir.learn.selector.Literals;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Writes the {@code fields} for the useful single values of a schema.org item. */
public final class SchemaFields {
  private static final int MOST_FIELDS = 16;
  private static final int MOST_PROPERTIES = 100;

  /** These say where the item stands, or are lists of other things. */
  private static final Set<String> SKIPPED =
      Set.of(
          "url mainEntityOfPage isPartOf potentialAction sameAs review reviews hasVariant publisher inLanguage"
              .split(" "));

  /** The values that matter in a nested item, under the names of their fields. */
  private static final Map<String, List<Map.Entry<String, String>>> NESTED =
      Map.of(
          "offers",
          List.of(
              Map.entry("price", "price"),
              Map.entry("low_price", "lowPrice"),
              Map.entry("currency", "priceCurrency"),
              Map.entry("availability", "availability")),
          "aggregateRating",
          List.of(
              Map.entry("rating", "ratingValue"),
              Map.entry("review_count", "reviewCount"),
              Map.entry("rating_count", "ratingCount")),
          "address",
          List.of(
              Map.entry("street", "streetAddress"),
              Map.entry("city", "addressLocality"),
              Map.entry("postal_code", "postalCode")));

  private final Scope item;
  private final FieldNames names = new FieldNames();
  private final ObjectNode fields = Json.object();

  private SchemaFields(Scope item) {
    this.item = item;
  }

  /** Empty if the match is no item that can be read. */
  public static ObjectNode of(Scope item) {
    SchemaFields found = new SchemaFields(item);
    JsonNode json = Objects.requireNonNullElse(item.json(), Json.object());
    json.propertyStream()
        .limit(MOST_PROPERTIES)
        .filter(
            property -> !property.getKey().startsWith("@") && !SKIPPED.contains(property.getKey()))
        .sorted(
            Comparator.comparing(
                property ->
                    property.getKey().equals("name")
                        ? 0
                        : NESTED.containsKey(property.getKey()) ? 1 : 2))
        .forEach(property -> found.addProperty(property.getKey(), property.getValue()));
    if (!json.has("offers") && json.has("hasVariant")) {
      found.addNested("$.hasVariant", "offers");
    }
    return found.fields;
  }

  private void addProperty(String name, JsonNode value) {
    String path = "$" + Literals.member(name);
    JsonNode first = value.isArray() ? value.path(0) : value;
    if (first.isObject() && NESTED.containsKey(name)) {
      addNested(path, name);
    } else if (first.isObject()) {
      String inner = name.equals("image") ? "url" : "name";
      if (first.has(inner) && (value.size() == 1 || !value.isArray() || name.equals("image"))) {
        add(name, path + (value.isArray() ? "[0]." : ".") + inner);
      }
    } else if (value.isArray()
        && !name.equals("image")
        && first.isTextual()
        && fields.size() < MOST_FIELDS) {
      fields.set(
          names.take(List.of(name)),
          Json.object().put("jsonpath", path).put("all", true).put("as", "text"));
    } else {
      add(name, path + (value.isArray() ? "[0]" : ""));
    }
  }

  /** One page has a single offer and the next a list of them, and {@code ..} reads both. */
  private void addNested(String path, String kind) {
    NESTED
        .getOrDefault(kind, List.of())
        .forEach(
            inner ->
                add(
                    inner.getKey(),
                    path + (kind.equals("offers") ? ".." : ".") + inner.getValue()));
  }

  private void add(String name, String path) {
    ObjectNode query = Json.object().put("jsonpath", path);
    JsonNode value = item.value(query);
    if (value == null
        || !value.isValueNode()
        || value.isNull()
        || value.asText().isBlank()
        || fields.size() >= MOST_FIELDS) {
      return;
    }
    fields.set(names.take(List.of(name)), typed(query, name, value));
  }

  private ObjectNode typed(ObjectNode query, String name, JsonNode value) {
    String text = value.asText();
    if (text.matches("https?://schema\\.org/\\w+")) {
      return query.put("regex", "\\w+$");
    }
    // Schema.org writes numbers with a point, whatever the page's language.
    boolean isAmount =
        !FieldTypes.isCode(name) && (value.isNumber() || name.matches(".*(?:price|rating|count)"));
    String as =
        value.isBoolean()
            ? "boolean"
            : isAmount
                ? "number"
                : name.equals("image") ? "link" : Texts.hasDate(text) ? "date" : "text";
    return Objects.requireNonNullElse(
        FieldTypes.checked(query.deepCopy().put("as", as), List.of(item)), query.put("as", "text"));
  }
}

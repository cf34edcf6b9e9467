package dev.weir.learn.guess;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.document.text.PageFormat;
import dev.weir.event.Json;
import dev.weir.learn.outline.Spread;
import dev.weir.learn.page.Scope;
import dev.weir.learn.selector.CssSteps;
import dev.weir.learn.selector.Literals;
import dev.weir.limit.Deadline;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jsoup.nodes.Attribute;
import org.jsoup.nodes.Element;

/** Writes the {@code fields} for records that name their own values: JSON, rows and XML. */
public final class DataFields {
  /** Of a longer list, so many records are read and checked. */
  private static final int MOST_RECORDS = 1000;

  private static final int DEEPEST = 3;

  /** More fields would come near the limits of a query. */
  private static final int MOST_PLACES = 500;

  /** A nested value becomes a field only while there are fewer fields than this. */
  private static final int MOST_WITH_NESTED = 24;

  /** Where records have a value: the names on the way there, and the selector. */
  private record Place(List<String> names, String selector) {
    Place then(String name, String step) {
      return new Place(Stream.concat(names.stream(), Stream.of(name)).toList(), selector + step);
    }
  }

  private final Map<Place, List<JsonNode>> values = new LinkedHashMap<>();
  private final Set<Place> repeated = new HashSet<>();
  private final List<Scope> records;

  private DataFields(List<Scope> all) {
    records = Spread.of(all, MOST_RECORDS);
  }

  /** The records are JSON objects, or else XML elements. */
  public static ObjectNode of(List<Scope> all) {
    DataFields found = new DataFields(all);
    for (Scope record : found.records) {
      JsonNode json = record.json();
      if (json != null) {
        found.addJson(json, new Place(List.of(), "$"));
      } else {
        found.addXml(
            Objects.requireNonNull(record.element()), new Place(List.of(), ""), new HashSet<>());
      }
    }
    return found.fields(all.get(0).json() != null ? "jsonpath" : "xpath");
  }

  private void addJson(JsonNode value, Place place) {
    Deadline.current().tick();
    if (value.isObject()) {
      if (place.names().size() < DEEPEST) {
        value
            .properties()
            .forEach(
                member ->
                    addJson(
                        member.getValue(),
                        place.then(member.getKey(), Literals.member(member.getKey()))));
      }
    } else if (value.isArray() && place.names().isEmpty()) {
      for (int at = 0; at < value.size(); at++) {
        addJson(value.get(at), place.then("column " + (at + 1), "[" + at + "]"));
      }
    } else if (!value.isArray() || value.path(0).isValueNode()) {
      add(place, value);
    }
  }

  private void addXml(Element element, Place place, Set<Place> seen) {
    Deadline.current().tick();
    String slash = place.selector().isEmpty() ? "" : "/";
    String text = element.childrenSize() == 0 ? Texts.of(element) : "";
    if (!text.isEmpty() && !place.names().isEmpty()) {
      add(place, TextNode.valueOf(text));
      if (!seen.add(place)) {
        repeated.add(place);
      }
      return;
    }
    for (Attribute attribute : element.attributes()) {
      String name = attribute.getKey();
      boolean isAddress = name.equals("href") || name.equals("url");
      // The other attributes of a link, such as its type, are the same in all records.
      boolean wanted =
          place.names().isEmpty()
              || isAddress
              || !(element.hasAttr("href") || element.hasAttr("url"));
      if (wanted && Literals.isCssName(name) && !name.equals("xmlns")) {
        Place at = place.then(name, slash + "@" + name);
        add(
            isAddress && !place.names().isEmpty() ? new Place(place.names(), at.selector()) : at,
            TextNode.valueOf(attribute.getValue()));
      }
    }
    if (!text.isEmpty()) {
      add(new Place(List.of("text"), "."), TextNode.valueOf(text));
    }
    for (Element child : place.names().size() < DEEPEST ? element.children() : List.<Element>of()) {
      String name = child.tagName().substring(child.tagName().indexOf(':') + 1);
      String step = slash + CssSteps.tag(child).xpath();
      String rel = child.attr("rel");
      boolean isMain = rel.isEmpty() || rel.equals("alternate");
      addXml(
          child,
          rel.isEmpty()
              ? place.then(name, step + (child.hasAttr("href") ? "[not(@rel)]" : ""))
              : place.then(
                  isMain ? name : rel + " " + name, step + "[@rel=" + Literals.xpath(rel) + "]"),
          seen);
    }
  }

  private void add(Place place, JsonNode value) {
    if (values.size() < MOST_PLACES || values.containsKey(place)) {
      List<JsonNode> known = values.computeIfAbsent(place, absent -> new ArrayList<>());
      if (!value.isNull() && !(value.isTextual() && value.asText().isBlank())) {
        known.add(value);
      }
    }
  }

  private ObjectNode fields(String language) {
    List<Place> shallowFirst = new ArrayList<>(values.keySet());
    shallowFirst.sort(Comparator.comparingInt(place -> place.names().size()));
    // A wrapper around all that a record has, as "node" or "data" often is, names nothing.
    Map<String, Long> sizes =
        shallowFirst.stream()
            .collect(
                Collectors.groupingBy(
                    place -> place.names().stream().findFirst().orElse(""), Collectors.counting()));
    FieldNames names = new FieldNames();
    Map<Place, Map.Entry<String, ObjectNode>> chosen = new HashMap<>();
    for (Place place : shallowFirst) {
      List<JsonNode> found = Objects.requireNonNull(values.get(place));
      List<String> path = place.names();
      boolean nested = path.size() > 1;
      if (nested && (found.isEmpty() || chosen.size() >= MOST_WITH_NESTED)) {
        continue;
      }
      boolean wrapped =
          nested && sizes.getOrDefault(path.get(0), 0L) >= Math.max(3, values.size() - 2);
      String name = String.join(" ", path.subList(wrapped ? 1 : 0, path.size()));
      ObjectNode query = Json.object().put(language, place.selector());
      query = repeated.contains(place) ? query.put("all", true) : typed(query, name, found);
      if (found.isEmpty() || FieldTypes.works(query, records)) {
        chosen.put(place, Map.entry(names.take(List.of(name)), query));
      }
    }
    ObjectNode fields = Json.object();
    values.keySet().stream()
        .map(chosen::get)
        .filter(Objects::nonNull)
        .forEach(field -> fields.set(field.getKey(), field.getValue()));
    return fields;
  }

  /** JSON says what is a number, so a string of digits there stays a text. */
  private ObjectNode typed(ObjectNode query, String name, List<JsonNode> found) {
    if (found.isEmpty() || found.stream().anyMatch(JsonNode::isContainerNode)) {
      return query;
    } else if (found.stream().allMatch(JsonNode::isBoolean)) {
      return query.put("as", "boolean");
    } else if (found.stream().allMatch(JsonNode::isNumber)) {
      // A price of 12 on this page may be 12.5 on the next, so only an id counts as whole.
      boolean whole =
          FieldTypes.isCode(name)
              && found.stream()
                  .allMatch(number -> number.isIntegralNumber() && number.canConvertToLong());
      return query.put("as", whole ? "integer" : "number");
    }
    if (query.path("xpath").asText().endsWith("@href")) {
      return query.put("as", "link");
    }
    List<String> texts = found.stream().map(JsonNode::asText).toList();
    ObjectNode typed = FieldTypes.typed(query, name, texts, records);
    boolean isJson = records.get(0).page().format() == PageFormat.JSON;
    if (typed.has("as")
        && !(isJson
            && typed.path("as").asText().equals("number")
            && !name.matches("(?i).*(?:price|amount|cost).*"))) {
      return typed;
    }
    return query.has("jsonpath") && records.get(0).page().format().givesJson()
        ? query.put("as", "text")
        : query;
  }
}
